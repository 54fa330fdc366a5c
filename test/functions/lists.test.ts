import { expect, test } from 'vitest';
import { rowsOf } from '../support/answers.js';
import { arrays, openForTest, workOf } from '../support/database.js';
import { oracleAnswer, oracleForTest } from '../support/oracle.js';

const TABLE = `CREATE TABLE t AS SELECT i AS id, i * 7919 % 20011 AS k, i % 3 AS g, i * 31 % 5000 AS many,
  nullif('a text too long for a view ' || i % 900, 'a text too long for a view 7') AS s FROM range(20000) r(i)`;
const SMALL_MORSELS = 'SET morsel_rows = 512';

test('two drivers fill the lists, which still have the order of the table', async () => {
  const db = await openForTest({ threads: 2 }, `${TABLE}; ${SMALL_MORSELS}`);
  const sql = 'SELECT g, list(id) = range(g, 20000, 3) FROM t GROUP BY g ORDER BY g';
  const { result, drivers } = await workOf(db, sql);
  expect(result).toEqual([0, 1, 2].map((g) => [g, true]));
  expect(drivers('AggregateSink')).toHaveLength(2);
});

test.each([1, 2])('states survive partitions, merges and copied rows on %i threads', async (threads) => {
  const [db, oracle] = [await openForTest({ threads }, `${TABLE}; ${SMALL_MORSELS}`), await oracleForTest()];
  await oracle.run(TABLE);
  for (const sql of [
    'SELECT many, max(s, 2), arg_min(s, k, 3), histogram(s), list(k ORDER BY k) FROM t GROUP BY many',
    'SELECT many, list(s) FROM t GROUP BY many',
    'SELECT g, list(DISTINCT s ORDER BY s), max(DISTINCT k, 3), histogram(DISTINCT many) FROM t GROUP BY g',
    'SELECT a.g, list(DISTINCT b.s ORDER BY b.s) FROM t a LEFT JOIN t b ON b.id = a.k * 999 GROUP BY a.g',
  ])
    expect(await rowsOf(db, sql), sql).toEqual((await oracleAnswer(oracle, sql)).rows);
});

test('the greatest values take little memory, and a list that does not fit is an error', async () => {
  const db = await openForTest({ threads: 1, memoryLimit: 2 ** 23 });
  const rows = "FROM (SELECT i, 'a text too long for a view ' || i AS s FROM range(400000) r(i))";
  expect(await arrays(db, `SELECT arg_max(s, i, 2)[2][-6:], histogram(i % 2)[1] ${rows}`)).toEqual([
    ['399998', 200000],
  ]);
  await expect(arrays(db, `SELECT len(list(s)) ${rows}`)).rejects.toMatchObject({ code: 'OUT_OF_MEMORY' });
});

test('a long reduction reuses its room', async () => {
  const db = await openForTest({ threads: 1, memoryLimit: 2 ** 23 });
  const sql = "SELECT list_reduce(range(8000), lambda text, x: repeat('x', 2000) || text[-1] || x, '')[-5:]";
  expect(await arrays(db, sql)).toEqual([['87999']]);
});

test('counts, fractions, orders, bounds and vectors can be parameters', async () => {
  const db = await openForTest({}, 'CREATE TABLE v AS SELECT i, [i, 4]::FLOAT[2] AS e FROM range(4) r(i)');
  const sql = `SELECT max(i, ?), quantile_disc(i, ?), list_sort(list(i), ?), map_values(histogram(i, ?)),
    arg_min(i, array_distance(e, ?)) FROM v`;
  expect(await arrays(db, sql, [2, [0, 1], 'DESC', [0, 3], [2.1, 0]])).toEqual([
    [[3, 2], [0, 3], [3, 2, 1, 0], [1, 3], 2],
  ]);
});

test('an argument that a function reads many times is computed once', async () => {
  const db = await openForTest();
  const sql =
    'SELECT max(list_unique(list_select([random()], [1, 1, 1]))), max(list_unique(list_resize([0.5::DOUBLE][:0], 3, random()))) FROM range(50)';
  expect(await arrays(db, sql)).toEqual([[1, 1]]);
});

test.each([
  ["list_sort([1], 'up')", 'BINDER', 'must be ASC or DESC'],
  ["list_aggregate([1], 'summ')", 'BINDER', 'Did you mean "sum"'],
  ['list_reduce([1], lambda x: x)', 'BINDER', 'takes 2 to 3 parameters'],
  ['list_distance([1, 2], [1])', 'CONVERSION', 'have 2 and 1'],
  ['array_distance(array_value(1, 2), array_value(1))', 'BINDER', 'the same size'],
  ['list_resize([1], 1e9)', 'LIMIT', 'at most'],
  ["regexp_extract('a', '(a)', ['x', 'y'])", 'CONVERSION', 'a group for each of the 2 names'],
  ["strptime('a', [])", 'BINDER', 'one or more constant texts'],
  ['struct_update({a: 1}, b := 1, B := 2)', 'BINDER', 'two fields named'],
])('%s is refused', async (call, code, message) => {
  const db = await openForTest();
  await expect(arrays(db, `SELECT ${call}`)).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
});
