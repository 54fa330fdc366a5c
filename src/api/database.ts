import type { RecordBatch, Table } from 'apache-arrow';
import { PlanContext } from '../plan/plan-context.js';
import { planStatement } from '../plan/plan-statement.js';
import { toMorselError } from '../types/errors.js';
import { NULL_TYPE } from '../types/sql-type.js';
import { closedError, type Engine } from './engine.js';
import { insertData } from './insert-data.js';
import type { CallOptions, ExecResult, InsertOptions, MemoryUse, Parameters, Row, RowsOptions } from './options.js';
import { Runner } from './runner.js';
import { Script } from './script.js';
import { Statement } from './statement.js';

/** Finds unknown names now. A longer script cannot be checked, since its first statements may make what the others use. */
function checkNames({ heap, manifest, settings }: Engine, { sql, statements, parameterCount }: Script): void {
  const [{ statement, files } = { statement: undefined, files: [] }] = statements;
  if (statements.length !== 1 || files.length > 0 || (statement?.kind !== 'query' && statement?.kind !== 'insert'))
    return;
  const parameterTypes = new Array(parameterCount).fill(NULL_TYPE);
  planStatement(new PlanContext({ sql, heap, manifest, settings, parameterTypes }), statement);
}

/** An in-memory database. Any of `exec`, `query`, `rows`, `ipc` and `stream` runs any script. */
export class Database {
  #engine?: Engine;
  #closing?: Promise<void>;
  #lastMemory: MemoryUse = { used: 0, peak: 0, limit: 0 };
  /** @internal */
  readonly runner: Runner = new Runner(() => {
    if (!this.#engine) throw closedError();
    return this.#engine;
  });

  /** @internal */
  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Resolves once the workers have started or failed. Queries need not wait for it. */
  get ready(): Promise<void> {
    return this.#engine?.runtime.workers.whenStarted() ?? Promise.resolve();
  }

  /** How many threads run, the calling one included. */
  get threads(): number {
    return this.#engine?.runtime.workers.threads ?? 0;
  }

  exec(sql: string, parameters?: Parameters, options?: CallOptions): Promise<ExecResult> {
    return this.runner.exec(sql, parameters, options);
  }

  /** The rows of the script's last statement, as an Arrow table. */
  query(sql: string, parameters?: Parameters, options?: CallOptions): Promise<Table> {
    return this.runner.query(sql, parameters, options);
  }

  rows<Result = unknown[]>(
    sql: string,
    parameters: Parameters | undefined,
    options: RowsOptions & { rowMode: 'array' },
  ): Promise<Result[]>;
  rows<Result = Row>(sql: string, parameters?: Parameters, options?: RowsOptions): Promise<Result[]>;
  rows(sql: string, parameters?: Parameters, options?: RowsOptions): Promise<unknown[]> {
    return this.runner.rows(sql, parameters, options);
  }

  /** An Arrow IPC stream. */
  ipc(sql: string, parameters?: Parameters, options?: CallOptions): Promise<Uint8Array> {
    return this.runner.ipc(sql, parameters, options);
  }

  /** The query keeps only a little ahead of the reader, and stops when the reader leaves. */
  stream(sql: string, parameters?: Parameters, options?: CallOptions): AsyncIterableIterator<RecordBatch> {
    return this.runner.stream(sql, parameters, options);
  }

  /** Takes an Arrow Table or RecordBatch, IPC bytes, an array of objects or an object of columns. Columns match by name. */
  async insert(table: string, data: object, options?: InsertOptions): Promise<ExecResult> {
    return insertData(this.runner.engine(), table, data, options ?? {});
  }

  async prepare(sql: string): Promise<Statement> {
    try {
      const engine = this.runner.engine();
      const script = new Script(sql);
      checkNames(engine, script);
      return new Statement(this.runner, script);
    } catch (error) {
      throw toMorselError(error);
    }
  }

  memory(): MemoryUse {
    if (!this.#engine) return { ...this.#lastMemory, used: 0 };
    const { kernels, limit } = this.#engine.heap;
    return { used: kernels.usedBytes(), peak: kernels.peakBytes(), limit };
  }

  /** Rejects the calls that are under way, and ends the workers. Results stay valid. */
  close(): Promise<void> {
    const engine = this.#engine;
    this.#lastMemory = this.memory();
    this.#engine = undefined;
    this.#closing ??= engine?.close() ?? Promise.resolve();
    return this.#closing;
  }
}
