import { afterAll, describe, expect, test } from 'vitest';
import { open } from '../../../src/index.js';
import { arrays, sorted, workOf } from '../../support/database.js';
import { askOracle, openOracle } from '../../support/oracle.js';

const ROWS = 12_000;
const SETUP = `CREATE TABLE t AS SELECT i::INTEGER AS id, (i // 3)::INTEGER AS rising, nullif(i * 7919 % 3001, 5) AS scattered,
  (i % 4)::INTEGER AS few, CASE WHEN i % 97 > 0 THEN 'a long common prefix ' || (i * 31 % 1999) END AS label,
  (i * 13 % 2003 - 2) / 4 * (i % 2 * 2 - 1) AS real FROM range(${ROWS}) r(i)`;

const oracle = await openOracle();
await oracle.run(SETUP);

async function openWith(threads) {
  const db = await open({ threads, memoryLimit: 2 ** 28 });
  afterAll(() => db.close());
  await db.ready;
  await db.exec(`${SETUP}; SET morsel_rows = 500; SET chunk_rows = 100`);
  return db;
}
const serial = await openWith(1);
const parallel = await openWith(3);

async function check(db, sql) {
  const work = await workOf(db, sql);
  expect(work.result.map(String)).toEqual((await askOracle(oracle, sql)).map(String));
  return work;
}

const MEASURES = 'count(*), sum(id), max(label), count(DISTINCT few), avg(id)';

describe.each([
  ['one thread', serial],
  ['three threads', parallel],
])('on %s', (_, db) => {
  test.each([
    ['scattered', '1'],
    ['scattered', '1 DESC NULLS FIRST'],
    ['scattered + 1', '1 DESC'],
    ['rising', '1'],
    ['rising', '1 DESC'],
    ['label', '1 NULLS FIRST'],
    ['label', '1 DESC'],
    ['abs(real)', '1'],
    ['few, label', '1 DESC, 2'],
    ['scattered // 2, few', '1, sum(id) DESC'],
  ])('few groups are made for GROUP BY %s ORDER BY %s', async (keys, order) => {
    const { total } = await check(
      db,
      `SELECT ${keys}, ${MEASURES} FROM t GROUP BY ALL ORDER BY ${order} LIMIT 7 OFFSET 2`,
    );
    if (db === serial && keys !== 'rising') expect(total('AggregateSink', 'groups')).toBeLessThan(500);
  });

  test('a limit without an order gives whole groups', async () => {
    const sql = 'SELECT few, label, count(*), sum(id) + 1 FROM t GROUP BY ALL';
    const { result, total } = await workOf(db, `${sql} LIMIT 5`);
    expect(new Set(sorted(result)).size).toBe(5);
    expect(sorted(await askOracle(oracle, sql))).toEqual(expect.arrayContaining(sorted(result)));
    expect(total('AggregateSink', 'groups')).toBeLessThan(1500);
  });

  test('a limit on distinct rows takes the first that come', async () => {
    const { result, total } = await workOf(db, 'SELECT DISTINCT label FROM t LIMIT 150 OFFSET 10');
    expect(new Set(result.flat()).size).toBe(150);
    expect(total('AggregateSink', 'groups')).toBeLessThan(1000);
    expect(await arrays(db, 'SELECT DISTINCT id // 5000 FROM t LIMIT 4')).toHaveLength(3);
  });

  test.each([
    'SELECT scattered, count(*) FROM t GROUP BY 1 HAVING sum(few) > 5 AND min(id) > 2000 ORDER BY 1 LIMIT 5',
    'SELECT scattered, round(ln(count(*) - 2), 3) FROM t GROUP BY 1 ORDER BY 1 LIMIT 5',
    'SELECT scattered, round(ln(count(*) - 2), 3) AS x FROM t GROUP BY 1, few > 9 ORDER BY 1, x LIMIT 5',
    `SELECT id % 3000, sum(CASE WHEN id < 3000 THEN 9000000000000000000 WHEN id < 6000 THEN 8000000000000000000
      WHEN id < 9000 THEN -9000000000000000000 ELSE 1 END)::VARCHAR FROM t GROUP BY 1 ORDER BY 1 DESC LIMIT 3`,
  ])('a group that lacks rows has no effect on %s', async (sql) => {
    await check(db, sql);
  });
});

test.each(['', 'DESC'])(
  'the scan skips the blocks past the leading groups in ORDER BY rising %s',
  async (direction) => {
    const { total } = await check(serial, `SELECT rising, sum(id) FROM t GROUP BY 1 ORDER BY 1 ${direction} LIMIT 5`);
    expect(total('Scan t', 'rowsRead')).toBeLessThan(ROWS / 4);
  },
);

test('the limit may be a parameter', async () => {
  const sql = 'SELECT scattered::INTEGER, count(*)::INTEGER FROM t GROUP BY 1 ORDER BY 1 LIMIT';
  for (const limit of [0, 1, 2900, null])
    expect(await arrays(serial, `${sql} ?`, [limit])).toEqual(await askOracle(oracle, `${sql} ${limit}`));
});
