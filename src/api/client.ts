import type { Table, TypeMap } from 'apache-arrow';
import { MorselError } from '../types/errors.js';
import { checkOptions, type NoOptions } from './check-options.js';
import { WATCH_RULES } from './option-rules.js';
import type { AnyColumns, WatchOptions } from './options.js';
import { Snapshot } from './snapshot.js';
import { beginTransaction, runTransaction, type Transaction } from './transaction.js';
import { Watch } from './watch.js';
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

  /** Runs the query now, and again after commits to the tables that it reads. Returns the function that stops it. */
  watch<Columns extends TypeMap = AnyColumns>(
    sql: string,
    onResult: (table: Table<Columns>) => unknown,
    options?: WatchOptions,
  ): () => void {
    if (typeof onResult !== 'function')
      throw new MorselError('BINDER', 'db.watch needs a function after the SQL. Parameters go in the option params');
    checkOptions('watch', options, WATCH_RULES);
    const { guest } = this.runner.connect();
    const watch = new Watch(this.runner, sql, onResult, options ?? {});
    const stop = (): void => {
      guest?.onClose.delete(stop);
      watch.stop();
    };
    guest?.onClose.add(stop);
    return stop;
  }
}
