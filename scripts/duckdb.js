import { DuckDBInstance } from '@duckdb/node-api';

/** Opens native DuckDB as the oracle of the tests and the suites. One thread gives rows in a repeatable order. */
export async function openOracle(setup = '') {
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  });
  const oracle = await instance.connect();
  await oracle.run(`SET threads = 1; SET TimeZone = 'UTC'; ${setup}`);
  return oracle;
}
