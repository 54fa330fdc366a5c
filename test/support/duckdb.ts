import { DuckDBInstance } from '@duckdb/node-api';

/** A connection to native DuckDB, the oracle. */
export async function openOracle() {
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  });
  return instance.connect();
}
