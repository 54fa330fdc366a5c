import type { RecordBatch, Table, TypeMap } from 'apache-arrow';
import type { ArrowOptions, CallOptions, ExecResult, ExportOptions } from '../engine/call-options.js';
import { closedError } from '../engine/engine.js';
import type { Script } from '../engine/script.js';
import { disposeBy } from './disposal.js';
import type { AnyColumns, Parameters, Row, RowsOptions, RunResult } from './options.js';
import type { Runner } from './runner.js';

/** Prepared SQL. It is parsed once, and planned again only when its tables, settings or parameters' types change. */
export class Statement {
  declare [Symbol.dispose]: () => void;
  declare [Symbol.asyncDispose]: () => Promise<void>;
  readonly #runner: Runner;
  #script?: Script;

  /** @internal */
  constructor(runner: Runner, script: Script) {
    this.#runner = runner;
    this.#script = script;
  }

  readonly #source = (): Script => {
    if (!this.#script) throw closedError('statement');
    return this.#script;
  };

  exec(parameters?: Parameters, options?: CallOptions): Promise<ExecResult> {
    return this.#runner.exec(this.#source, parameters, options);
  }

  query<Columns extends TypeMap = AnyColumns>(
    parameters?: Parameters,
    options?: ArrowOptions,
  ): Promise<Table<Columns>> {
    return this.#runner.query(this.#source, parameters, options);
  }

  rows<Result = unknown[]>(
    parameters: Parameters | undefined,
    options: RowsOptions & { rowMode: 'array' },
  ): Promise<Result[]>;
  rows<Result = Row>(parameters?: Parameters, options?: RowsOptions): Promise<Result[]>;
  rows(parameters?: Parameters, options?: RowsOptions): Promise<unknown[]> {
    return this.#runner.rows(this.#source, parameters, options);
  }

  run<Result = unknown[]>(
    parameters: Parameters | undefined,
    options: RowsOptions & { rowMode: 'array' },
  ): Promise<RunResult<Result>>;
  run<Result = Row>(parameters?: Parameters, options?: RowsOptions): Promise<RunResult<Result>>;
  run(parameters?: Parameters, options?: RowsOptions): Promise<RunResult<unknown>> {
    return this.#runner.result(this.#source, parameters, options);
  }

  ipc(parameters?: Parameters, options?: ArrowOptions): Promise<Uint8Array> {
    return this.#runner.ipc(this.#source, parameters, options);
  }

  export(parameters?: Parameters, options?: ExportOptions): Promise<Uint8Array> {
    return this.#runner.export(this.#source, parameters, options);
  }

  stream<Columns extends TypeMap = AnyColumns>(
    parameters?: Parameters,
    options?: ArrowOptions,
  ): AsyncIterableIterator<RecordBatch<Columns>> {
    return this.#runner.stream(this.#source, parameters, options);
  }

  /** Calls that are under way go on. */
  close(): void {
    this.#script = undefined;
  }
}

disposeBy(Statement.prototype, (statement) => statement.close());
