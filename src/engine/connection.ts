import type { Permissions } from '../plan/permissions.js';
import type { Compactor } from './compactor.js';
import type { Engine } from './engine.js';
import type { Guest } from './guest.js';
import type { Session } from './session.js';

/** All that a call works with. A database, a transaction and a snapshot differ only in their session. */
export interface Connection {
  readonly engine: Engine;
  readonly compactor: Compactor;
  readonly session: Session;
  readonly permissions?: Permissions;
  /** A connection from `db.connect` has a guest. Its calls go through that, in place of the engine. */
  readonly guest?: Guest;
  /** What `db.connect` gave. A call keeps it from being collected, which would close it. */
  readonly handle?: object;
}
