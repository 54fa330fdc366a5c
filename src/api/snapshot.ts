import { SnapshotSession } from '../engine/session.js';
import { disposeBy } from './disposal.js';
import { Reader } from './reader.js';
import { Runner } from './runner.js';

const abandonedSnapshots = new FinalizationRegistry<SnapshotSession>((session) => session.end());

/** One version of every table. It keeps that version's memory until it is closed. */
export class Snapshot extends Reader {
  declare [Symbol.dispose]: () => void;
  declare [Symbol.asyncDispose]: () => Promise<void>;
  readonly #session: SnapshotSession;

  /** @internal */
  constructor(database: Runner) {
    const session = new SnapshotSession(database.connect().session);
    super(new Runner(() => ({ ...database.connect(), session })));
    this.#session = session;
    abandonedSnapshots.register(this, session);
  }

  /** Statements that are under way go on. */
  close(): void {
    this.#session.end();
  }
}

disposeBy(Snapshot.prototype, (snapshot) => snapshot.close());
