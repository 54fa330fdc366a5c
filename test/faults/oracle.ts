import { openOracle } from '../support/duckdb.js';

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
