import type { Progress } from '../wasm/chunk-reader.js';

export interface CallOptions {
  /** An aborted call rejects with the signal's reason, and changes nothing. */
  signal?: AbortSignal;
  /** This is called as a file is read. */
  onProgress?: (progress: Progress) => void;
}

export interface ArrowOptions extends CallOptions {
  /** Gives Float64 in place of Decimal128, which few libraries for charts can read. */
  decimals?: 'double';
}

/** A name is never read as SQL. Without a schema, it is looked for as a name in SQL is. */
export type TableName = string | { schema?: string; name: string };

export interface ExportOptions extends CallOptions {
  /** By default `'csv'`. `'json'` gives an object a line, `'arrow'` the IPC file format, and `'arrows'` the stream format. */
  format?: 'csv' | 'tsv' | 'json' | 'parquet' | 'arrow' | 'arrows';
  /** Any option that `COPY` takes for the format, such as `header`, `delimiter` or `compression`. */
  [option: string]: unknown;
}

export interface InsertOptions extends CallOptions {
  /** Makes the table if there is none, and widens the types that were inferred for it as the data needs. */
  create?: boolean;
  /**
   * What happens to a row whose key is taken. The rows take effect in order, and `'replace'` keeps what a row does not
   * give.
   */
  onConflict?: 'error' | 'replace' | 'ignore';
}

export interface ExecResult {
  /** The rows that were written. */
  changes: number;
}
