import { Cancellation } from '../engine/cancellation.js';
import { closedError } from '../engine/engine.js';
import { TransactionSession } from '../engine/session.js';
import { MorselError } from '../types/errors.js';
import { Runner } from './runner.js';
import { Writer } from './writer.js';

/** A transaction works as its database does, but only its own statements see its writes before it commits. */
export class Transaction extends Writer {}

/** `Database.transaction`. */
export async function runTransaction<Result>(
  database: Runner,
  body: (tx: Transaction) => Result | Promise<Result>,
): Promise<Result> {
  const { engine, compactor } = database.connect();
  const { workers } = engine.runtime;
  if (typeof body !== 'function') throw new MorselError('TRANSACTION', 'db.transaction needs a function');
  const waiting = new Cancellation();
  await workers.keepAliveDuring(engine.call(undefined, waiting, async () => engine.takeTurn(waiting)));
  const session = new TransactionSession(engine);
  engine.writers.holdOpen(engine.settings.transaction_timeout);
  let commits = false;
  let result: Result;
  try {
    result = await body(new Transaction(new Runner(() => ({ ...database.connect(), session }))));
    commits = true;
  } finally {
    // Writes that the body began, and did not wait for, are still part of it.
    await session.takeTurn(new Cancellation());
    commits &&= !engine.isClosed;
    session.end(commits);
  }
  if (!commits) throw closedError();
  if (compactor.stopping) await workers.keepAliveDuring(compactor.stopping);
  return result;
}
