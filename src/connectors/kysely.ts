import {
  type DatabaseIntrospector,
  type Dialect,
  type DialectAdapter,
  type Driver,
  type Kysely,
  PostgresQueryCompiler,
  type QueryCompiler,
} from 'kysely';
import { checkOptions, type OptionRules } from '../api/check-options.js';
import type { Connection } from '../api/connection.js';
import type { Database } from '../api/database.js';
import type { RowOptions } from '../io/rows/row-options.js';
import { MorselError } from '../types/errors.js';
import { MorselAdapter } from './kysely-adapter.js';
import { MorselDriver } from './kysely-driver.js';
import { MorselIntrospector } from './kysely-introspector.js';

export interface MorselDialectOptions {
  /** A function is called before the first query. `destroy` closes the database or connection. */
  database: Database | Connection | (() => Database | Connection | Promise<Database | Connection>);
  /** Options of `db.rows`, for every query and stream. */
  rows?: Omit<RowOptions, 'rowMode'>;
}

const RULES: OptionRules<MorselDialectOptions> = {
  database: {
    expected: 'a database, a connection, or a function that gives one',
    accepts: (value) => typeof value === 'function' || typeof (value as Database | null)?.begin === 'function',
  },
  rows: {
    expected: 'an object without rowMode',
    accepts: (value) => typeof value === 'object' && value !== null && !('rowMode' in value),
  },
};

/** The argument of `new Kysely({ dialect })`. */
export class MorselDialect implements Dialect {
  readonly #options: MorselDialectOptions;

  constructor(options: MorselDialectOptions) {
    checkOptions('MorselDialect', options, RULES);
    if (!options?.database) throw new MorselError('BINDER', 'MorselDialect needs the option database');
    this.#options = { ...options };
  }

  createDriver(): Driver {
    return new MorselDriver(this.#options.database, this.#options.rows ?? {});
  }

  /** DuckDB's dialect has PostgreSQL's quoting and parameters. */
  createQueryCompiler(): QueryCompiler {
    return new PostgresQueryCompiler();
  }

  createAdapter(): DialectAdapter {
    return new MorselAdapter(this.#options.database);
  }

  createIntrospector(db: Kysely<unknown>): DatabaseIntrospector {
    return new MorselIntrospector(db);
  }
}
