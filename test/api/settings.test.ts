import { expect, test } from 'vitest';
import { arrays, engineOf, openForTest } from '../support/database.js';

const SET = 'SET integer_division = true';
const TABLE = 'CREATE TABLE t AS SELECT 1 AS n';
const half = async (reader) => (await arrays(reader, 'SELECT 7 / 2'))[0][0];

test('SET and RESET through a snapshot hold for it alone', async () => {
  const db = await openForTest();
  const [first, second] = [db.snapshot(), db.snapshot()];
  await first.rows(SET);
  expect(await Promise.all([first, second, db].map(half))).toEqual([3, 3.5, 3.5]);
  await db.exec(SET);
  const third = db.snapshot();
  await first.rows('BEGIN; RESET integer_division; COMMIT');
  first.close();
  expect(await Promise.all([second, third, db].map(half))).toEqual([3.5, 3, 3]);
  await expect(first.rows(SET)).rejects.toMatchObject({ code: 'CLOSED' });
});

test.each([
  'CHECKPOINT',
  'BEGIN; CHECKPOINT; COMMIT',
  'EXPLAIN ANALYZE DELETE FROM t',
  'EXPLAIN ANALYZE DROP TABLE t',
  'CREATE TEMP TABLE u (n INTEGER)',
  'CREATE VIEW v AS FROM t',
  'CREATE SCHEMA s',
  'WITH one AS (SELECT 1) INSERT INTO t FROM one RETURNING n',
])('a snapshot refuses %s', async (sql) => {
  const db = await openForTest({}, TABLE);
  const { head } = engineOf(db);
  await expect(db.snapshot().rows(sql)).rejects.toMatchObject({ code: 'TRANSACTION' });
  expect(engineOf(db).head).toBe(head);
});

test.each(['SELECT 1', 'INSERT INTO t VALUES (2)'])('a SET beside %s ends as its transaction does', async (sql) => {
  const db = await openForTest({}, TABLE);
  expect(await arrays(db, `BEGIN; ${SET}; ${sql}; SELECT 7 / 2; ROLLBACK`)).toEqual([[3]]);
  await expect(db.exec(`BEGIN; ${SET}; ${sql}; FROM missing; COMMIT`)).rejects.toMatchObject({ code: 'BINDER' });
  expect(await half(db)).toBe(3.5);
  await db.exec(`BEGIN; ${SET}; ${sql}; COMMIT`);
  expect(await half(db)).toBe(3);
});

test('a SET in db.transaction is private until the commit, which keeps what others have set meanwhile', async () => {
  const db = await openForTest();
  const kept = [];
  const failing = db.transaction(async (tx) => {
    kept.push(tx);
    await tx.exec(SET);
    expect([await half(tx), await half(db)]).toEqual([3, 3.5]);
    throw new Error('undo');
  });
  await expect(failing).rejects.toThrow('undo');
  await expect(kept[0].exec(SET)).rejects.toMatchObject({ code: 'TRANSACTION' });
  expect(await half(db)).toBe(3.5);
  await db.transaction(async (tx) => {
    await tx.exec('SET transaction_timeout = 9');
    await db.exec(SET);
  });
  expect(engineOf(db).settings).toMatchObject({ integer_division: true, transaction_timeout: 9 });
});
