import { Cancellation } from '../engine/cancellation.js';
import type { Connection } from '../engine/connection.js';
import { closedError } from '../engine/engine.js';
import type { Guest } from '../engine/guest.js';
import { TransactionSession } from '../engine/session.js';
import { MorselError } from '../types/errors.js';
import { disposeBy } from './disposal.js';
import { Runner } from './runner.js';
import { Writer } from './writer.js';

type End = (commits: boolean) => Promise<void>;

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
    this.#end = ending(parent, session, guest);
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

/** The function that ends the session. A connection that closes first rolls it back. */
function ending(parent: Runner, session: TransactionSession, guest: Guest | undefined): End {
  let ended: Promise<void> | undefined;
  const rollBack = (): Promise<void> => end(false);
  const end: End = async (commits) => {
    if (ended && commits) throw closedError('connection');
    guest?.onClose.delete(rollBack);
    ended ??= finish(parent, session, commits);
    return ended;
  };
  guest?.onClose.add(rollBack);
  return end;
}

async function finish(parent: Runner, session: TransactionSession, commits: boolean): Promise<void> {
  const turn = session.takeTurn(new Cancellation());
  if (turn) await turn;
  let connection: Connection | undefined;
  let durable: Promise<void> | undefined;
  try {
    // This throws if the database has been closed meanwhile.
    if (commits) connection = parent.connect();
  } finally {
    durable = session.end(connection !== undefined);
  }
  if (durable) await durable;
  const stopping = connection?.compactor.stopping;
  if (stopping) await connection?.engine.runtime.workers.keepAliveDuring(stopping);
}

/** Waits for the writers' turn, which the transaction holds until its end. */
export async function beginTransaction(parent: Runner): Promise<Transaction> {
  const { engine, session, guest } = parent.connect();
  const waiting = new Cancellation();
  await engine.runtime.workers.keepAliveDuring(
    (guest ?? engine).call(undefined, waiting, async () => session.takeTurn(waiting)),
  );
  try {
    const tx = new Transaction(parent);
    engine.writers.holdOpen(engine.settings.transaction_timeout);
    return tx;
  } catch (error) {
    // The connection was closed as the turn came.
    session.endTurn();
    throw error;
  }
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
