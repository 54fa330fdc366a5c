import type { RecordBatch, Table } from 'apache-arrow';
import type { CallOptions } from '../engine/call-options.js';
import type { Parameters, Row, RowsOptions } from './options.js';
import type { Runner } from './runner.js';

/** The calls that give rows: those of a script's last statement. A write has none without `RETURNING`. */
export abstract class Reader {
  /** @internal */
  readonly runner: Runner;

  /** @internal */
  constructor(runner: Runner) {
    this.runner = runner;
  }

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
}
