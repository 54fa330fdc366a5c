// Native DuckDB, which is where the tests get their expected answers, in each of the forms that they compare.

import { onTestFinished } from 'vitest';
import { openOracle } from '../../scripts/duckdb.js';
import { rowTexts } from './answers.js';

export { openOracle };

/** It closes with the test. */
export async function oracleForTest(setup = '') {
  const oracle = await openOracle(setup);
  onTestFinished(() => oracle.closeSync());
  return oracle;
}

export async function askOracle(oracle, sql) {
  return (await oracle.runAndReadAll(sql)).getRows();
}

/** DuckDB's columns and rows, in the forms of answers.ts. */
export async function oracleAnswer(oracle, sql, parameters = []) {
  const result = await oracle.runAndReadAll(sql, parameters.length > 0 ? parameters : undefined);
  // Deliberate differences: a sum of integers is a BIGINT, a UHUGEINT leaves as text, a bare NULL is an INTEGER, and a
  // name such as max("day") does not quote the words that are keywords to DuckDB.
  const typeOf = (index) =>
    String(result.columnType(index))
      .replaceAll('UHUGEINT', 'VARCHAR')
      .replaceAll('HUGEINT', 'BIGINT')
      .replaceAll('"NULL"', 'INTEGER');
  return {
    columns: result.columnNames().map((name, index) => `${name.replace(/"(\w+)"/g, '$1')}: ${typeOf(index)}`),
    rows: rowTexts(sql, result.getRows()),
  };
}

/** The columns of a source, and its rows as text. */
export async function oracleTable(oracle, source) {
  // Stored first, since DuckDB pushes a cast to VARCHAR into the reader and gives the file's own text.
  await oracle.run(`CREATE OR REPLACE TABLE expected AS FROM ${source}`);
  const described = await oracle.runAndReadAll('DESCRIBE expected');
  const result = await oracle.runAndReadAll('SELECT COLUMNS(*)::VARCHAR FROM expected');
  return { columns: described.getRows().map(([name, type]) => `${name} ${type}`), rows: result.getRows() };
}

export const FAILS = 'an error';

/** An expression's type, and for each row of the source in the order of `id`, its value as text or `FAILS`. */
export async function oracleOutcomes(oracle, expression, source) {
  const rows = await askOracle(
    oracle,
    `SELECT typeof(TRY(${expression})), TRY([(${expression})::VARCHAR]) FROM ${source} ORDER BY id`,
  );
  // The sign of a NaN is the processor's choice.
  const outcomes = rows.map(([, list]) => (list === null ? FAILS : (list.items[0]?.replace(/^-nan$/, 'nan') ?? null)));
  return { type: rows[0][0], outcomes };
}

const answers = new Map();

/** DuckDB's answer to the query after the script, as morseldb gives rows. */
export function answerOf(script, query) {
  const key = script + query;
  if (!answers.has(key)) answers.set(key, ask(script, query));
  return answers.get(key);
}

async function ask(script, query) {
  const oracle = await openOracle();
  for (const statement of script.split(';')) await oracle.run(statement);
  const rows = (await oracle.runAndReadAll(query)).getRowsJS();
  oracle.closeSync();
  return rows.map((row) => row.map((value) => (typeof value === 'bigint' ? Number(value) : value)));
}
