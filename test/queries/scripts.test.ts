import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { columnsOf, rowsOf } from '../support/answers.js';
import { openForTest } from '../support/database.js';
import { oracleAnswer, oracleForTest } from '../support/oracle.js';

// Each .sql file here is a plain script, whose statements end with a semicolon at the end of a line. Every statement
// runs on DuckDB and on morseldb, and every query must give the same columns and rows. After the semicolon:
//   -- fails: CODE    both refuse it, and morseldb with this code
//   -- unsupported    DuckDB runs it, and morseldb refuses it as UNSUPPORTED

const TINY = 'SET chunk_rows = 3; SET morsel_rows = 5; SET join_batch_rows = 2';
const VARIANTS = [
  { threads: 1, settings: '' },
  { threads: 2, settings: '' },
  { threads: 1, settings: `${TINY}; SET pushdown = false` },
  { threads: 2, settings: TINY },
];

function statementsOf(file) {
  const script = readFileSync(new URL(file, import.meta.url), 'utf8').replace(/^--.*/gm, '');
  const matches = [...script.matchAll(/(\S.*?);(?: -- (?:fails: (\w+)|(unsupported)))?$/gms)];
  expect(script.replace(/\s/g, '')).toBe(matches.map(([text]) => text.replace(/\s/g, '')).join(''));
  return matches.map(([, sql, failure, unsupported]) => ({
    sql,
    failure,
    code: unsupported ? 'UNSUPPORTED' : failure,
  }));
}

async function check(oracle, databases, { sql, failure, code }) {
  const expected = await oracleAnswer(oracle, sql).catch((error) => ({ error: error.message }));
  expect.soft('error' in expected, `${sql}\nDuckDB: ${expected.error ?? 'no error'}`).toBe(failure !== undefined);
  const isQuery =
    /^(SELECT|VALUES|FROM|WITH|TABLE|DESC|SHOW|PRAGMA (table|show)|CALL [pr]|EXECUTE read|\()/i.test(sql) &&
    !/\)\s+(INSERT|UPDATE|DELETE|MERGE) /.test(sql);
  for (const [index, db] of databases.entries()) {
    const actual = await rowsOf(db, sql).catch((error) => error);
    const label = `${sql}\n${JSON.stringify(VARIANTS[index])} ${actual.message ?? ''}`;
    expect.soft(actual.code, label).toBe(code);
    if (!isQuery || actual.code || expected.error) continue;
    expect.soft(actual, label).toEqual(expected.rows);
    if (index === 0) expect.soft(await columnsOf(db, sql), sql).toEqual(expected.columns);
  }
}

const files = readdirSync(new URL('.', import.meta.url)).filter((file) => file.endsWith('.sql'));

test.each(files)('%s', async (file) => {
  const oracle = await oracleForTest();
  const databases = await Promise.all(VARIANTS.map(({ threads, settings }) => openForTest({ threads }, settings)));
  for (const statement of statementsOf(file)) await check(oracle, databases, statement);
});
