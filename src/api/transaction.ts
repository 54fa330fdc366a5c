import { TransactionSession } from '../engine/session.js';
import { type End, ending, withOpenTurn } from '../engine/transaction.js';
import { MorselError } from '../types/errors.js';
import { disposeBy } from './disposal.js';
import { Runner } from './runner.js';
import { Writer } from './writer.js';

/** Nothing else could give the writers' turn back. */
const abandonedTransactions = new FinalizationRegistry<End>((end) => void end(false));

/** A transaction works as its database does, but only its own statements see its writes before it commits. */
export class Transaction extends Writer {
  /** Rolls back, unless it has ended. */
  declare [Symbol.dispose]: () => void;
  declare [Symbol.asyncDispose]: () => Promise<void>;
  readonly #end: End;
  #ending?: Promise<void>;
  #commits = false;

  /** @internal The turn of the parent's session must have been taken. */
  constructor(parent: Runner) {
    const { session: outer, guest } = parent.connect();
    const session = new TransactionSession(outer);
    super(new Runner(() => ({ ...parent.connect(), session })));
    this.#end = ending(() => parent.connect(), session, guest);
    // A prepared statement keeps the runner, and may outlive this object.
    abandonedTransactions.register(this.runner, this.#end, this);
  }

  /** Writes that have begun are part of it, whether or not they were awaited. */
  async commit(): Promise<void> {
    if (this.#ending) throw new MorselError('TRANSACTION', 'The transaction has ended');
    await this.end(true);
  }

  /** It does nothing after a rollback or a failed commit. */
  async rollback(): Promise<void> {
    await this.end(false);
    if (this.#commits) throw new MorselError('TRANSACTION', 'The transaction has been committed');
  }

  /** @internal Only the first call decides. The others wait for it, and do not fail. */
  end(commits: boolean): Promise<void> {
    if (this.#ending) return this.#ending.catch(() => {});
    abandonedTransactions.unregister(this);
    this.#ending = this.#end(commits).then(() => {
      this.#commits = commits;
    });
    return this.#ending;
  }
}

disposeBy(Transaction.prototype, (tx) => tx.end(false));

export async function beginTransaction(parent: Runner): Promise<Transaction> {
  return withOpenTurn(parent.connect(), () => new Transaction(parent));
}

export async function runTransaction<Result>(
  parent: Runner,
  body: (tx: Transaction) => Result | Promise<Result>,
): Promise<Result> {
  if (typeof body !== 'function') throw new MorselError('TRANSACTION', 'db.transaction needs a function');
  const tx = await beginTransaction(parent);
  let commits = false;
  try {
    const result = await body(tx);
    commits = true;
    return result;
  } finally {
    await tx.end(commits);
  }
}
