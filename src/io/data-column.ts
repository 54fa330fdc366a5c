import { MorselError } from '../types/errors.js';
import type { Column } from '../types/sql-type.js';
import type { ReadRequest } from '../wasm/chunk-reader.js';
import type { Scratch } from '../wasm/scratch.js';
import type { Vector } from '../wasm/vector.js';

/** A place in a column that has rows left. */
export interface ColumnCursor {
  /** False while it waits for a file. */
  readonly isReady?: boolean;
  /** How many rows the next `read` may take. 0 means that a bounded step of work was done first: ask again. */
  prepare(): number;
  read(count: number, scratch: Scratch): Vector;
  close?(): void;
}

/** A column of data that a program handed over. */
export interface DataColumn extends Column {
  readonly length: number;
  open(request: ReadRequest): ColumnCursor;
}

export interface DataTable {
  readonly columns: readonly DataColumn[];
  readonly rowCount: number;
}

/** `row` counts from 0, and from 1 in the message. */
export function badValue(column: string, row: number, problem: string): MorselError {
  return new MorselError('CONVERSION', `Row ${row + 1} of column "${column}" ${problem}`);
}
