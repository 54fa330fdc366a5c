// A user's function lives on the calling thread. These say how each thread of a database reaches it.

import type { Invocation } from '../../expr/invocation.js';
import type { Heap } from '../../wasm/heap.js';

/** The built-in function that stands for every user's in a bound call. */
export const USER_CALL = 'user function';

export interface FunctionHost {
  run(call: Invocation): void;
  /** Answers the request that a worker has left in its mailbox, unless that has been done. */
  serve(worker: object, mailbox: SharedArrayBuffer): void;
  /** The error that a worker was last told of, with its cause, if this is its message. */
  errorOf(worker: object, message: string): Error | undefined;
}

/** The calling thread's host of user functions, for each heap. */
export const FUNCTION_HOSTS: WeakMap<Heap, FunctionHost> = new WeakMap();

/** A worker's doorbell for each heap, which tells the calling thread to look into the mailbox. */
export const DOORBELLS: WeakMap<Heap, (mailbox: SharedArrayBuffer) => void> = new WeakMap();
