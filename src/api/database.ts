import type { CallOptions } from '../engine/call-options.js';
import { Cancellation } from '../engine/cancellation.js';
import { Compactor } from '../engine/compactor.js';
import type { Connection as EngineConnection } from '../engine/connection.js';
import { closedError, type Engine } from '../engine/engine.js';
import type { Ignored } from '../engine/read-set.js';
import { Subscription } from '../engine/subscription.js';
import { checkOptions, type NoOptions } from './check-options.js';
import { Client } from './client.js';
import { CONNECT_RULES, type ConnectOptions } from './connect-options.js';
import { Connection } from './connection.js';
import { disposeBy } from './disposal.js';
import { CALL_RULES } from './option-rules.js';
import type { FileContent, MemoryUse } from './options.js';
import { Runner } from './runner.js';
import {
  createFunction,
  createTableFunction,
  type FunctionOptions,
  type TableFunctionOptions,
} from './user-functions.js';

/** A database, in memory or in a file. */
export class Database extends Client {
  declare [Symbol.dispose]: () => void;
  declare [Symbol.asyncDispose]: () => Promise<void>;
  /** Dropped on `close`, so that the memory can go. */
  #connection?: EngineConnection;
  #closing?: Promise<void>;
  #lastMemory: MemoryUse = { used: 0, peak: 0, limit: 0 };

  /** @internal */
  constructor(engine: Engine, isReadOnly?: boolean) {
    super(
      new Runner(() => {
        if (!this.#connection) throw closedError();
        if (this.#connection.engine.damage) throw this.#connection.engine.damage;
        this.#connection.engine.userFunctions.refuseReentry();
        return this.#connection;
      }),
    );
    this.#connection = {
      engine,
      compactor: new Compactor(engine),
      session: engine,
      permissions: isReadOnly ? { isReadOnly } : undefined,
    };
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

  /** A connection for other people's SQL, or for settings and temporary tables of its own. */
  connect(options?: ConnectOptions): Connection {
    checkOptions('connect', options, CONNECT_RULES);
    return new Connection(this.runner, options ?? {});
  }

  /** @internal For the connectors, which are bundled apart from the engine and so cannot make one themselves. */
  subscribe(update: () => Promise<void>, isIgnored: Ignored): Subscription {
    return new Subscription(this.runner, update, isIgnored);
  }

  /** One version of everything but the temporary objects, in the format of a database's file. `open({ from })` reads it. */
  async save(options?: Pick<CallOptions, 'signal'>): Promise<Uint8Array> {
    checkOptions('save', options, { signal: CALL_RULES.signal });
    const { engine } = this.runner.connect();
    const cancellation = new Cancellation();
    const saving = engine.call(options?.signal, cancellation, async () => {
      const manifest = engine.published.pin();
      return import('../engine/stored/index.js')
        .then(({ saveDatabase }) => saveDatabase(engine, manifest, cancellation))
        .finally(() => manifest.unpin());
    });
    return engine.runtime.workers.keepAliveDuring(saving);
  }

  /**
   * Lets SQL call the function, which gets and gives values in the form that `db.rows()` returns. It replaces any other
   * function of the name.
   */
  createFunction<Args extends unknown[]>(
    name: string,
    options: FunctionOptions,
    compute: (...args: Args) => unknown,
  ): void {
    createFunction(this.runner.connect(), name, options, compute);
  }

  /** Lets SQL read the rows that `scan` gives, as `FROM name(...)`. It replaces any other of the name. */
  createTableFunction<Args extends unknown[] = unknown[]>(name: string, options: TableFunctionOptions<Args>): void {
    createTableFunction(this.runner.connect(), name, options);
  }

  memory(): MemoryUse {
    if (!this.#connection) return { ...this.#lastMemory, used: 0 };
    const { kernels, limit } = this.#connection.engine.heap;
    return { used: kernels.usedBytes(), peak: kernels.peakBytes(), limit };
  }

  /** Rejects the calls that are under way, ends the workers, and frees the file. Results stay valid. */
  close(): Promise<void> {
    const engine = this.#connection?.engine;
    this.#lastMemory = this.memory();
    this.#connection = undefined;
    this.#closing ??= engine?.close() ?? Promise.resolve();
    return this.#closing;
  }
}

disposeBy(Database.prototype, (db) => db.close());
