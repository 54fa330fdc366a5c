import { type DuckDBResultReader, version } from '@duckdb/node-api';
import { copyFromCsv, type Dataset, openDuckDb } from '../dataset.js';
import { type Engine, inTurn } from './engine.js';

/** With the primary keys alone: DuckDB does not join through an index, so the others would only slow its writes. */
export async function loadNativeDuckDb({ tables }: Dataset): Promise<Engine> {
  const instance = await openDuckDb({ threads: '1' });
  const connection = await instance.connect();
  for (const table of tables) await connection.run(`${table.definition}; ${copyFromCsv(table)}`);

  async function prepare(sql: string): Promise<(parameters: number[]) => Promise<DuckDBResultReader>> {
    const statement = await connection.prepare(sql);
    return (parameters) => {
      statement.bind(parameters);
      return statement.runAndReadAll();
    };
  }

  return {
    name: 'DuckDB',
    version: version(),
    async query(sql) {
      const result = await connection.runAndReadAll(sql);
      return () => result.getRows();
    },
    async prepareRead(sql) {
      const execute = await prepare(sql);
      return inTurn(async (parameters) => (await execute(parameters)).getRows());
    },
    async prepareWrite(sql) {
      const execute = await prepare(sql);
      return inTurn(async (parameters) => (await execute(parameters)).rowsChanged);
    },
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
