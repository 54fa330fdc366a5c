import type { Progress } from '../wasm/chunk-reader.js';

export interface CallOptions {
  /** An aborted call rejects with the signal's reason, and changes nothing. */
  signal?: AbortSignal;
  /** This is called as a file is read. */
  onProgress?: (progress: Progress) => void;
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
