import type { ColumnSchema } from '../storage/schema.js';
import { MorselError } from '../types/errors.js';
import { type Column, type SqlType, TINYINT } from '../types/sql-type.js';
import type { ReadRequest } from '../wasm/chunk-reader.js';
import type { Scratch } from '../wasm/scratch.js';
import type { Vector } from '../wasm/vector.js';

/** A place in a column that has rows left. */
export interface ColumnCursor {
  /** This is false while the cursor waits for a file. */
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

/** A column of data whose SQL type is yet to be chosen. */
export interface GivenColumn {
  readonly name: string;
  /**
   * If some rows give no value, which is not the same as NULL, this has a 0 for each such row and a 1 for the others.
   */
  readonly isGiven?: Uint8Array;
  /** `target` only guides the choice of a type that loses nothing: the caller still casts. */
  typedFor(target: SqlType | undefined): DataColumn;
  /** JavaScript's values may be of several kinds, and then have no type by themselves. */
  ownType?(): SqlType | undefined;
}

export interface GivenTable {
  readonly columns: readonly GivenColumn[];
  readonly rowCount: number;
}

/** A column of the table that data goes into. */
export type Target = Column & Partial<Pick<ColumnSchema, 'inferred' | 'notNull'>>;

/** `row` counts from 0, and from 1 in the message. */
export function badValue(column: string, row: number, problem: string): MorselError {
  return new MorselError('CONVERSION', `Row ${row + 1} of column "${column}" ${problem}`);
}

/** The type of the marks that say which rows give a value. They are an `Int8Array`. */
export const MARK_TYPE: SqlType = TINYINT;
