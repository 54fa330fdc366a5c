import type { Table, TypeMap } from 'apache-arrow';
import { checkOptions, type NoOptions } from './check-options.js';
import type { AnyColumns, Row, WatchOptions, WatchRowsOptions } from './options.js';
import { Snapshot } from './snapshot.js';
import { startWatch } from './start-watch.js';
import { beginTransaction, runTransaction, type Transaction } from './transaction.js';
import { Writer } from './writer.js';

/** What a database and its connections have in common. */
export abstract class Client extends Writer {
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

  /** Gives the query's result now, and again after commits that change it. Returns the function that stops it. */
  watch<Result = Row>(sql: string, onResult: (rows: Result[]) => unknown, options: WatchRowsOptions): () => void;
  watch<Columns extends TypeMap = AnyColumns>(
    sql: string,
    onResult: (table: Table<Columns>) => unknown,
    options?: WatchOptions,
  ): () => void;
  watch(sql: string, onResult: (result: never) => unknown, options?: WatchOptions | WatchRowsOptions): () => void {
    return startWatch(this.runner, sql, onResult, options);
  }
}
