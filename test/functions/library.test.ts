import { readdirSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { arrays, openForTest, workOf } from '../support/database.js';

/** With modules of its own, among which the library of functions is not loaded yet. */
async function openAfresh(options = {}) {
  vi.resetModules();
  const support = await import('../support/database.js');
  const loader = await import('../../src/functions/built-ins.js');
  const db = await support.openForTest(options, "CREATE TABLE t AS SELECT 'n' || i AS s FROM range(100000) r(i)");
  expect(loader.isLibraryLoaded()).toBe(false);
  return db;
}

const SEVENS = "SELECT count(*) FROM t WHERE s ~ '^n7+$'";

test('a view loads the library', async () => {
  const db = await openAfresh();
  await db.exec(`CREATE VIEW v AS ${SEVENS}`);
  expect(await arrays(db, 'SELECT * FROM v')).toEqual([[5]]);
});

test('a prepared statement loads it', async () => {
  const statement = await (await openAfresh()).prepare("SELECT regexp_extract('a12', ?) AS found");
  expect(await statement.rows(['\\d+'])).toEqual([{ found: '12' }]);
  expect(await statement.rows(['\\D'])).toEqual([{ found: 'a' }]);
});

test('a default loads it', async () => {
  const db = await openAfresh();
  await db.exec("CREATE TABLE d (k INTEGER, s VARCHAR DEFAULT regexp_replace('a1', '\\d', 'b'))");
  await db.insert('d', [{ k: 1 }]);
  expect(await arrays(db, 'SELECT s FROM d')).toEqual([['ab']]);
});

test.each([
  ['a cast', "SELECT '[1, 2]'::JSON::INTEGER[]", [], [[[1, 2]]]],
  ['a parameter', 'SELECT ?[1]::VARCHAR', [[1, 'b']], [['"b"']]],
  [
    'a column',
    'CREATE TABLE j (v JSON[] DEFAULT [7]); INSERT INTO j DEFAULT VALUES; SELECT v::VARCHAR FROM j',
    [],
    [['[7]']],
  ],
])('the type JSON loads it, in %s', async (_, sql, parameters, rows) => {
  expect(await arrays(await openAfresh(), sql, parameters)).toEqual(rows);
});

test('describing the catalog does without it, and what the planner writes calls for loads it', async () => {
  const db = await openAfresh();
  expect(await arrays(db, 'SELECT column_name FROM (DESCRIBE t)')).toEqual([['s']]);
  expect(await arrays(db, 'SELECT table_name FROM information_schema.tables')).toEqual([['t']]);
  expect((await import('../../src/functions/built-ins.js')).isLibraryLoaded()).toBe(false);
  expect(await arrays(db, 'SELECT count FROM (SUMMARIZE t)')).toEqual([[100000]]);
});

test('a worker loads it', async () => {
  const db = await openAfresh({ threads: 2 });
  await db.exec("SET morsel_rows = 2048; SET morsel_queue = 'individual'; SET shared_scan = 'off'");
  const { result, drivers } = await workOf(db, "SELECT count_if(s ~ '^n7+$') FROM t");
  expect(result).toEqual([[5]]);
  expect(drivers('Scan ').map(({ chunks }) => chunks > 0)).toEqual([true, true]);
});

test('it is a file of its own, which nothing imports at the start', () => {
  const files = readdirSync('dist').filter((name) => name.endsWith('.js'));
  const textOf = (name) => readFileSync(`dist/${name}`, 'utf8');
  // The entry for bundled servers has the whole script of their workers as a text.
  const holders = files.filter((name) => name !== 'inline.js' && textOf(name).includes('invalid repeat count'));
  expect(holders).toHaveLength(1);
  expect(files.filter((name) => textOf(name).includes(`from "./${holders[0]}"`))).toEqual([]);
});

test('a pattern that would backtrack for ever is answered', async () => {
  const db = await openForTest();
  const sql = "SELECT s ~ '^(a+)+$', regexp_extract(s, '^(a|aa)+$', 1) FROM (SELECT repeat('a', 5000) || '!' AS s)";
  expect(await arrays(db, sql)).toEqual([[false, '']]);
});
