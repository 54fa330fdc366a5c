import { expect, test } from 'vitest';
import { openForTest } from '../support/database.js';

test('a kept plan follows a macro that is made, replaced or dropped', async () => {
  const db = await openForTest();
  const statement = await db.prepare('SELECT abs(-1) AS v');
  const seen: unknown[] = [await statement.rows()];
  for (const sql of ['CREATE MACRO abs(x) AS 2', 'CREATE OR REPLACE MACRO abs(x) AS 3', 'DROP MACRO abs']) {
    await db.exec(sql);
    seen.push(await statement.rows());
  }
  expect(seen).toEqual([1, 2, 3, 1].map((v) => [{ v }]));
});

test('each use of an argument is evaluated, and an alias of the call is not', async () => {
  const db = await openForTest({}, 'CREATE MACRO gap(x) AS x - x');
  const rows = await db.rows('SELECT gap(random()) AS g, g AS again FROM range(50)');
  expect(rows.every(({ g, again }) => g !== 0 && g === again)).toBe(true);
});

test.each([
  ['calls itself', 'CREATE MACRO m(x) AS m(x) + 1', 'SELECT m(1)'],
  ['reads itself', 'CREATE MACRO m(x) AS TABLE FROM m(x + 1)', 'FROM m(1)'],
  ['calls itself in a subquery', 'CREATE MACRO m(x) AS (SELECT m(x))', 'SELECT m(1)'],
  ['deepens its argument', `CREATE MACRO m(x) AS m(x${' + 1'.repeat(900)})`, 'SELECT m(1)'],
  ['doubles its argument', 'CREATE MACRO m(x) AS x + x', `SELECT ${'m('.repeat(40)}1${')'.repeat(40)}`],
])('a macro that %s meets a limit', async (_, definition, sql) => {
  const db = await openForTest({}, definition);
  await expect(db.rows(sql)).rejects.toMatchObject({ code: 'LIMIT' });
});

test('an error in a body points at the call', async () => {
  const db = await openForTest({}, 'CREATE MACRO     shout(x) AS\n\n upper(x)');
  await expect(db.rows('SELECT 1, shout(2)')).rejects.toMatchObject({ code: 'BINDER', line: 1, column: 11 });
});

test("a prepared statement's parameters are its own, and EXECUTE takes the call's", async () => {
  const db = await openForTest();
  expect(await db.rows('SELECT ?; PREPARE p AS SELECT ? - ? AS v; EXECUTE p(?, 1)', [0, 5])).toEqual([{ v: 4 }]);
  expect(await db.rows('EXPLAIN EXECUTE p(1, 2)')).toEqual([{ plan: expect.stringContaining('Result') }]);
});

test("a file's path and options can be a macro's arguments, or a variable", async () => {
  const db = await openForTest(
    {},
    "CREATE MACRO load(name, mark) AS TABLE FROM read_csv(name || '.csv', delim = mark)",
  );
  db.register('a.csv', new TextEncoder().encode('x;y\n1;2\n'));
  db.register('b.csv', new TextEncoder().encode('x|y\n3|4\n'));
  expect(await db.rows("SELECT a.y, b.x FROM load('a', ';') a, load('b', '|') b")).toEqual([{ y: 2, x: 3 }]);
  const statement = await db.prepare("SELECT x FROM load(?, ';')");
  expect(await statement.rows(['a'])).toEqual([{ x: 1 }]);
  expect(await db.rows("SET VARIABLE p = ['b.csv']; SELECT y FROM read_csv(getvariable('p'))")).toEqual([{ y: 4 }]);
});

test('a prepared statement sees the latest value of a variable, and of a name that is a parameter', async () => {
  const db = await openForTest({}, 'SET VARIABLE a = 1; SET VARIABLE b = 2');
  const statement = await db.prepare('SELECT getvariable(?) + 1 AS v');
  const seen = [await statement.rows(['a']), await statement.rows(['b'])];
  await db.exec('SET VARIABLE b = 3');
  expect([...seen, await statement.rows(['b'])].flat()).toEqual([{ v: 2 }, { v: 3 }, { v: 4 }]);
});
