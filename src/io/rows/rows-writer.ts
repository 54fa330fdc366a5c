import type { Column } from '../../types/sql-type.js';
import type { Chunk } from '../../wasm/chunk.js';
import { decodeStrings } from '../../wasm/decode-strings.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { type CellReader, cellReaderOf } from './cell-readers.js';
import { readCells } from './nested-cells.js';
import type { RowOptions } from './row-options.js';
import { type RowShape, rowShapeOf } from './row-shape.js';

export type { RowOptions };

type Row = Record<string | number, unknown>;

/**
 * Up to this many rows a call of the decoder costs more than a column's text, so all columns share one. Beyond it they
 * are kept apart, since one character outside ASCII slows all that is decoded with it.
 */
const MAX_JOINTLY_DECODED_ROWS = 32;

function isValid({ u8 }: Heap, validity: Pointer, row: number): boolean {
  return validity === 0 || (u8[validity + (row >>> 3)] & (1 << (row & 7))) !== 0;
}

/** Turns chunks into plain objects or arrays. Rows start as all NULL, and are filled a column at a time. */
export class RowsWriter {
  private readonly rows: Row[] = [];
  private readonly shape: RowShape;
  private readonly asArrays: boolean;
  private readonly readers: readonly CellReader[];

  constructor(
    private readonly heap: Heap,
    columns: readonly Column[],
    private readonly options: RowOptions,
  ) {
    this.shape = rowShapeOf(columns);
    this.asArrays = options.rowMode === 'array';
    const hasOwnForms = options.bigints || options.decimals || options.timestamps;
    this.readers = hasOwnForms ? columns.map(({ type }) => cellReaderOf(type, options)) : this.shape.defaultReaders;
  }

  append(chunk: Chunk, scratch: Scratch): void {
    if (chunk.rowCount === 0) return;
    const { rows } = this;
    const { blankArray, blankObject, textColumns, nestedColumns, otherColumns } = this.shape;
    for (let row = 0; row < chunk.rowCount; row++) {
      rows.push(this.asArrays ? (blankArray.slice() as unknown as Row) : { ...blankObject });
    }
    for (let index = 0; index < otherColumns.length; index++) this.fillValues(chunk, otherColumns[index]);
    for (let index = 0; index < nestedColumns.length; index++) this.fillNested(chunk, nestedColumns[index], scratch);
    if (chunk.rowCount > MAX_JOINTLY_DECODED_ROWS) {
      for (const column of textColumns) this.fillStrings(chunk, [column], scratch);
    } else if (textColumns.length > 0) {
      this.fillStrings(chunk, textColumns, scratch);
    }
  }

  finish(): unknown[] {
    return this.rows;
  }

  private keyOf(column: number): string | number {
    return this.asArrays ? column : this.shape.keys[column];
  }

  private fillValues(chunk: Chunk, column: number): void {
    const { heap, rows } = this;
    const vector = chunk.columns[column].flat();
    const read = this.readers[column];
    const key = this.keyOf(column);
    const first = rows.length - chunk.rowCount;
    for (let row = 0; row < chunk.rowCount; row++) {
      if (isValid(heap, vector.validity, row)) rows[first + row][key] = read(heap, vector, row);
    }
  }

  private fillNested({ columns, rowCount }: Chunk, column: number, scratch: Scratch): void {
    const cells = readCells(columns[column].flat(), rowCount, this.options, scratch);
    const key = this.keyOf(column);
    for (let row = 0; row < rowCount; row++) this.rows[this.rows.length - rowCount + row][key] = cells[row];
  }

  private fillStrings(chunk: Chunk, columns: readonly number[], scratch: Scratch): void {
    const { heap, rows } = this;
    const { rowCount } = chunk;
    const vectors = columns.map((column) => chunk.columns[column].flat());
    const strings = decodeStrings(vectors, rowCount, scratch);
    const first = rows.length - rowCount;
    for (let index = 0; index < columns.length; index++) {
      const key = this.keyOf(columns[index]);
      const { validity } = vectors[index];
      for (let row = 0; row < rowCount; row++) {
        if (isValid(heap, validity, row)) rows[first + row][key] = strings[index * rowCount + row];
      }
    }
  }
}
