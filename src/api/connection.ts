import { closedError } from '../engine/engine.js';
import { Guest } from '../engine/guest.js';
import { Catalog } from '../plan/catalog.js';
import { INFORMATION_SCHEMA, TEMP_SCHEMA } from '../storage/names.js';
import { MorselError } from '../types/errors.js';
import { didYouMean } from '../types/nearest-match.js';
import { findZone } from '../types/time-zone.js';
import { Client } from './client.js';
import type { ConnectOptions } from './connect-options.js';
import { disposeBy } from './disposal.js';
import { Runner } from './runner.js';

const abandonedConnections = new FinalizationRegistry<Guest>((guest) => void guest.close());

function declaredName(catalog: Catalog, given: string): string {
  const schema = catalog.findSchema(given);
  if (schema && schema !== TEMP_SCHEMA && schema !== INFORMATION_SCHEMA) return schema;
  const problem = `Unknown schema "${given}".${didYouMean(given, catalog.schemas)}`;
  throw new MorselError('BINDER', schema ? `A connection cannot be confined to "${schema}"` : problem);
}

function guestOf(database: Runner, options: ConnectOptions): Guest {
  const { engine, permissions } = database.connect();
  const { readOnly, files = false, timeZone, timeout, maxRows, memoryLimit } = options;
  const schema = options.schema && declaredName(new Catalog(engine.head), options.schema);
  const initial = engine.initialSettings;
  const timezone = (timeZone && findZone(timeZone)?.name) || initial.timezone;
  return new Guest(
    engine,
    { ...initial, timezone, search_path: schema ? [schema] : [] },
    { schema, files },
    Boolean(readOnly || permissions?.isReadOnly),
    { timeout, maxRows, memoryLimit },
  );
}

/** What `db.connect` gives: the database's tables, with its own settings, temporary objects, rights and limits. */
export class Connection extends Client {
  declare [Symbol.dispose]: () => void;
  declare [Symbol.asyncDispose]: () => Promise<void>;
  readonly #guest: Guest;
  #closing?: Promise<void>;

  /** @internal */
  constructor(database: Runner, options: ConnectOptions) {
    const guest = guestOf(database, options);
    super(
      new Runner(() => {
        if (this.#closing) throw closedError('connection');
        return { ...database.connect(), session: guest, guest, permissions: guest.permissions, handle: this };
      }),
    );
    this.#guest = guest;
    abandonedConnections.register(this, guest, this);
  }

  /** Rejects its calls, rolls back its transaction, ends its snapshots and watches, and drops its temporary objects. */
  close(): Promise<void> {
    abandonedConnections.unregister(this);
    this.#closing ??= this.#guest.close();
    return this.#closing;
  }
}

disposeBy(Connection.prototype, (connection) => connection.close());
