import type { Column } from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import type { Chunk } from './chunk.js';
import type { Heap, Pointer } from './heap.js';
import type { Scratch } from './scratch.js';
import type { Vector } from './vector.js';

/** Where a scan's rows come from. */
export interface ChunkReader {
  readonly isDone: boolean;
  /**
   * This is false while the reader waits for input. It calls `wake` when that ends, also by a failure, which `read`
   * then throws.
   */
  readonly isReady: boolean;
  /** Does a bounded amount of work, which may give no rows. The chunk is valid until the next read. */
  read(scratch: Scratch, maxRows: number): Chunk | undefined;
  /** This may come at any point, and must not throw. Linear memory must not be touched afterwards. */
  close(): void;
}

export interface Progress {
  readonly file: string;
  readonly bytesRead: number;
  readonly totalBytes?: number;
}

export interface Limit {
  readonly value: Value;
  readonly inclusive: boolean;
}

/** The values within all these limits. NULL is never among them. */
export interface ValueRange {
  readonly lower: readonly Limit[];
  readonly upper: readonly Limit[];
}

/** The query drops the rows whose value is in none of the ranges or, with `'null'`, is not NULL. A reader may do so too. */
export interface ColumnHint {
  /** The column's position among the input's columns. */
  readonly column: number;
  readonly ranges: readonly ValueRange[] | 'null';
}

export interface ReadRequest {
  readonly heap: Heap;
  /** Owns whatever the reader allocates. */
  readonly arena: Pointer;
  /** Positions in the input's columns: the chunks hold these, in this order. */
  readonly columns: readonly number[];
  readonly hints?: readonly ColumnHint[];
  /** Whether the query may keep rows that have these values, one for each of `columns` where it is known. */
  readonly mayPass?: (values: readonly (Vector | undefined)[], scratch: Scratch) => boolean;
  readonly wake: () => void;
  readonly onProgress?: (progress: Progress) => void;
}

/** What an input knows of a column without reading it. The first three are as src/storage/statistics.ts has them. */
export interface InputStatistics {
  readonly rowCount: number;
  readonly distinctCount: number;
  readonly range?: { readonly low: number; readonly high: number };
  /** The least and the greatest value, for certain. */
  readonly extremes?: readonly Value[];
}

/** Rows from outside the database, such as a file or JavaScript data. Only the calling thread reads it. */
export interface Input {
  readonly columns: readonly Column[];
  readonly estimatedRows: number;
  /** The fields of its structs can be read by themselves. They follow the columns, as storage/struct-columns.ts has it. */
  readonly readsFields?: boolean;
  /** The input's count of rows is exact, and the operator `parquetScan` reads it in place of `open`. */
  readonly isParquet?: boolean;
  /** Some of the input's files have not been opened, so its count of rows and its extremes are only estimates. */
  readonly isPartial?: boolean;
  statisticsOf?(column: number): InputStatistics | undefined;
  /** Each call starts from the first row. */
  open(request: ReadRequest): ChunkReader;
}
