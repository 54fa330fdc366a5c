import { describe, expect, test } from 'vitest';
import { openForTest, sorted, workOf } from '../../support/database.js';
import { askOracle, openOracle } from '../../support/oracle.js';

const SETUP = `CREATE TABLE t AS SELECT i AS id, i // 4 AS rising, nullif(i * 7919 % 5003, 17) * 1000000007 AS scattered,
  1 + i * 31 % 4001 / 2 AS half, CASE WHEN i % 10 > 0 THEN 0 ELSE i * 7919 % 20011 END AS skewed, nullif(i % 7, 3) AS few,
  'a rather long label ' || i * 7 % 3001 AS label FROM range(20000) r(i)`;
const SMALL = 'SET morsel_rows = 400; SET chunk_rows = 50';

const oracle = await openOracle();
await oracle.run(SETUP);

async function check(threads, sql) {
  const db = await openForTest({ threads }, `${SETUP}; ${SMALL}`);
  const { used } = db.memory();
  const work = await workOf(db, sql);
  expect(sorted(work.result)).toEqual(sorted(await askOracle(oracle, sql)));
  expect(db.memory().used).toBe(used);
  return work;
}

describe.each([1, 2, 4])('on %i threads', (threads) => {
  test.each([
    'SELECT scattered, count(*), sum(id), max(label) FROM t GROUP BY ALL',
    'SELECT label, half, count(DISTINCT few), median(id) FROM t GROUP BY ALL',
    'SELECT skewed, count(*) FROM t GROUP BY ALL',
    'SELECT scattered, min(id) FROM t WHERE few < 5 GROUP BY ALL',
  ])('no two sinks have the same group in %s', async (sql) => {
    const { result, drivers, total } = await check(threads, sql);
    expect([drivers('Shuffle').length, total('AggregateSink', 'groups')]).toEqual([threads, result.length]);
  });

  test.each([
    'SELECT few, count(DISTINCT scattered), sum(DISTINCT scattered), max(DISTINCT scattered), sum(id) FROM t GROUP BY few',
    'SELECT label, count(DISTINCT half), median(DISTINCT half) FROM t GROUP BY label',
    'SELECT count(DISTINCT scattered), count(*) FROM t',
    'SELECT count(DISTINCT scattered) FROM t',
  ])('each sink has its share of the values in %s', async (sql) => {
    expect((await check(threads, sql)).drivers('Shuffle')).toHaveLength(threads);
  });
});

test.each([
  'SELECT few, count(*) FROM t GROUP BY few',
  'SELECT rising, count(*) FROM t GROUP BY rising',
  'SELECT label, count(*) FROM t GROUP BY label',
  'SELECT scattered, count(*) FROM t WHERE id < 1000 GROUP BY scattered',
  'SELECT scattered, first(label ORDER BY id) FROM t GROUP BY scattered',
  'SELECT few, count(DISTINCT scattered), count(DISTINCT half) FROM t GROUP BY few',
])('nothing is shuffled for %s', async (sql) => {
  expect((await check(2, sql)).drivers('Shuffle')).toEqual([]);
});

test('an error in one driver ends those that wait for its rows', async () => {
  const db = await openForTest({ threads: 4 }, `${SETUP}; ${SMALL}`);
  const { used } = db.memory();
  const sql = "SELECT scattered, sum(CAST(if(id = 19000, 'x', '1') AS INTEGER)) FROM t GROUP BY ALL";
  await expect(db.rows(sql)).rejects.toMatchObject({ code: 'CONVERSION' });
  expect(db.memory().used).toBe(used);
});
