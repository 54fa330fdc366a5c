import type { Guest } from '../engine/guest.js';
import { SnapshotSession } from '../engine/session.js';
import { disposeBy } from './disposal.js';
import { Reader } from './reader.js';
import { Runner } from './runner.js';

const abandonedSnapshots = new FinalizationRegistry<() => void>((end) => end());

/** The function that ends the session. It must not refer to the snapshot, or an abandoned one could not be collected. */
function ending(session: SnapshotSession, guest: Guest | undefined): () => void {
  const end = (): void => {
    guest?.onClose.delete(end);
    session.end();
  };
  guest?.onClose.add(end);
  return end;
}

/** One version of every table. It keeps that version's memory until it is closed. */
export class Snapshot extends Reader {
  declare [Symbol.dispose]: () => void;
  declare [Symbol.asyncDispose]: () => Promise<void>;
  readonly #end: () => void;

  /** @internal */
  constructor(database: Runner) {
    const session = new SnapshotSession(database.connect().session);
    super(new Runner(() => ({ ...database.connect(), session })));
    this.#end = ending(session, database.connect().guest);
    abandonedSnapshots.register(this, this.#end);
  }

  /** Statements that are under way go on. */
  close(): void {
    this.#end();
  }
}

disposeBy(Snapshot.prototype, (snapshot) => snapshot.close());
