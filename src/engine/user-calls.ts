// This loads when a statement first calls a user's function.

import { castTo } from '../expr/coercion.js';
import type { Expr } from '../expr/expr.js';
import type { Invocation } from '../expr/invocation.js';
import { newCallId } from '../functions/scalar/call.js';
import type { UserFunction, UserTable } from '../functions/user/definitions.js';
import { FUNCTION_HOSTS, type FunctionHost, USER_CALL } from '../functions/user/links.js';
import { type CallReply, type CallRequest, MAX_MESSAGE_LENGTH, Mailbox } from '../functions/user/mailbox.js';
import { requestOf } from '../functions/user/user-call.js';
import { FunctionCalls } from '../io/user/function-calls.js';
import { tableInput } from '../io/user/table-input.js';
import { type MorselError, toMorselError } from '../types/errors.js';
import type { YieldToHost } from '../types/platform.js';
import { inZone } from '../types/time-zone.js';
import type { Value } from '../types/value.js';
import type { Input } from '../wasm/chunk-reader.js';
import type { Heap } from '../wasm/heap.js';
import { damagedMemory, Shortage } from '../wasm/memory-errors.js';
import type { FlatVector } from '../wasm/vector.js';

interface WorkerLink {
  readonly mailbox: Mailbox;
  lastError?: MorselError;
}

/** Runs the user functions of one database, for the drivers of all its threads. */
export class UserCalls implements FunctionHost {
  /** The function whose code is running. */
  running?: FunctionCalls;
  /** The functions that statements have been bound to, by their ids. */
  private readonly bound = new Map<number, FunctionCalls>();
  private readonly workers = new Map<object, WorkerLink>();

  constructor(
    private readonly heap: Heap,
    private readonly yieldToHost: YieldToHost,
  ) {
    FUNCTION_HOSTS.set(heap, this);
  }

  bindCall(definition: UserFunction, given: readonly Expr[]): Expr {
    const { id, name, returns, isVolatile } = definition;
    if (!this.bound.has(id)) this.bound.set(id, new FunctionCalls(definition, this.heap));
    const args = given.map((arg, position) => castTo(arg, definition.args[position]));
    const call: Expr = { kind: 'call', name: USER_CALL, type: returns, args, definition: id, shownName: name };
    return isVolatile ? { ...call, callId: newCallId() } : call;
  }

  inputOf(table: UserTable, args: readonly Value[]): Input {
    return tableInput(table, args, this.yieldToHost);
  }

  /** Results are remembered within a call. A function that was replaced is kept until no statement can be using it. */
  afterCall(isIdle: boolean, current: ReadonlyMap<string, number>): void {
    for (const [id, calls] of this.bound) {
      calls.forget();
      if (isIdle && current.get(calls.definition.name) !== id) this.bound.delete(id);
    }
  }

  /** A worker's message would wait for the end of this thread's slice, so the mailboxes are looked into at each chunk. */
  run(call: Invocation): void {
    for (const link of this.workers.values()) this.answer(link);
    call.give(this.compute(requestOf(call)));
  }

  serve(worker: object, mailbox: SharedArrayBuffer): void {
    const link = this.workers.get(worker) ?? { mailbox: new Mailbox(mailbox) };
    this.workers.set(worker, link);
    this.answer(link);
  }

  errorOf(worker: object, message: string): Error | undefined {
    const error = this.workers.get(worker)?.lastError;
    return error?.message === message ? error : undefined;
  }

  private answer(link: WorkerLink): void {
    link.mailbox.answer((request): CallReply => {
      try {
        if (this.heap.isRetired) throw damagedMemory();
        const { data, validity } = inZone(request.zone, () => this.compute(request));
        return { result: [data, validity] };
      } catch (error) {
        this.heap.inspectAfter(error);
        link.lastError = toMorselError(error);
        const { code, message } = link.lastError;
        return { code, message: message.slice(0, MAX_MESSAGE_LENGTH), isShortage: error instanceof Shortage };
      }
    });
  }

  private compute(request: CallRequest): FlatVector {
    const { running } = this;
    this.running = this.bound.get(request.definition);
    try {
      if (!this.running) throw new Error('a plan has outlived its user function');
      return this.running.compute(request);
    } finally {
      this.running = running;
    }
  }
}
