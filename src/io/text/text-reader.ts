import type { Converted } from '../../expr/conversion.js';
import { conversionOf } from '../../expr/conversions.js';
import { parseText } from '../../expr/text-conversion.js';
import { aheadOfRows } from '../../types/errors.js';
import {
  isAnyTimestamp,
  isDateType,
  isNested,
  isNumeric,
  type SqlType,
  typeText,
  widthOf,
} from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { ChunkReader, ReadRequest } from '../../wasm/chunk-reader.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { isNullAt } from '../../wasm/vector-operations.js';
import type { SurveyedColumn } from './column-types.js';
import { faultAt, quoted } from './faults.js';
import type { Records } from './records.js';
import { withoutThousands, withSpacesAsNull } from './tidy.js';

function adviceFor({ type, spelling }: SurveyedColumn, value: string): string {
  if (spelling.timestampFormat) return 'It does not match timestampformat';
  if (type.name === 'TIMESTAMP' && /:\d\d(\.\d+)? ?[-+]\d\d/.test(value))
    return 'TIMESTAMP has no time zone, so read the column as TIMESTAMPTZ';
  if (isDateType(type)) return 'If dates are written another way, give dateformat';
  if (isAnyTimestamp(type)) return 'If it is written another way, give dateformat or timestampformat';
  if (isNumeric(type) && /^\s*-?\d*[.,]\d+\s*$/.test(value) && !value.includes(spelling.decimalMark ?? '.'))
    return 'If the decimal mark is another, give decimal_separator';
  if (isNumeric(type) && /\d[., ']\d{3}/.test(value)) return 'If digits are grouped, give thousands';
  return 'Mend the field, or read the column as VARCHAR';
}

/** The cast names a part that fails, but not its row, which is then found by trying each. */
function parseNested(text: FlatVector, count: number, type: SqlType, scratch: Scratch): Converted {
  const { run } = conversionOf(text.type, type);
  const whole = aheadOfRows(() => run(text, type, false, count, scratch));
  if (whole) return whole;
  for (let row = 0; row < count; row++) {
    const one = new FlatVector(text.type, text.data + row * widthOf(text.type), 0);
    if (!isNullAt(text, row, scratch.heap) && aheadOfRows(() => run(one, type, false, 1, scratch))?.failedRow !== -1)
      return { vector: text, failedRow: row };
  }
  return run(text, type, false, count, scratch);
}

/** Converts the requested columns of a file, a chunk at a time. */
export class TextReader implements ChunkReader {
  constructor(
    protected readonly records: Records,
    protected readonly columns: readonly SurveyedColumn[],
    private readonly request: ReadRequest,
  ) {}

  get isDone(): boolean {
    return this.records.isDone;
  }

  get isReady(): boolean {
    return this.records.isReady;
  }

  read(scratch: Scratch, maxRows: number): Chunk | undefined {
    const { records, request } = this;
    const bytesBefore = records.pieces.bytesRead;
    const rowCount = records.read(scratch, maxRows);
    const { file, bytesRead, totalBytes } = records.pieces;
    if (bytesRead > bytesBefore) request.onProgress?.({ file: file.path, bytesRead, totalBytes });
    if (rowCount === 0) return undefined;
    return new Chunk(
      request.columns.map((index) => this.convert(index, rowCount, scratch)),
      rowCount,
    );
  }

  close(): void {
    this.records.pieces.close();
  }

  protected convert(index: number, rowCount: number, scratch: Scratch): FlatVector {
    const { records } = this;
    const column = this.columns[index];
    const text = records.column(index, scratch);
    const { type, spelling } = column;
    const thousands = isNumeric(type) ? records.pieces.file.options.thousands : undefined;
    const plain = withoutThousands(text, rowCount, scratch, thousands);
    const parse = (fields: FlatVector): Converted =>
      isNested(type)
        ? parseNested(fields, rowCount, type, scratch)
        : parseText(fields, rowCount, type, scratch, false, spelling);
    let parsed = parse(plain);
    if (parsed.failedRow >= 0) parsed = parse(withSpacesAsNull(plain, rowCount, scratch, records.isEmptyNull));
    const { vector, failedRow } = parsed;
    if (failedRow < 0) return vector;
    const value = String(readValue(scratch.heap, text, failedRow));
    const place = records.placeOf(failedRow, index);
    const advice = /\d/.test(value) ? adviceFor(column, value) : records.adviceForWord(place);
    throw faultAt('CONVERSION', place, `could not convert ${quoted(value)} to ${typeText(column.type)}. ${advice}`);
  }
}
