import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

const SETUP = `
  CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE u AS SELECT 10 AS n;
  CREATE VIEW below AS FROM t; CREATE VIEW v AS SELECT sum(n) AS n FROM below`;

test('a prepared statement follows the views under it', async () => {
  const db = await openForTest({}, SETUP);
  const statement = await db.prepare('FROM v');
  expect(await statement.rows()).toEqual([{ n: 1 }]);
  await db.exec('CREATE OR REPLACE VIEW below AS FROM u');
  expect(await statement.rows()).toEqual([{ n: 10 }]);
  await db.exec('DROP VIEW below; CREATE TABLE below AS SELECT 5 AS n');
  expect(await statement.rows()).toEqual([{ n: 5 }]);
});

test('snapshots and transactions see their own views', async () => {
  const db = await openForTest({}, SETUP);
  const snapshot = db.snapshot();
  await db.exec('BEGIN; DROP VIEW v; ROLLBACK');
  await db.transaction(async (tx) => {
    await tx.exec('CREATE OR REPLACE VIEW below AS FROM u');
    expect([await arrays(tx, 'FROM v'), await arrays(db, 'FROM v')]).toEqual([[[10]], [[1]]]);
  });
  expect([await arrays(db, 'FROM v'), await arrays(snapshot, 'FROM v')]).toEqual([[[10]], [[1]]]);
  snapshot.close();
});

test('a watch follows a view, the tables under it, and its mending', async () => {
  const db = await openForTest({}, SETUP);
  const seen = [];
  db.watch('FROM v', (table) => seen.push(Number(table.get(0).n)), { onError: ({ code }) => seen.push(code) });
  for (const [sql, last] of [
    ['', 1],
    ['INSERT INTO t VALUES (2)', 3],
    ['CREATE OR REPLACE VIEW below AS FROM u', 10],
    ['INSERT INTO u VALUES (20)', 30],
    ['BEGIN; CREATE TABLE w (n INT); CREATE OR REPLACE VIEW below AS FROM w; DROP TABLE w; COMMIT', 'BINDER'],
    ['CREATE VIEW w AS SELECT 7 AS n', 7],
  ]) {
    await db.exec(sql);
    await vi.waitFor(() => expect(seen.at(-1)).toBe(last), 20_000);
  }
});

test('a view reads its file afresh at each use', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'morseldb-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'prices.csv');
  writeFileSync(path, 'item,price\ntea,3\n');
  const db = await openForTest({ threads: 2 }, `CREATE VIEW file AS FROM '${path}'; CREATE VIEW v AS FROM file`);
  const statement = await db.prepare('SELECT price FROM v UNION ALL SELECT -price FROM file');
  expect(await statement.rows()).toEqual([{ price: 3 }, { price: -3 }]);
  writeFileSync(path, 'price,item\n2.5,tea\n');
  expect(await statement.rows()).toEqual([{ price: 2.5 }, { price: -2.5 }]);
  rmSync(path);
  await expect(statement.rows()).rejects.toMatchObject({ code: 'IO' });
  expect(await arrays(db, 'WITH v AS (SELECT 1) FROM v')).toEqual([[1]]);
});

test('errors name the view, and point at its use', async () => {
  const db = await openForTest({}, `${SETUP}; DROP TABLE t`);
  const headline = (call) => call.catch(({ message }) => message.split('\n')[0]);
  expect(await headline(db.rows('SELECT *\nFROM v'))).toMatch(
    /^In view "v": In view "below": Unknown table "t"\..* \(line 2, column 6\)$/,
  );
  await db.exec('CREATE TABLE t (n INT); CREATE OR REPLACE VIEW below AS FROM v');
  expect(await headline(db.rows('FROM v'))).toBe(
    'In view "v": In view "below": View "v" is defined in terms of itself (line 1, column 6)',
  );
  expect(await headline(db.exec('DELETE FROM v'))).toBe('"v" is a view, not a table (line 1, column 13)');
  expect(await headline(db.insert('v', [{ n: 1 }], { create: true }))).toBe('"v" is a view, not a table');
});

test("a view's file that is gone fails only the queries that read it", async () => {
  const db = await openForTest();
  db.register('a.csv', new TextEncoder().encode('n\n1\n'));
  await db.exec("CREATE VIEW inner_view AS FROM 'a.csv'; CREATE VIEW outer_view AS FROM inner_view");
  expect(await db.rows('FROM outer_view')).toEqual([{ n: 1 }]);
  db.unregister('a.csv');
  await expect(db.rows('FROM outer_view')).rejects.toMatchObject({ code: 'IO' });
  expect(await db.rows('WITH outer_view AS (SELECT 2 AS n) FROM outer_view')).toEqual([{ n: 2 }]);
});
