import { createRequire } from 'node:module';
import type * as Blocking from '@duckdb/duckdb-wasm/blocking';
import { copyFromCsv, type Dataset } from '../dataset.js';
import { arrowRows } from './arrow-rows.js';
import type { Engine } from './engine.js';

const require = createRequire(import.meta.url);

/** The blocking interface, which spares it a worker's messages. Like native DuckDB, it gets the primary keys alone. */
export async function loadDuckDbWasm({ tables }: Dataset): Promise<Engine> {
  const duckdb: typeof Blocking = require('@duckdb/duckdb-wasm/blocking');
  const bundle = (name: string): { mainModule: string; mainWorker: string } => ({
    mainModule: require.resolve(`@duckdb/duckdb-wasm/dist/duckdb-${name}.wasm`),
    mainWorker: require.resolve(`@duckdb/duckdb-wasm/dist/duckdb-node-${name}.worker.cjs`),
  });
  const bundles = { mvp: bundle('mvp'), eh: bundle('eh') };
  const db = await duckdb.createDuckDB(bundles, new duckdb.VoidLogger(), duckdb.NODE_RUNTIME);
  await db.instantiate(() => {});
  const connection = db.connect();
  connection.query('SET autoinstall_known_extensions = false; SET autoload_known_extensions = false');
  for (const table of tables) connection.query(`${table.definition}; ${copyFromCsv(table)}`);

  return {
    name: 'DuckDB-Wasm',
    version: `${duckdb.PACKAGE_VERSION} (DuckDB ${db.getVersion()})`,
    async query(sql) {
      const table = connection.query(sql);
      return () => arrowRows(table);
    },
    async prepareRead(sql) {
      const statement = connection.prepare(sql);
      return (parameters) => parameters.map((row) => arrowRows(statement.query(...row)));
    },
    async prepareWrite(sql) {
      const statement = connection.prepare(sql);
      return (parameters) =>
        parameters.map((row) =>
          Number(
            statement
              .query(...row)
              .getChildAt(0)
              ?.get(0),
          ),
        );
    },
    peakBytes: () => (db as unknown as { mod: { HEAPU8: Uint8Array } }).mod.HEAPU8.length,
    close() {
      connection.close();
      db.reset();
    },
  };
}
