import type { CompiledQuery, DatabaseConnection, Driver, QueryResult, TransactionSettings } from 'kysely';
import type { Connection } from '../api/connection.js';
import type { Database } from '../api/database.js';
import type { Parameters } from '../api/options.js';
import type { Reader } from '../api/reader.js';
import type { Snapshot } from '../api/snapshot.js';
import type { Transaction } from '../api/transaction.js';
import type { CallOptions } from '../engine/call-options.js';
import type { RowOptions } from '../io/rows/row-options.js';

type Owner = Database | Connection;

/** Kysely passes a signal from version 0.29 on. */
type Abortable = Pick<CallOptions, 'signal'>;

/** A database serves any number of callers, so a connection is only the place that holds a transaction. */
class MorselConnection implements DatabaseConnection {
  private transaction?: Transaction;
  private snapshot?: Snapshot;
  private running?: AbortController;

  constructor(
    private readonly database: Owner,
    private readonly rowOptions: RowOptions,
  ) {}

  private get target(): Reader {
    return this.transaction ?? this.snapshot ?? this.database;
  }

  /** Writers take turns, so every isolation level is met. A transaction that only reads need not hold them up. */
  async begin({ accessMode }: TransactionSettings): Promise<void> {
    if (accessMode === 'read only') this.snapshot = this.database.snapshot();
    else this.transaction = await this.database.begin();
  }

  async end(how: 'commit' | 'rollback'): Promise<void> {
    const { transaction, snapshot } = this;
    this.transaction = this.snapshot = undefined;
    snapshot?.close();
    await transaction?.[how]();
  }

  async executeQuery<Row>({ sql, parameters, query }: CompiledQuery, options?: Abortable): Promise<QueryResult<Row>> {
    // Kysely decides whether its signal stops the query, and then calls `cancelQuery`.
    this.running = options?.signal && new AbortController();
    const callOptions = { ...this.rowOptions, signal: this.running?.signal };
    const { rows, changes } = await this.target.run<Row>(sql, parameters as Parameters, callOptions);
    return query.kind === 'SelectQueryNode' ? { rows } : { rows, numAffectedRows: BigInt(changes) };
  }

  async cancelQuery(): Promise<void> {
    this.running?.abort();
  }

  /** The engine chooses the size of a batch. */
  async *streamQuery<Row>(
    { sql, parameters }: CompiledQuery,
    _chunkSize?: number,
    options?: Abortable,
  ): AsyncIterableIterator<QueryResult<Row>> {
    const callOptions = { ...this.rowOptions, signal: options?.signal };
    for await (const rows of this.target.runner.streamRows(sql, parameters as Parameters, callOptions))
      yield { rows: rows as Row[] };
  }
}

export class MorselDriver implements Driver {
  /** Kysely calls `init` before all else. */
  private database!: Owner;

  constructor(
    private readonly source: Owner | (() => Owner | Promise<Owner>),
    private readonly rowOptions: RowOptions,
  ) {}

  async init(): Promise<void> {
    this.database = typeof this.source === 'function' ? await this.source() : this.source;
  }

  async acquireConnection(): Promise<DatabaseConnection> {
    return new MorselConnection(this.database, this.rowOptions);
  }

  beginTransaction(connection: MorselConnection, settings: TransactionSettings): Promise<void> {
    return connection.begin(settings);
  }

  commitTransaction(connection: MorselConnection): Promise<void> {
    return connection.end('commit');
  }

  rollbackTransaction(connection: MorselConnection): Promise<void> {
    return connection.end('rollback');
  }

  releaseConnection(connection: MorselConnection): Promise<void> {
    return connection.end('rollback');
  }

  async destroy(): Promise<void> {
    await this.database.close();
  }
}
