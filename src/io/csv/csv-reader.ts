import { parseText } from '../../expr/text-conversion.js';
import { isNumeric, isTimestamp, typeText } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { ChunkReader, ReadRequest } from '../../wasm/chunk-reader.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { FlatVector } from '../../wasm/vector.js';
import type { CsvColumn } from './column-types.js';
import { faultAt, quoted } from './faults.js';
import type { CsvFile } from './piece-reader.js';
import { type Layout, RecordReader } from './record-reader.js';

function adviceFor({ type, spelling }: CsvColumn, value: string, mayBeHeader: boolean): string {
  if (/^\D*$/.test(value)) {
    return `If it stands for NULL, give nullstr${mayBeHeader ? '; if the line is a header, give header = true' : ''}`;
  }
  if (type.name === 'TIMESTAMP' && /:\d\d(\.\d+)? ?[-+]\d\d/.test(value))
    return 'TIMESTAMP has no time zone, so read the column as TIMESTAMPTZ';
  if (type.name === 'DATE' || isTimestamp(type)) return 'If dates are written another way, give dateformat';
  if (isNumeric(type) && /^\s*-?\d*[.,]\d+\s*$/.test(value) && !value.includes(spelling.decimalMark ?? '.'))
    return 'If the decimal mark is another, give decimal_separator';
  return 'Mend the field, or read the column as VARCHAR';
}

/** Converts the requested columns of a file, a chunk at a time. */
export class CsvReader implements ChunkReader {
  private readonly records: RecordReader;

  constructor(
    private readonly file: CsvFile,
    private readonly layout: Layout,
    private readonly columns: readonly CsvColumn[],
    private readonly request: ReadRequest,
  ) {
    this.records = new RecordReader(file, layout, request.heap, request.arena, request.wake);
  }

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
    const { bytesRead, totalBytes } = records.pieces;
    if (bytesRead > bytesBefore) request.onProgress?.({ file: this.file.path, bytesRead, totalBytes });
    if (rowCount === 0) return undefined;
    return new Chunk(
      request.columns.map((index) => this.convert(index, rowCount, scratch)),
      rowCount,
    );
  }

  close(): void {
    this.records.pieces.close();
  }

  private convert(index: number, rowCount: number, scratch: Scratch): FlatVector {
    const { records } = this;
    const column = this.columns[index];
    const text = records.column(index, scratch);
    const { vector, failedRow } = parseText(text, rowCount, column.type, scratch, false, column.spelling);
    if (failedRow < 0) return vector;
    const value = records.field(failedRow, index);
    const place = records.placeOf(failedRow, index);
    const advice = adviceFor(column, value, place.line === this.layout.line);
    throw faultAt('CONVERSION', place, `could not convert ${quoted(value)} to ${typeText(column.type)}. ${advice}`);
  }
}
