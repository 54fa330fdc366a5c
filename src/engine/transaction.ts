// How a transaction takes the writers' turn, and gives it back. `connect` throws once its database or connection is closed.

import { Cancellation } from './cancellation.js';
import type { Connection } from './connection.js';
import { closedError } from './engine.js';
import type { Guest } from './guest.js';
import type { TransactionSession } from './session.js';

export type End = (commits: boolean) => Promise<void>;

/** The function that ends the session. A connection that closes first rolls it back. */
export function ending(connect: () => Connection, session: TransactionSession, guest: Guest | undefined): End {
  let ended: Promise<void> | undefined;
  const rollBack = (): Promise<void> => end(false);
  const end: End = async (commits) => {
    if (ended && commits) throw closedError('connection');
    guest?.onClose.delete(rollBack);
    ended ??= finish(connect, session, commits);
    return ended;
  };
  guest?.onClose.add(rollBack);
  return end;
}

async function finish(connect: () => Connection, session: TransactionSession, commits: boolean): Promise<void> {
  const turn = session.takeTurn(new Cancellation());
  if (turn) await turn;
  let connection: Connection | undefined;
  let durable: Promise<void> | undefined;
  try {
    // This throws if the database has been closed meanwhile.
    if (commits) connection = connect();
  } finally {
    durable = session.end(connection !== undefined);
  }
  if (durable) await durable;
  const stopping = connection?.compactor.stopping;
  if (stopping) await connection?.engine.runtime.workers.keepAliveDuring(stopping);
}

/** Waits for the writers' turn, which what `begin` makes then holds until its end. */
export async function withOpenTurn<Holder>(
  { engine, session, guest }: Connection,
  begin: () => Holder,
): Promise<Holder> {
  const waiting = new Cancellation();
  await engine.runtime.workers.keepAliveDuring(
    (guest ?? engine).call(undefined, waiting, async () => session.takeTurn(waiting)),
  );
  try {
    const holder = begin();
    engine.writers.holdOpen(engine.settings.transaction_timeout);
    return holder;
  } catch (error) {
    // The connection was closed as the turn came.
    session.endTurn();
    throw error;
  }
}
