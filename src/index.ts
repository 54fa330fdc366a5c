import type { Database } from './api/database.js';
import { openDatabase } from './api/open.js';
import type { OpenOptions } from './api/options.js';
import { nodePlatform } from './platform/node.js';

export type { NoOptions } from './api/check-options.js';
export type { Client } from './api/client.js';
export type { ConnectOptions } from './api/connect-options.js';
export type { Connection } from './api/connection.js';
export type { Database } from './api/database.js';
export type {
  AnyColumns,
  CommonWatchOptions,
  FileContent,
  MemoryUse,
  OpenOptions,
  Parameter,
  Parameters,
  ResultColumn,
  Row,
  RowsOptions,
  RunResult,
  WasmModule,
  WatchOptions,
  WatchRowsOptions,
} from './api/options.js';
export type { Reader } from './api/reader.js';
export type { Snapshot } from './api/snapshot.js';
export type { Statement } from './api/statement.js';
export type { Transaction } from './api/transaction.js';
export type { FunctionOptions, TableFunctionOptions } from './api/user-functions.js';
export type { Writer } from './api/writer.js';
export type {
  ArrowOptions,
  CallOptions,
  ExecResult,
  ExportOptions,
  InsertOptions,
  TableName,
} from './engine/call-options.js';
export type { ScanFilter, ScanRequest } from './functions/user/definitions.js';
export type { RowOptions } from './io/rows/row-options.js';
export { type ErrorCode, type ErrorDetails, MorselError } from './types/errors.js';
export type { Progress } from './wasm/chunk-reader.js';

// The same folder from src/ and from the bundle in dist/.
const platform = nodePlatform(new URL('../dist/', import.meta.url));

/** Opens a database: an empty one in memory, unless it is given a path or `from`. Its workers start in the background. */
export function open(options?: string | OpenOptions): Promise<Database> {
  return openDatabase(platform, options);
}
