import {
  isAnyTimestamp,
  isDateType,
  isJson,
  isLocalTimestamp,
  isNested,
  isNumeric,
  isText,
  typeText,
  widthOf,
} from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { ChunkReader, ReadRequest } from '../../wasm/chunk-reader.js';
import { Scratch } from '../../wasm/scratch.js';
import { SELECTION_SPARE_ROWS, Selection } from '../../wasm/selection.js';
import { readValue } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { ColumnConverter } from './column-converter.js';
import type { SurveyedColumn } from './column-types.js';
import { errorOf, orThrow, quoted, type TextFault } from './faults.js';
import type { Records } from './records.js';

/** The values of some rows, or what is wrong with one of them. `row` counts from the first of those. */
export type Attempt = FlatVector | { readonly row: number; readonly fault: (row: number) => TextFault };

const TRIAL_ROWS = 64;

function fromRow({ type, data, validity }: FlatVector, first: number, count: number, scratch: Scratch): FlatVector {
  const bits = validity && first ? scratch.allocateBitmap(count) : validity;
  if (bits !== validity) scratch.heap.kernels.copyBits(validity, first, count, bits, 0);
  return new FlatVector(type, data + first * widthOf(type), bits);
}

function adviceFor({ type, spelling }: SurveyedColumn, value: string): string {
  if (spelling.timestampFormat) return 'It does not match timestampformat';
  if (isLocalTimestamp(type) && /:\d\d(\.\d+)? ?[-+]\d\d/.test(value))
    return 'TIMESTAMP has no time zone, so read the column as TIMESTAMPTZ';
  if (isDateType(type)) return 'If dates are written another way, give dateformat';
  if (isAnyTimestamp(type)) return 'If it is written another way, give dateformat or timestampformat';
  if (isNumeric(type) && /^\s*-?\d*[.,]\d+\s*$/.test(value) && !value.includes(spelling.decimalMark ?? '.'))
    return 'If the decimal mark is another, give decimal_separator';
  if (isNumeric(type) && /\d[., ']\d{3}/.test(value)) return 'If digits are grouped another way, give thousands';
  return 'Mend the field, or read the column as VARCHAR';
}

/** An inferred type suits every value, but nested JSON has not been checked. */
function mayFail({ type, isDeclared, doubt }: SurveyedColumn): boolean {
  return !doubt && (isJson(type) || isNested(type) || (isDeclared === true && !isText(type)));
}

function without(chunk: Chunk, rejected: ReadonlySet<number>, scratch: Scratch): Chunk | undefined {
  const kept = Array.from({ length: chunk.rowCount }, (_, row) => row).filter((row) => !rejected.has(row));
  const rows = scratch.allocateZeroed((kept.length + SELECTION_SPARE_ROWS) * 4);
  scratch.heap.u32.set(kept, rows >>> 2);
  return kept.length > 0 ? chunk.select(new Selection(rows, kept.length, scratch)) : undefined;
}

/** Converts the requested columns of a file, a chunk at a time. */
export class TextReader implements ChunkReader {
  private readonly converters: ColumnConverter[];

  constructor(
    protected readonly records: Records,
    protected readonly columns: readonly SurveyedColumn[],
    private readonly request: ReadRequest,
  ) {
    const storage = new Scratch(request.heap, request.arena);
    this.converters = columns.map((column) => new ColumnConverter(column, records.isEmptyNull, storage));
  }

  get isDone(): boolean {
    return this.records.isDone;
  }

  get isReady(): boolean {
    return this.records.isReady;
  }

  read(scratch: Scratch, maxRows: number): Chunk | undefined {
    const { records, columns, request } = this;
    const bytesBefore = records.pieces.bytesRead;
    const rowCount = orThrow(records.read(scratch, maxRows));
    const { file, bytesRead, totalBytes } = records.pieces;
    if (bytesRead > bytesBefore) request.onProgress?.({ file: file.path, bytesRead, totalBytes });
    if (rowCount === 0) return undefined;
    for (const index of request.columns) if (columns[index].doubt) throw columns[index].doubt;
    // Which rows there are must not depend on the columns that a query reads.
    const checked = file.options.ignoresErrors
      ? columns.flatMap((column, index) => (mayFail(column) ? index : []))
      : [];
    const rejected = new Set<number>();
    const vectors = new Map<number, FlatVector>();
    for (const index of new Set([...checked, ...request.columns]))
      vectors.set(index, this.convert(index, rowCount, scratch, rejected));
    const chunk = new Chunk(
      request.columns.map((index) => vectors.get(index) as FlatVector),
      rowCount,
    );
    return rejected.size === 0 ? chunk : without(chunk, rejected, scratch);
  }

  close(): void {
    this.records.pieces.close();
  }

  /** The column's text, in the form that `attempt` takes. */
  protected textOf(index: number, scratch: Scratch): FlatVector {
    return this.records.column(index, scratch);
  }

  protected attempt(index: number, text: FlatVector, count: number, scratch: Scratch): Attempt {
    const { vector, failedRow } = this.converters[index].convert(text, count, scratch);
    if (failedRow < 0) return vector;
    const column = this.columns[index];
    const value = String(readValue(scratch.heap, text, failedRow));
    const fault = (row: number): TextFault => {
      const place = this.records.placeOf(row, index);
      const advice = /\d/.test(value) ? adviceFor(column, value) : this.records.adviceForWord(place);
      const problem = `could not convert ${quoted(value)} to ${typeText(column.type)}`;
      return { code: 'CONVERSION', place, problem, advice };
    };
    return { row: failedRow, fault };
  }

  /** Adds the rows that fail to `rejected`, if errors are ignored. They are NULL in the result. */
  private convert(index: number, rowCount: number, scratch: Scratch, rejected: Set<number>): FlatVector {
    const { records } = this;
    const { heap } = scratch;
    const text = this.textOf(index, scratch);
    const whole = this.attempt(index, text, rowCount, scratch);
    if (whole instanceof FlatVector) return whole;
    const validity = scratch.allocateBitmap(rowCount);
    const views = scratch.allocate(rowCount * widthOf(text.type));
    heap.kernels.copyBits(text.validity, 0, rowCount, validity, 0);
    heap.copy(views, text.data, rowCount * widthOf(text.type));
    // Short slices keep the work for a chunk full of faults linear.
    const trial = new Scratch(heap, scratch.createArena());
    for (let first = 0; first < rowCount; trial.reset()) {
      const count = Math.min(rowCount - first, TRIAL_ROWS);
      const outcome = this.attempt(index, fromRow(text, first, count, trial), count, trial);
      if (outcome instanceof FlatVector) {
        first += count;
        continue;
      }
      const row = first + outcome.row;
      if (!rejected.has(row)) records.reject(outcome.fault(row), () => records.textOf(row, trial));
      if (records.fault) throw errorOf(records.fault);
      rejected.add(row);
      heap.kernels.putBit(validity, row, 0);
      heap.kernels.clearBytes(views + row * widthOf(text.type), widthOf(text.type));
      first = row + 1;
    }
    const rest = this.attempt(index, new FlatVector(text.type, views, validity), rowCount, scratch);
    if (rest instanceof FlatVector) return rest;
    throw errorOf(rest.fault(rest.row));
  }
}
