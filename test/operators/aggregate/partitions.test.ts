import { describe, expect, test } from 'vitest';
import { arrays, openForTest, sorted, workOf } from '../../support/database.js';
import { askOracle, openOracle } from '../../support/oracle.js';

const SETUP = `CREATE TABLE t AS SELECT i AS id, i // 4 AS rising, xor(nullif(i * 7919 % 5003, 17) * 1000000007, 5461) AS scattered,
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

describe.each([1, 3])('on %i threads', (threads) => {
  test.each([
    'SELECT scattered, count(*), sum(id), max(label), count(few) FROM t GROUP BY ALL',
    'SELECT label, half, count(DISTINCT few), median(id) FROM t GROUP BY ALL',
    "SELECT nullif(label || few, label || '1') AS computed, min(label || id) FROM t GROUP BY ALL",
    'SELECT if(id < 9000, scattered, 0) AS skewed_late, sum(id) FROM t GROUP BY ALL',
    'SELECT few, count(DISTINCT scattered), sum(DISTINCT scattered), sum(id), avg(half), count(few) FROM t GROUP BY few',
    'SELECT count(DISTINCT scattered), count(*), min(label) FROM t',
    'SELECT few + 1, count(DISTINCT scattered), sum(DISTINCT half), count(*), max(label) FROM t GROUP BY ALL',
    // These have too few groups to be partitioned for their own sake, which are found by an array or come in order.
    'SELECT id % 601, count(DISTINCT scattered), count(DISTINCT label), list_sort(list(DISTINCT few))::VARCHAR, sum(id) FROM t GROUP BY ALL',
    'SELECT id // 5, approx_count_distinct(few) <= 5, count(DISTINCT label) FROM t GROUP BY ALL',
  ])('most rows are partitioned in %s', async (sql) => {
    expect((await check(threads, sql)).total('AggregateSink', 'rowsPartitioned')).toBeGreaterThan(10000);
  });
});

test.each([
  'SELECT few, count(*) FROM t GROUP BY few',
  'SELECT rising, count(*) FROM t GROUP BY rising',
  'SELECT scattered, mode(rising // 10000) FROM t GROUP BY scattered',
  'SELECT few, count(DISTINCT scattered), median(id) FROM t GROUP BY few',
])('no row is partitioned for %s', async (sql) => {
  expect((await check(2, sql)).total('AggregateSink', 'rowsPartitioned')).toBe(0);
});

test("a lone sink keeps the order of each group's rows through the partitions", async () => {
  const sql = 'SELECT scattered, first(id), last(label), string_agg(id) FROM t GROUP BY ALL';
  expect((await check(1, sql)).total('AggregateSink', 'rowsPartitioned')).toBeGreaterThan(10000);
});

test('the sum of a part may be too large for a BIGINT', async () => {
  await check(1, 'SELECT count(DISTINCT id // 2), sum(if(id % 4 < 2, 1, -1) * 9000000000000000000) FROM t');
});

test('memory follows the groups, however many rows are partitioned', async () => {
  const db = await openForTest({ memoryLimit: 2 ** 23 }, 'SET morsel_rows = 4096');
  const groups = 'SELECT sum(i) AS total FROM range(1000000) r(i) GROUP BY xor(i * 7919 % 20011 * 1000000007, 5461)';
  expect(await arrays(db, `SELECT count(*), sum(total) FROM (${groups})`)).toEqual([[20011, 499999500000]]);
});

test('an error in one driver ends the others, and frees the partitions', async () => {
  const db = await openForTest({ threads: 4 }, `${SETUP}; ${SMALL}`);
  const { used } = db.memory();
  const sql = "SELECT scattered, sum(CAST(if(id = 19000, 'x', '1') AS INTEGER)) FROM t GROUP BY ALL";
  await expect(db.rows(sql)).rejects.toMatchObject({ code: 'CONVERSION' });
  expect(db.memory().used).toBe(used);
});
