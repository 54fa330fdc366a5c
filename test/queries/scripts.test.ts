import { expect, test } from 'vitest';
import { columnsOf, rowsOf } from '../support/answers.js';
import { openForTest } from '../support/database.js';
import { oracleAnswer, oracleForTest } from '../support/oracle.js';
import { SCRIPTS, statementsOf } from '../support/scripts.js';

// Every statement of the scripts runs on DuckDB and on morseldb, and every query must give the same columns and rows.

const TINY = 'SET chunk_rows = 3; SET morsel_rows = 5; SET join_batch_rows = 2; SET write_buffer_rows = 1';
const VARIANTS = [
  { threads: 1, settings: '' },
  { threads: 2, settings: '' },
  { threads: 1, settings: `${TINY}; SET pushdown = false` },
  { threads: 2, settings: TINY },
];

async function check(oracle, databases, { sql, failure, code, isQuery }) {
  const expected = await oracleAnswer(oracle, sql).catch((error) => ({ error: error.message }));
  expect.soft('error' in expected, `${sql}\nDuckDB: ${expected.error ?? 'no error'}`).toBe(failure !== undefined);
  for (const [index, db] of databases.entries()) {
    const actual = await rowsOf(db, sql).catch((error) => error);
    const label = `${sql}\n${JSON.stringify(VARIANTS[index])} ${actual.message ?? ''}`;
    expect.soft(actual.code, label).toBe(code);
    if (!isQuery || actual.code || expected.error) continue;
    expect.soft(actual, label).toEqual(expected.rows);
    if (index === 0) expect.soft(await columnsOf(db, sql), sql).toEqual(expected.columns);
  }
}

test.each(SCRIPTS)('%s', async (file) => {
  const oracle = await oracleForTest();
  const databases = await Promise.all(VARIANTS.map(({ threads, settings }) => openForTest({ threads }, settings)));
  for (const statement of statementsOf(file)) await check(oracle, databases, statement);
});
