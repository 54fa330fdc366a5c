// Small inputs in the shape of faults that other engines have shipped. The cases are model-written, and each expected
// answer is checked against DuckDB here too.

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/pipeline/settings.js';
import { rowsOf } from '../support/answers.js';
import { arrays, openForTest, sorted } from '../support/database.js';
import { askOracle, oracleAnswer, oracleForTest } from '../support/oracle.js';

const CASES = JSON.parse(readFileSync(new URL('wrong-answers.json', import.meta.url), 'utf8'));
const METHODS = ['auto', 'index', 'hash', 'merge'];
/** These pair every row with every other, so they grow less, and their morsels shrink to meet them. */
const QUADRATIC = ['left-nlj-unmatched-rows', 'batched-index-join-two-outer-key', 'interval-runtime-filter-join'];

/** Copies of their rows would repeat a key. */
const UNGROWN = ['interval-key-in', 'interval-key-update-duplicates-key'];

async function oracleWith(setup) {
  const oracle = await oracleForTest();
  // DuckDB cannot index an INTERVAL, and needs no index to give the answer.
  const script = setup.join(';');
  const isIndexable = !/\bINTERVAL( PRIMARY KEY)?,/.test(script);
  await oracle.run(`${isIndexable ? script : script.replace(/PRIMARY KEY|CREATE INDEX[^;]*/g, '')}`);
  return oracle;
}

/** Statements that add shifted copies of each table's rows. A copy meets only its own, and has the same NULLs. */
async function growth(oracle, rowCount) {
  const rowsIn = async (sql) => await askOracle(oracle, sql);
  const statements = [];
  for (const [table] of await rowsIn("SELECT database_name || '.' || table_name FROM duckdb_tables()")) {
    const [[count]] = await rowsIn(`SELECT count(*) FROM ${table}`);
    const shifted = (await rowsIn(`DESCRIBE ${table}`)).map(([name, type]) => {
      if (type === 'VARCHAR') return `${name} || copy`;
      return type === 'INTEGER' || type === 'BIGINT' ? `${name} + copy * 20000` : name;
    });
    const copies = Math.ceil(rowCount / Math.max(1, Number(count)));
    statements.push(`INSERT INTO ${table} SELECT ${shifted} FROM range(1, ${copies + 1}) r(copy), ${table}`);
  }
  return statements;
}

describe.each(CASES)('$name', ({ name, setup, query, expected }) => {
  test('under every join method, in chunks of 2 rows and of the default size', async () => {
    const { rows } = await oracleAnswer(await oracleWith(setup), query);
    const db = await openForTest({}, setup.join(';'));
    const inOrder = (answer) => (query.includes('ORDER BY') ? answer : answer.toSorted());
    for (const settings of METHODS.flatMap((method) =>
      [2, 2048].map((size) => `SET join_method = '${method}'; SET chunk_rows = ${size}`),
    )) {
      await db.exec(settings);
      expect(inOrder(await arrays(db, query)), settings).toEqual(inOrder(expected));
      expect(await rowsOf(db, query), settings).toEqual(rows);
    }
  });

  test('grown past one morsel, on two threads', async () => {
    const morselRows = QUADRATIC.includes(name) ? 200 : DEFAULT_SETTINGS.morsel_rows;
    const oracle = await oracleWith(setup);
    const grown = UNGROWN.includes(name) ? [] : await growth(oracle, morselRows + 100);
    await oracle.run(grown.join(';'));
    const db = await openForTest({ threads: 2 }, [`SET morsel_rows = ${morselRows}`, ...setup, ...grown].join(';'));
    // Copies tie in some ORDER BYs.
    const digest = (rows) => sorted(rows).join('\n');
    const answer = digest((await oracle.runAndReadAll(query)).getRowsJS());
    const hasJoin = (await arrays(db, `EXPLAIN ${query}`))[0][0].includes('Join');
    for (const method of hasJoin ? METHODS : ['auto'])
      expect(digest(await arrays(db, `SET join_method = '${method}'; ${query}`)) === answer, method).toBe(true);
  });
});
