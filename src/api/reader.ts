import type { RecordBatch, Table, TypeMap } from 'apache-arrow';
import type { ArrowOptions, ExportOptions } from '../engine/call-options.js';
import { MorselError } from '../types/errors.js';
import type { AnyColumns, Parameter, Parameters, Row, RowsOptions, RunResult } from './options.js';
import type { Runner } from './runner.js';

/** The calls that give rows, which are the rows of a script's last statement. A write has none without `RETURNING`. */
export abstract class Reader {
  /** @internal */
  readonly runner: Runner;

  /** @internal */
  constructor(runner: Runner) {
    this.runner = runner;
  }

  query<Columns extends TypeMap = AnyColumns>(
    sql: string,
    parameters?: Parameters,
    options?: ArrowOptions,
  ): Promise<Table<Columns>> {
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

  /** A template tag that gives what `rows` does. Each value is a parameter, and never part of the SQL. */
  async sql<Result = Row>(strings: TemplateStringsArray, ...values: Parameter[]): Promise<Result[]> {
    if (!Array.isArray(strings?.raw))
      throw new MorselError('BINDER', 'sql is a tag for a template, as in db.sql`SELECT 1`. For a string, use rows');
    if (strings.some((text) => text === undefined))
      throw new MorselError('SYNTAX', 'The template has an escape that JavaScript lacks. Write a backslash twice');
    // A digit after a `?` would number it.
    return this.rows(strings.join('? '), values);
  }

  /** The rows, their columns and the number of rows written. */
  run<Result = unknown[]>(
    sql: string,
    parameters: Parameters | undefined,
    options: RowsOptions & { rowMode: 'array' },
  ): Promise<RunResult<Result>>;
  run<Result = Row>(sql: string, parameters?: Parameters, options?: RowsOptions): Promise<RunResult<Result>>;
  run(sql: string, parameters?: Parameters, options?: RowsOptions): Promise<RunResult<unknown>> {
    return this.runner.result(sql, parameters, options);
  }

  /** An Arrow IPC stream. */
  ipc(sql: string, parameters?: Parameters, options?: ArrowOptions): Promise<Uint8Array> {
    return this.runner.ipc(sql, parameters, options);
  }

  /** The bytes of the file that `COPY` would write. */
  export(sql: string, parameters?: Parameters, options?: ExportOptions): Promise<Uint8Array> {
    return this.runner.export(sql, parameters, options);
  }

  /** The query keeps only a little ahead of the reader, and stops when the reader leaves. */
  stream<Columns extends TypeMap = AnyColumns>(
    sql: string,
    parameters?: Parameters,
    options?: ArrowOptions,
  ): AsyncIterableIterator<RecordBatch<Columns>> {
    return this.runner.stream(sql, parameters, options);
  }
}
