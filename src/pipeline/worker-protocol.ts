import type { ErrorCode, ErrorDetails } from '../types/errors.js';
import type { DriverSpec } from './driver-task.js';
import type { DriverProfile } from './profile.js';
import type { QueryData } from './query-context.js';

export type ToWorker =
  | { kind: 'start'; module: WebAssembly.Module; memory: WebAssembly.Memory; limit: number }
  /** `loadsRegex` says that the calling thread has the compiler of regular expressions, so the driver may need it. */
  | { kind: 'run'; task: number; loadsRegex: boolean; query: QueryData; driver: DriverSpec };

/** Cloning would strip a `MorselError` of its class and code. */
export interface ErrorData extends ErrorDetails {
  readonly code: ErrorCode;
  readonly message: string;
  readonly isShortage: boolean;
}

/** After `done` the worker no longer touches the query's memory for that driver. */
export type FromWorker =
  { kind: 'started' } | { kind: 'done'; task: number; profile: DriverProfile; error?: ErrorData };
