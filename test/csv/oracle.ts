import { arrays } from '../support/database.js';
import { openOracle } from '../support/duckdb.js';

export const oracle = await openOracle();

export async function oracleTable(source) {
  // Stored first, since DuckDB pushes a cast to VARCHAR into the reader and gives the file's own text.
  await oracle.run(`CREATE OR REPLACE TABLE expected AS FROM ${source}`);
  const described = await oracle.runAndReadAll('DESCRIBE expected');
  const result = await oracle.runAndReadAll('SELECT COLUMNS(*)::VARCHAR FROM expected');
  return { columns: described.getRows().map(([name, type]) => `${name} ${type}`), rows: result.getRows() };
}

export async function ownTable(db, source) {
  const described = await arrays(db, `DESCRIBE FROM ${source}`);
  const texts = described.map(([name]) => `"${name.replaceAll('"', '""')}"::VARCHAR`);
  return {
    columns: described.map(([name, type]) => `${name} ${type}`),
    rows: await arrays(db, `SELECT ${texts} FROM ${source}`),
  };
}
