import type { ErrorCode, ErrorDetails } from '../types/errors.js';
import type { DriverClaim } from './driver-claim.js';
import type { DriverSpec } from './driver-task.js';
import type { DriverProfile } from './profile.js';
import type { QueryData } from './query-context.js';

export type ToWorker =
  | { kind: 'start'; module: WebAssembly.Module; memory: WebAssembly.Memory; limit: number }
  /** `needsLibrary` says that the calling thread has loaded the library of functions, so the driver may call them. */
  | { kind: 'run'; task: number; claim: DriverClaim; needsLibrary: boolean; query: QueryData; driver: DriverSpec };

/** Cloning would strip a `MorselError` of its class and code. */
export interface ErrorData extends ErrorDetails {
  readonly code: ErrorCode;
  readonly message: string;
  readonly isShortage: boolean;
}

/** After `done` the worker no longer touches the query's memory for that driver. One that was taken back gets no answer. */
export type FromWorker =
  { kind: 'started' } | { kind: 'done'; task: number; profile: DriverProfile; error?: ErrorData };
