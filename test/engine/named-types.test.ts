import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

test('a prepared statement follows the type that a name stands for', async () => {
  const db = await openForTest({}, 'CREATE TYPE amount AS INTEGER');
  const statement = await db.prepare('SELECT 1.25::amount AS a');
  expect(await statement.rows()).toEqual([{ a: 1 }]);
  await db.exec('CREATE OR REPLACE TYPE amount AS DOUBLE');
  expect(await statement.rows()).toEqual([{ a: 1.25 }]);
});

test('a reader of files and insert take a named type', async () => {
  const db = await openForTest({}, "CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE TABLE t (m mood)");
  db.register('t.csv', new TextEncoder().encode('m\nok\nsad\n'));
  expect(await arrays(db, "FROM read_csv('t.csv', types = {'m': 'mood'}) ORDER BY m")).toEqual([['sad'], ['ok']]);
  await db.insert('t', [{ m: 'ok' }, { m: null }]);
  await expect(db.insert('t', [{ m: 'glad' }])).rejects.toMatchObject({ code: 'CONVERSION' });
  expect(await arrays(db, 'SELECT count(*) FROM t WHERE m = $1', ['ok'])).toEqual([[1]]);
});

test('a name that is no type gets a hint', async () => {
  const db = await openForTest({}, "CREATE TYPE mood AS ENUM ('ok')");
  await expect(db.rows('SELECT 1::intger')).rejects.toThrow('Unknown type "intger". Did you mean "INTEGER"? (line 1');
  await expect(db.exec('CREATE TABLE t (m moood)')).rejects.toThrow('Did you mean "mood"? (line 1');
});

test('an ENUM of endless labels is refused early', async () => {
  const db = await openForTest();
  const endless = "CREATE TYPE e AS ENUM (SELECT repeat('x', 1000) || range FROM range(1000000000000))";
  await expect(db.exec(endless)).rejects.toMatchObject({ code: 'LIMIT' });
});
