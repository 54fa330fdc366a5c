import { expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../support/database.js';

// Part p has the 10 lines p, p + 1000, ..., whose quantities are 0 to 9.
const SETUP = `
  CREATE TABLE part AS SELECT range AS id, range % 100 AS brand FROM range(1000);
  CREATE TABLE line AS SELECT range % 1000 AS part, range // 1000 AS quantity FROM range(10000)`;

async function planOf(db, sql) {
  return (await db.rows(`EXPLAIN ${sql}`))[0].plan;
}

test('the error for a second row names the subquery and its place', async () => {
  const db = await openForTest({}, SETUP);
  const sql = 'SELECT (SELECT 1),\n  (SELECT quantity\n   FROM line WHERE part = id) FROM part';
  await expect(db.rows(sql)).rejects.toThrow('(SELECT quantity FROM line WHERE part = id) (line 2, column 3)');
  const long = `SELECT (SELECT quantity /* \u001b[2J */ ${'+ 1 '.repeat(100)} FROM line)`;
  await expect(db.rows(long)).rejects.toThrow(/\(SELECT quantity \/\* \uFFFD\[2J \*\/[ +1]{20,40}\.\.\.\) \(line 1/);
});

test('a value is computed only from the rows that an outer row asks for', async () => {
  const db = await openForTest({}, `CREATE TABLE t (id INT, text VARCHAR); INSERT INTO t VALUES (1, '7'), (2, 'x')`);
  for (const value of ['text::INT', 'sum(text::INT)']) {
    const sql = `SELECT (SELECT ${value} FROM t WHERE id = range) FROM range(2) ORDER BY range`;
    expect(await arrays(db, sql)).toEqual([[null], [7]]);
  }
});

test.each([
  'SELECT sum(x) FROM (SELECT (SELECT max(quantity) FROM line WHERE part = id) AS x FROM part WHERE brand = 7)',
  'SELECT sum(x) FROM (SELECT brand, (SELECT max(quantity) FROM line WHERE part = id) AS x FROM part) WHERE brand = 7',
  'SELECT 9 * count(*) FROM part WHERE 9 = (SELECT max(quantity) FROM line WHERE part = id) AND brand = 7',
])('only the groups of the filtered outer rows are aggregated: %s', async (sql) => {
  const db = await openForTest({}, SETUP);
  const { result, total } = await workOf(db, sql);
  expect(result).toEqual([[90]]);
  expect(total('AggregateSink max', 'rows')).toBe(100);
});

test('outer rows that agree are answered once', async () => {
  const db = await openForTest({}, SETUP);
  const { result, total } = await workOf(
    db,
    'SELECT sum((SELECT max(quantity) FROM line WHERE part = brand)) FROM part',
  );
  expect(result).toEqual([[9000]]);
  expect(total('AggregateSink max', 'rows')).toBe(1000);
});

test.each([
  ['semi', 'EXISTS (SELECT 1 FROM line WHERE part = id AND quantity > brand)'],
  ['semi', 'brand IN (SELECT quantity FROM line WHERE part = id)'],
  ['anti', 'brand NOT IN (SELECT quantity FROM line WHERE part = id)'],
  ['anti', 'brand > ALL (SELECT quantity FROM line WHERE part = id)'],
  ['mark', 'brand = 1 OR EXISTS (SELECT DISTINCT quantity FROM line WHERE part = id LIMIT 1)'],
  ['single', 'brand = (SELECT quantity + id FROM line WHERE part = id AND quantity = 1)'],
])('a plain %s join answers %s', async (type, condition) => {
  const db = await openForTest({}, SETUP);
  const plan = await planOf(db, `SELECT id FROM part WHERE ${condition}`);
  expect(plan.match(/Join \w+/g)).toEqual([`Join ${type}`]);
  expect(plan).not.toContain('Aggregate');
});

test('ALL compares each row with an extreme, and not with the whole list', async () => {
  const db = await openForTest({}, SETUP);
  const { result, total } = await workOf(db, 'SELECT count(*) FROM part WHERE brand > ALL (SELECT quantity FROM line)');
  expect(result).toEqual([[900]]);
  expect(total('AggregateSink max', 'rows')).toBe(10_000);
});

test('subqueries with the same text differ by their parameters', async () => {
  const db = await openForTest({}, SETUP);
  const last = '(SELECT quantity FROM line WHERE part = id ORDER BY 1 DESC LIMIT 1 OFFSET ?)';
  const sql = `SELECT ${last}, ${last} FROM part WHERE id = 5`;
  expect(await arrays(db, sql, [0, 3])).toEqual([[9, 6]]);
  await expect(db.rows(sql, [0, -1])).rejects.toThrow('OFFSET cannot be negative');
});

test('a subquery in the ON of a left join may use both sides', async () => {
  const db = await openForTest({}, SETUP);
  const on = 'EXISTS (SELECT 1 FROM line WHERE part = id AND quantity = id + range)';
  const from = (type) => `FROM part ${type} JOIN range(2) ON ${on} WHERE id BETWEEN 8 AND 10`;
  expect(await arrays(db, `SELECT id, range ${from('LEFT')} ORDER BY 1, 2`)).toEqual([
    [8, 0],
    [8, 1],
    [9, 0],
    [10, null],
  ]);
  expect(await arrays(db, `SELECT id ${from('ANTI')}`)).toEqual([[10]]);
  expect(await arrays(db, `SELECT id ${from('FULL')} ORDER BY 1`)).toEqual([[8], [8], [9], [10]]);
});

test('an outer join inside a subquery may use the outer row in its ON', async () => {
  const db = await openForTest({}, SETUP);
  const count = (type) => `(SELECT count(*) FROM range(3) a ${type} JOIN range(2) b ON a.range = b.range + id)`;
  const sql = `SELECT ${count('LEFT')}, ${count('FULL')} FROM part WHERE id < 4 ORDER BY id`;
  expect(await arrays(db, sql)).toEqual([
    [3, 3],
    [3, 3],
    [3, 4],
    [3, 5],
  ]);
});

test('DO UPDATE may hold subqueries, on the old row and on the new', async () => {
  const db = await openForTest(
    {},
    `${SETUP}; CREATE TABLE t (k INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 2), (2, 2)`,
  );
  await db.exec(`INSERT INTO t VALUES (1, 6), (2, 60), (3, 6) ON CONFLICT
    DO UPDATE SET n = (SELECT count(*) FROM line WHERE part = k AND quantity BETWEEN t.n AND excluded.n)
    WHERE excluded.n IN (SELECT quantity FROM line)`);
  expect(await arrays(db, 'FROM t ORDER BY k')).toEqual([
    [1, 5],
    [2, 2],
    [3, 6],
  ]);
});

test('RETURNING may hold a subquery, which sees the table as it was', async () => {
  const db = await openForTest({}, SETUP);
  const sql = 'DELETE FROM part p WHERE id = 107 RETURNING id, (SELECT count(*) FROM part WHERE brand = p.brand)';
  expect(await arrays(db, sql)).toEqual([[107, 10]]);
  expect(await arrays(db, 'SELECT count(*) FROM part')).toEqual([[999]]);
});

test.each([
  [
    'side by side',
    (count) =>
      Array.from({ length: count }, (_, n) => `(SELECT count(*) FROM range(${n + 1}) WHERE range = id)`).join(' + '),
  ],
  [
    'one inside another',
    (count) => `${'(SELECT count(*) + '.repeat(count)}id${' FROM range(3) WHERE range = id)'.repeat(count)}`,
  ],
])('a plan grows in step with its subqueries, %s', async (_, sum) => {
  const db = await openForTest({}, SETUP);
  const sql = (count) => `SELECT ${sum(count)} FROM part WHERE id = 0`;
  const size = async (count) => (await planOf(db, sql(count))).split('\n').length;
  expect(await size(30)).toBeLessThan(2.2 * (await size(15)));
  expect(await arrays(db, sql(30))).toEqual([[30]]);
});
