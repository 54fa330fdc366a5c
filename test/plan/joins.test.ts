import { expect, test } from 'vitest';
import { statisticsOf } from '../../src/storage/statistics.js';
import { sequence } from '../pipeline/support.js';
import { arrays, engineOf, openForTest, workOf } from '../support/database.js';

async function planOf(db, sql) {
  return (await arrays(db, `EXPLAIN ${sql}`))[0][0];
}

test('one prepared join goes by index for 100 outer rows, and by hash for a million', async () => {
  const db = await openForTest(
    {},
    `CREATE TABLE items (id BIGINT PRIMARY KEY, price BIGINT); INSERT INTO items SELECT range, 2 FROM range(200000);
    CREATE TABLE sales AS SELECT range AS n, range * 7919 % 200000 AS item FROM range(1000000)`,
  );
  const statement = await db.prepare('SELECT sum(price) AS total FROM sales JOIN items ON id = item WHERE n < ?');
  for (const [count, method] of [
    [100, 'IndexNestedLoopJoin'],
    [1_000_000, 'HashJoin'],
    [100, 'IndexNestedLoopJoin'],
  ]) {
    const { result, total } = await workOf(db, () => statement.rows([count]));
    expect([result, total(method, 'rows')]).toEqual([[{ total: 2 * count }], count]);
  }
});

test('storage counts distinct values across rowsets, and knows their range', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (few INTEGER, many BIGINT, real DOUBLE, word VARCHAR)');
  for (const first of [0, 50_000]) {
    await db.exec(`INSERT INTO t SELECT range % 20 * 50 - 5, range % 30000 * 977, range % 3000 / 7, 'w' || range % 500
      FROM range(${first}, ${first + 50_000})`);
  }
  const { heap, head } = engineOf(db);
  const statistics = sequence(4).map((column) => statisticsOf(heap, head.findTable('t'), column));
  for (const [column, count] of [20, 30_000, 3000, 500].entries()) {
    // Three standard errors of a sketch with 256 registers.
    expect(Math.abs(statistics[column].distinctCount / count - 1)).toBeLessThan(0.2);
  }
  expect(statistics[0].range).toEqual({ low: -5, high: 945 });
});

test.each([
  ['n < 25000', 25_000],
  ['n BETWEEN 1000 AND 1999', 1000],
  ['kind = 3', 10_000],
  ["note LIKE '%7'", 10_000],
  ['kind = 3 AND n % 10 = 3', 10_000],
])('EXPLAIN estimates %s to within half', async (filter, count) => {
  const db = await openForTest(
    {},
    "CREATE TABLE t AS SELECT range AS n, range % 10 AS kind, 'note ' || range AS note FROM range(100000)",
  );
  const [, estimate] = /Scan t.*estimated rows (\d+)/.exec(await planOf(db, `SELECT n FROM t WHERE ${filter}`));
  expect(Math.abs(estimate / count - 1)).toBeLessThan(0.5);
});

test.each([5, 40])('a chain of %i tables starts from its filter, in any order of FROM', async (count) => {
  const names = sequence(count).map((table) => `t${table}`);
  const db = await openForTest(
    {},
    names
      .map((name) => `CREATE TABLE ${name} AS SELECT range AS id, (range + 1) % 300 AS next FROM range(300)`)
      .join(';'),
  );
  const links = names.slice(1).map((name, before) => `${name}.id = t${before}.next`);
  const queries = [1, 3, count - 1].map((stride) => {
    const from = names.map((_, position) => names[(position * stride) % count]);
    return `SELECT ${names.at(-1)}.id FROM ${from} WHERE t2.id = 10 AND ${links.join(' AND ')}`;
  });
  expect(new Set(await Promise.all(queries.map((sql) => planOf(db, sql)))).size).toBe(1);
  const { result, drivers } = await workOf(db, queries[1]);
  expect(result).toEqual([[count + 7]]);
  expect(drivers('HashJoin').map(({ rows }) => rows)).toEqual(links.map(() => 1));
});

test('a query may have hundreds of EXISTS', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT range AS n FROM range(400)');
  const tests = sequence(300).map((step) => `EXISTS (SELECT 1 FROM t u WHERE u.n = t.n + ${step})`);
  expect(await arrays(db, `SELECT count(*) FROM t WHERE ${tests.join(' AND ')}`)).toEqual([[101]]);
});

test('an OR over two tables is not counted again after the filters that it implies', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT range AS n, range % 20 AS k FROM range(2000)');
  const plan = await planOf(db, 'FROM t a JOIN t b ON (a.k = 1 AND b.k = 2) OR (a.k = 2 AND b.k = 1)');
  const estimate = Number(/Join inner.*estimated rows (\d+)/.exec(plan)[1]);
  expect(Math.abs(Math.log2(estimate / (2 * 100 * 100)))).toBeLessThan(1);
});

test.each([
  'FROM facts JOIN keys USING (k) WHERE keys.k < 100',
  'FROM facts JOIN keys USING (k) WHERE keys.k IN (1, 2, 3)',
  'FROM facts a JOIN facts b USING (k) WHERE k = 3',
  'FROM facts WHERE k BETWEEN 100 AND 199 AND k IN (SELECT k FROM keys)',
  'WITH w AS (FROM facts) FROM w a JOIN w b USING (k) WHERE k IN (3, 4)',
])('a condition that reaches both sides is counted once: %s', async (sql) => {
  const db = await openForTest(
    {},
    `CREATE TABLE keys AS SELECT range AS k FROM range(1000);
    CREATE TABLE facts AS SELECT range * 7919 % 1000 AS k, range AS n FROM range(20000)`,
  );
  const estimate = Number(/Join.*estimated rows (\d+)/.exec(await planOf(db, sql))[1]);
  expect(Math.abs(Math.log2(estimate / (await arrays(db, sql)).length))).toBeLessThan(1);
});

test('a grouping by the columns of one table has no more groups than that has rows', async () => {
  const db = await openForTest(
    {},
    `CREATE TABLE keys AS SELECT range AS k, range % 97 AS x, range % 89 AS y FROM range(100);
    CREATE TABLE facts AS SELECT range % 100 AS k FROM range(20000); SET pre_aggregate = false`,
  );
  const plan = await planOf(db, 'FROM (SELECT x, y, count(*) FROM facts JOIN keys USING (k) GROUP BY ALL), range(2)');
  expect(plan).toMatch(/BlockNestedLoopJoin inner, estimated rows 200\n/);
});

test('a small table filters the scan of a large one, even where the joins before it seem to leave few rows', async () => {
  const db = await openForTest(
    {},
    `CREATE TABLE tags AS SELECT range AS tag, 'tag ' || range AS name FROM range(50000);
    CREATE TABLE kinds (kind BIGINT PRIMARY KEY, label BIGINT); INSERT INTO kinds SELECT range, range FROM range(100);
    CREATE TABLE facts AS SELECT CASE WHEN range % 2 = 1 THEN range % 50000 ELSE 0 END AS tag, range // 2 % 100 AS kind
    FROM range(4000000)`,
  );
  const sql =
    "SELECT count(*) FROM facts JOIN tags USING (tag) JOIN kinds USING (kind) WHERE name = 'tag 0' AND label = 7";
  const { result, total } = await workOf(db, sql);
  expect([result, total('Scan facts', 'rows')]).toEqual([[[20000]], 20000]);
});
