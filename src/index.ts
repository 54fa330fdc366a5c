import type { Database } from './api/database.js';
import { openDatabase } from './api/open.js';
import type { OpenOptions } from './api/options.js';
import { nodePlatform } from './platform/node.js';

export type { Database } from './api/database.js';
export type {
  AnyColumns,
  FileContent,
  MemoryUse,
  OpenOptions,
  Parameter,
  Parameters,
  ResultColumn,
  Row,
  RowsOptions,
  RunResult,
  WatchOptions,
} from './api/options.js';
export type { Snapshot } from './api/snapshot.js';
export type { Statement } from './api/statement.js';
export type { Transaction } from './api/transaction.js';
export type { ArrowOptions, CallOptions, ExecResult, InsertOptions, TableName } from './engine/call-options.js';
export { type ErrorCode, MorselError } from './types/errors.js';
export type { Progress } from './wasm/chunk-reader.js';

// The same folder from src/ and from the bundle in dist/.
const platform = nodePlatform(new URL('../dist/', import.meta.url));

/** Opens an empty in-memory database. Its workers start in the background. */
export function open(options?: OpenOptions): Promise<Database> {
  return openDatabase(platform, options);
}
