import type { Table, TypeMap } from 'apache-arrow';
import { Compactor } from '../engine/compactor.js';
import type { Connection } from '../engine/connection.js';
import { closedError, type Engine } from '../engine/engine.js';
import type { Ignored } from '../engine/read-set.js';
import { MorselError } from '../types/errors.js';
import { checkOptions, type NoOptions } from './check-options.js';
import { disposeBy } from './disposal.js';
import { WATCH_RULES } from './option-rules.js';
import type { AnyColumns, FileContent, MemoryUse, WatchOptions } from './options.js';
import { Runner } from './runner.js';
import { Snapshot } from './snapshot.js';
import { Subscription } from './subscription.js';
import { beginTransaction, runTransaction, type Transaction } from './transaction.js';
import { Watch } from './watch.js';
import { Writer } from './writer.js';

/** An in-memory database. */
export class Database extends Writer {
  declare [Symbol.dispose]: () => void;
  declare [Symbol.asyncDispose]: () => Promise<void>;
  /** Dropped on `close`, so that the memory can go. */
  #connection?: Connection;
  #closing?: Promise<void>;
  #lastMemory: MemoryUse = { used: 0, peak: 0, limit: 0 };

  /** @internal */
  constructor(engine: Engine) {
    super(
      new Runner(() => {
        if (!this.#connection) throw closedError();
        if (this.#connection.engine.damage) throw this.#connection.engine.damage;
        return this.#connection;
      }),
    );
    this.#connection = { engine, compactor: new Compactor(engine), session: engine };
  }

  /** Resolves once the workers have started or failed. Queries need not wait for it. */
  get ready(): Promise<void> {
    return this.#connection?.engine.runtime.workers.whenStarted() ?? Promise.resolve();
  }

  /** How many threads run, the calling one included. */
  get threads(): number {
    return this.#connection?.engine.runtime.workers.threads ?? 0;
  }

  /** Lets SQL read the content as a file of this name, before any on disk. Bytes are copied, and a `Blob` is not. */
  register(name: string, content: FileContent, options?: NoOptions): void {
    checkOptions('register', options);
    this.runner.connect().engine.files.register(name, content);
  }

  /** Statements that have opened the file read on. */
  unregister(name: string): void {
    this.runner.connect().engine.files.unregister(name);
  }

  snapshot(options?: NoOptions): Snapshot {
    checkOptions('snapshot', options);
    return new Snapshot(this.runner);
  }

  /** Other writers wait until it is committed or rolled back. */
  async begin(options?: NoOptions): Promise<Transaction> {
    checkOptions('begin', options);
    return beginTransaction(this.runner);
  }

  /** Commits when the function returns, and rolls back when it throws. Other writers wait meanwhile. */
  async transaction<Result>(body: (tx: Transaction) => Result | Promise<Result>, options?: NoOptions): Promise<Result> {
    checkOptions('transaction', options);
    return runTransaction(this.runner, body);
  }

  /** Runs the query now, and again after commits to the tables that it reads. Returns the function that stops it. */
  watch<Columns extends TypeMap = AnyColumns>(
    sql: string,
    onResult: (table: Table<Columns>) => unknown,
    options?: WatchOptions,
  ): () => void {
    if (typeof onResult !== 'function')
      throw new MorselError('BINDER', 'db.watch needs a function after the SQL. Parameters go in the option params');
    checkOptions('watch', options, WATCH_RULES);
    return new Watch(this.runner, sql, onResult, options ?? {}).stop;
  }

  /** @internal For the connectors, which are bundled apart from the engine and so cannot make one themselves. */
  subscribe(update: () => Promise<void>, isIgnored: Ignored): Subscription {
    return new Subscription(this.runner, update, isIgnored);
  }

  memory(): MemoryUse {
    if (!this.#connection) return { ...this.#lastMemory, used: 0 };
    const { kernels, limit } = this.#connection.engine.heap;
    return { used: kernels.usedBytes(), peak: kernels.peakBytes(), limit };
  }

  /** Rejects the calls that are under way, and ends the workers. Results stay valid. */
  close(): Promise<void> {
    const engine = this.#connection?.engine;
    this.#lastMemory = this.memory();
    this.#connection = undefined;
    this.#closing ??= engine?.close() ?? Promise.resolve();
    return this.#closing;
  }
}

disposeBy(Database.prototype, (db) => db.close());
