import { type ErrorCode, type ErrorDetails, MorselError, toMorselError } from '../types/errors.js';
import { Shortage } from '../wasm/memory-errors.js';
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

export function toErrorData(error: unknown): ErrorData {
  const { code, message, line, column } = toMorselError(error);
  return { code, message, line, column, isShortage: error instanceof Shortage };
}

export function fromErrorData(error: ErrorData): MorselError {
  return error.isShortage ? new Shortage(error.message) : new MorselError(error.code, error.message, error);
}

/** After `done` the worker no longer touches the query's memory for that driver. One that was taken back gets no answer. */
export type FromWorker =
  | { kind: 'started' }
  /** The worker waits for the calling thread to run a user's function. */
  | { kind: 'call'; mailbox: SharedArrayBuffer }
  | { kind: 'done'; task: number; profile: DriverProfile; error?: ErrorData };
