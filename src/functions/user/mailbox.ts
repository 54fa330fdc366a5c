import type { ErrorCode } from '../../types/errors.js';
import type { Pointer } from '../../wasm/heap.js';

export type VectorAddresses = readonly [data: Pointer, validity: Pointer];

/** One chunk's calls of a user function. */
export interface CallRequest {
  readonly definition: number;
  readonly count: number;
  readonly args: readonly VectorAddresses[];
  /** The rows in which no argument is NULL. */
  readonly validity: Pointer;
  /** The position of the only argument that differs between rows, or -1. */
  readonly varying: number;
  readonly zone: string;
  /** Owns the result. */
  readonly arena: Pointer;
}

export type CallReply =
  | { readonly result: VectorAddresses }
  | { readonly code: ErrorCode; readonly message: string; readonly isShortage: boolean };

const State = { Idle: 0, Asked: 1, Taken: 2 } as const;
/** The state and the length of the text, and then the text. */
const HEADER_BYTES = 8;
export const MAX_MESSAGE_LENGTH = 4000;
/** Enough for the most arguments that a function can have, and for a message in which every character is escaped. */
const TEXT_BYTES = 2 ** 15;

/** Where one worker and the calling thread exchange a request and its reply, as JSON. The vectors stay where they lie. */
export class Mailbox {
  private readonly header: Int32Array;
  private readonly text: Uint8Array;

  constructor(readonly buffer: SharedArrayBuffer = new SharedArrayBuffer(HEADER_BYTES + TEXT_BYTES)) {
    this.header = new Int32Array(buffer, 0, 2);
    this.text = new Uint8Array(buffer, HEADER_BYTES);
  }

  /** Blocks the worker until the reply has come. The calling thread never waits, so it always gets to answer. */
  ask(request: CallRequest, ring: (buffer: SharedArrayBuffer) => void): CallReply {
    this.write(request);
    Atomics.store(this.header, 0, State.Asked);
    ring(this.buffer);
    for (let state: number = State.Asked; state !== State.Idle; state = Atomics.load(this.header, 0))
      Atomics.wait(this.header, 0, state);
    return this.read() as CallReply;
  }

  /** Does nothing unless a request waits. `replyTo` must not throw. */
  answer(replyTo: (request: CallRequest) => CallReply): void {
    if (Atomics.compareExchange(this.header, 0, State.Asked, State.Taken) !== State.Asked) return;
    this.write(replyTo(this.read() as CallRequest));
    Atomics.store(this.header, 0, State.Idle);
    Atomics.notify(this.header, 0);
  }

  // Browsers encode to and decode from unshared memory only, so writing and reading both copy.

  private write(message: CallRequest | CallReply): void {
    const bytes = new TextEncoder().encode(JSON.stringify(message));
    this.text.set(bytes);
    this.header[1] = bytes.length;
  }

  private read(): unknown {
    return JSON.parse(new TextDecoder().decode(this.text.slice(0, this.header[1])));
  }
}
