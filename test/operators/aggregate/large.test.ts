import { afterAll, describe, expect, test } from 'vitest';
import { open } from '../../../src/index.js';
import { rowsOf } from '../../support/answers.js';
import { arrays, openForTest, workOf } from '../../support/database.js';
import { openOracle, oracleAnswer } from '../../support/oracle.js';

// `label` is stored as a dictionary. `rising` makes groups that come in key order, and `spread` ones that are hashed.
const SETUP = `CREATE TABLE t AS SELECT i AS id, i // 7 AS rising, xor(i * 7919 % 409 * 1000003, 5461) AS spread, i % 3 AS few,
  nullif(i * 104729 % 61, 5) / 4 AS x, nullif(i * i % 101, 1) AS y,
  CASE WHEN i % 11 > 0 THEN 'a rather long label ' || i * i % 13 END AS label,
  CASE WHEN i % 5 > 0 THEN substring('text of a length that varies from row to row', 1, i * 31 % 43) || i END AS text
  FROM range(4000) r(i);`;

const oracle = await openOracle();
await oracle.run(`${SETUP}`);

async function openWith(threads, settings) {
  const db = await open({ threads, memoryLimit: 2 ** 28 });
  afterAll(() => db.close());
  await db.ready;
  await db.exec(SETUP + settings);
  return db;
}
const serial = await openWith(1, '');
const parallel = await openWith(3, 'SET morsel_rows = 100; SET chunk_rows = 32');

const round = (call) => `round(${call} + 1e-7, 4)`;
const MERGED = `${['var_samp(x)', 'stddev_pop(y)', 'skewness(x * y)', 'covar_pop(x, y)', 'regr_sxx(x, y)', 'regr_avgy(x, y)'].map(round)},
  bit_xor(y), bit_and(id * 8 + 6), bit_or(y), product(CASE WHEN id % 501 = 0 THEN -2 ELSE 1 END), bool_and(x < 15),
  median(x), quantile_cont(x, 0.25), quantile_disc(text, 0.9), median(label), median(7), count(*) FILTER (WHERE y > 50),
  avg(CAST(y || ' days' AS INTERVAL))`;
const PICKED = `first(text), last(text), last(x), any_value(text), any_value(label), arg_min(text, label),
  arg_max(id, x), arg_max(label, text), arg_min(id, 1), last(label) FILTER (WHERE x > 7), first(y ORDER BY id DESC)`;
const BY_VALUE = `median(DISTINCT y), ${round('covar_pop(DISTINCT y, few)')}, count(DISTINCT label) FILTER (WHERE x > 3)`;
const SERIAL = `string_agg(text), string_agg(label, '') FILTER (WHERE x > 3), last(id)`;
const SORTED = `string_agg(id ORDER BY label, id DESC), first(id ORDER BY y, x DESC, id), sum(y),
  string_agg(DISTINCT label ORDER BY label DESC)`;

describe.each([
  ['one thread', serial],
  ['three threads', parallel],
])('on %s', (_, db) => {
  describe.each(['rising', 'spread', 'few', undefined])('by %s', (key) => {
    test.each(Object.entries({ MERGED, PICKED, BY_VALUE, SERIAL, SORTED }))('%s', async (_, calls) => {
      const sql = key ? `SELECT ${key}, ${calls} FROM t GROUP BY 1` : `SELECT ${calls} FROM t`;
      expect(await rowsOf(db, sql)).toEqual((await oracleAnswer(oracle, sql)).rows);
    });
  });

  test('of values that tie, the first is the mode, and DISTINCT keeps the order of first sight', async () => {
    const expected = `SELECT spread, first(label ORDER BY n DESC, id), string_agg(label ORDER BY id)
      FROM (SELECT spread, label, count(*) AS n, min(id) AS id FROM t WHERE label NOT NULL GROUP BY ALL) GROUP BY 1`;
    expect(await rowsOf(db, 'SELECT spread, mode(label), string_agg(DISTINCT label) FROM t GROUP BY 1')).toEqual(
      (await oracleAnswer(oracle, expected)).rows,
    );
  });

  test('rows that tie in ORDER BY keep the order of the source, beside other orders too', async () => {
    const sql = (tie) => `SELECT few, string_agg(id ORDER BY x${tie}), last(id ORDER BY y${tie}),
      first(id ORDER BY label DESC${tie}), string_agg(id) FROM t GROUP BY 1`;
    expect(await rowsOf(db, sql(''))).toEqual(
      (await oracleAnswer(oracle, sql(', id').replace('(id)', '(id ORDER BY id)'))).rows,
    );
  });
});

test('first, last and arg_min run on every thread without a sort', async () => {
  const { drivers } = await workOf(parallel, `SELECT few, ${PICKED} FROM t GROUP BY 1`);
  expect(drivers('AggregateSink')).toHaveLength(3);
  expect(drivers('Sort')).toEqual([]);
});

test.each(["morsel_queue = 'individual'", "shared_scan = 'on'"])(
  'the order of tablets holds with %s',
  async (setting) => {
    const db = await openForTest(
      { threads: 2 },
      `CREATE TABLE p (id INTEGER PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 4; INSERT INTO p FROM range(4000);
     SET morsel_rows = 50; SET chunk_rows = 16; SET ${setting}`,
    );
    const ids = (await arrays(db, 'FROM p')).flat();
    const expected = Array.from({ length: 100 }, (_, key) => ids.filter((id) => id % 100 === key));
    expect(await arrays(db, 'SELECT first(id), last(id) FROM p GROUP BY id % 100 ORDER BY id % 100')).toEqual(
      expected.map((group) => [group[0], group.at(-1)]),
    );
    expect(await arrays(db, 'SELECT string_agg(id) FROM p')).toEqual([[ids.join()]]);
  },
);

test('fractions and separators may be parameters, which are checked in each run', async () => {
  const statement = await serial.prepare('SELECT quantile_cont(i, $1), string_agg(i, $2) FROM range(5) r(i)');
  const run = (...parameters) => statement.rows(parameters, { rowMode: 'array' });
  expect(await run(0.125, '-')).toEqual([[0.5, '0-1-2-3-4']]);
  expect(await run(0.75, '')).toEqual([[3, '01234']]);
  await expect(run(1.5, '')).rejects.toMatchObject({ code: 'BINDER', message: expect.stringMatching(/-1 to 1.*1\.5/) });
  await expect(run(Number.NaN, '')).rejects.toMatchObject({ code: 'BINDER' });
  statement.close();
});

test('an argument is not computed for the rows that FILTER leaves out', async () => {
  const sql = `SELECT sum(s::INTEGER) FILTER (WHERE s <> 'x') FROM (VALUES ('1'), ('x'), ('2')) v(s)`;
  expect(await arrays(serial, sql)).toEqual([[3]]);
});

test('approx_count_distinct is exact for few values, close for many, and the same on any threads', async () => {
  const sql = `SELECT i < 8192 AS is_few, approx_count_distinct(i % 108192), approx_count_distinct('user ' || i % 108192)
    FROM range(150000) r(i) GROUP BY 1 ORDER BY 1`;
  const [many, few] = await arrays(serial, sql);
  expect(few).toEqual([true, 8192, 8192]);
  for (const estimate of many.slice(1)) expect(Math.abs(estimate / 108192 - 1)).toBeLessThan(3 * 0.016);
  expect(await arrays(parallel, sql)).toEqual([many, few]);
});

test('approx_count_distinct needs little memory', async () => {
  const db = await openForTest({ memoryLimit: 2 ** 23 });
  const counting = (call) => arrays(db, `SELECT ${call} FROM range(1000000) r(i)`);
  expect(Math.abs((await counting('approx_count_distinct(i)'))[0][0] / 1e6 - 1)).toBeLessThan(3 * 0.016);
  await expect(counting('count(DISTINCT i)')).rejects.toMatchObject({ code: 'OUT_OF_MEMORY' });
});

test('one group of many values, and many groups of few', async () => {
  const db = await openForTest({ threads: 2 });
  const values = '(SELECT i * 7919 % 600000 AS v FROM range(600000) r(i))';
  expect(
    await arrays(db, `SELECT median(v), quantile_disc(v, 0.9), length(string_agg(v % 10)) FROM ${values}`),
  ).toEqual([[299999.5, 539999, 1199999]]);
  const groups = `SELECT v // 3 AS k, median(v) AS m, var_samp(v) AS s, arg_max(v % 3, v) AS a FROM ${values} GROUP BY k`;
  expect(await arrays(db, `SELECT count_if(m = 3 * k + 1 AND abs(s - 1) < 1e-9 AND a = 2) FROM (${groups})`)).toEqual([
    [200000],
  ]);
});
