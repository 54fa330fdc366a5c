import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';
import { askOracle, oracleForTest } from '../support/oracle.js';

const ROWS = 40_000;
const TABLE = `CREATE TABLE t AS SELECT i, i % 3 AS k,
  CASE WHEN i % 11 > 0 THEN 'a long common prefix ' || (i * 7919 % 499) END AS s FROM range(${ROWS}) r(i)`;

async function counterOf(db, sql, name) {
  const [[plan]] = await arrays(db, `EXPLAIN ANALYZE ${sql}`);
  return Number(new RegExp(`${name}=(\\d+)`).exec(plan)?.[1] ?? 0);
}

test('texts that repeat or tie give the answers of DuckDB, and few reach the sort', async () => {
  const [db, oracle] = await Promise.all([openForTest({ threads: 1 }), oracleForTest()]);
  await Promise.all([db.exec(TABLE), oracle.run(TABLE)]);
  const sorts = ['s, i DESC', 's DESC, k, i', 's NULLS FIRST, k DESC, i', 'k, s DESC, i'].map(
    (order) => `SELECT s, i::VARCHAR FROM t ORDER BY ${order.replace(/\bi\b/, 't.i')} LIMIT 30`,
  );
  const extremes = ['SELECT min(s), max(s) FROM t', 'SELECT min(s), max(s) FROM t GROUP BY length(s), k ORDER BY 1, 2'];
  for (const sql of [...sorts, ...extremes]) expect(await arrays(db, sql), sql).toEqual(await askOracle(oracle, sql));
  const manyTies = 'SELECT i FROM t ORDER BY left(s, 20), i % 1000 LIMIT 30';
  expect(await counterOf(db, manyTies, 'rows dropped')).toBeGreaterThan(ROWS * 0.9);
});
