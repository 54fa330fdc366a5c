import { describe, expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

const ROWS = 300_000;
const LOADED = `CREATE TABLE t (id INTEGER PRIMARY KEY, amount INTEGER); INSERT INTO t SELECT i, i % 7 FROM range(${ROWS}) r(i)`;

describe.each([1, 2])('on %i threads', (threads) => {
  test.each([true, false])(
    'a paused stream outlives an upsert, a compaction and DROP TABLE (read to its end: %s)',
    async (toEnd) => {
      const db = await openForTest({ threads }, LOADED);
      const tableBytes = db.memory().used;
      const stream = db.stream('SELECT id, amount FROM t');
      const batches = [(await stream.next()).value];
      expect(batches[0].numRows).toBeLessThan(ROWS / 4);
      expect(await arrays(db, 'SELECT readers FROM morseldb_storage')).toEqual([[1]]);

      await db.exec('INSERT OR REPLACE INTO t SELECT i, -1 FROM range(0, 400000, 3) r(i); CHECKPOINT; DROP TABLE t');
      expect(db.memory().used).toBeGreaterThanOrEqual(tableBytes);
      if (toEnd) {
        for await (const batch of stream) batches.push(batch);
        const column = (name) => batches.flatMap((batch) => [...batch.getChild(name).toArray()]);
        expect(column('id').length).toBe(ROWS);
        expect(column('id').every((id, row) => id === row)).toBe(true);
        expect(column('amount').every((amount, row) => amount === row % 7)).toBe(true);
      } else {
        await stream.return();
      }
      expect(db.memory().used).toBe(0);
    },
  );
});

test('a query reads the version of the moment it is called', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 1 AS n');
  const [table, stream] = [db.query('SELECT n FROM t'), db.stream('SELECT n FROM t')];
  await db.exec('CREATE OR REPLACE TABLE t AS SELECT 2 AS n');
  expect((await table).get(0).n).toBe(1);
  expect((await stream.next()).value.get(0).n).toBe(1);
});

test('a deleted key can be inserted again while an older snapshot is open', async () => {
  const db = await openForTest(
    {},
    "CREATE TABLE t (id INTEGER PRIMARY KEY, v VARCHAR); INSERT INTO t VALUES (1, 'old'), (2, 'other')",
  );
  const first = db.snapshot();
  await db.exec('DELETE FROM t WHERE id = 1');
  const second = db.snapshot();
  await db.exec("INSERT INTO t VALUES (1, 'new')");
  const seen = await Promise.all([first, second, db].map((reader) => arrays(reader, 'SELECT v FROM t WHERE id = 1')));
  expect(seen).toEqual([[['old']], [], [['new']]]);
});

test('a snapshot is read-only, keeps dropped tables until it closes, and may be closed twice', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS FROM range(10)');
  const snapshot = db.snapshot();
  await db.exec('DROP TABLE t; CREATE TABLE later (n INTEGER)');
  expect((await snapshot.query('SELECT * FROM t')).numRows).toBe(10);
  await expect(snapshot.rows('FROM later')).rejects.toMatchObject({ code: 'BINDER' });
  for (const sql of ['DELETE FROM t', 'CHECKPOINT', 'BEGIN; DROP TABLE t; COMMIT']) {
    await expect(snapshot.rows(sql)).rejects.toMatchObject({ code: 'TRANSACTION' });
  }
  expect(db.memory().used).toBeGreaterThan(0);
  snapshot.close();
  snapshot.close();
  expect(db.memory().used).toBe(0);
  await expect(snapshot.rows('FROM t')).rejects.toMatchObject({ code: 'CLOSED' });
});

test("a snapshot of a closed database cannot touch the next database's memory", async () => {
  const first = await openForTest({ memoryLimit: 2 ** 24 }, 'CREATE TABLE t AS FROM range(1000)');
  const snapshot = first.snapshot();
  await first.exec('DROP TABLE t');
  await first.close();
  const second = await openForTest({ memoryLimit: 2 ** 24 }, 'CREATE TABLE t AS FROM range(1000)');
  const { used } = second.memory();
  snapshot.close();
  expect(second.memory().used).toBe(used);
  await expect(snapshot.rows('FROM t')).rejects.toMatchObject({ code: 'CLOSED' });
});

test('the storage view shows tablets, rowsets, versions, rows and bytes', async () => {
  const db = await openForTest(
    {},
    'CREATE TABLE t (id INTEGER PRIMARY KEY); CREATE TABLE empty (n INTEGER) PARTITION BY HASH (n) PARTITIONS 2',
  );
  const view = await db.prepare(
    'SELECT table_name, tablet, rowset, first_version, last_version, live_rows, deleted_rows, readers FROM morseldb_storage',
  );
  await view.rows();
  await db.exec('INSERT INTO t FROM range(100); INSERT INTO t FROM range(100, 110); DELETE FROM t WHERE id < 3');
  expect(await view.rows([], { rowMode: 'array' })).toEqual([
    ['t', 0, 0, 3, 3, 97, 3, 0],
    ['t', 0, 1, 4, 4, 10, 0, 0],
    ['empty', 0, null, null, null, 0, 0, 0],
    ['empty', 1, null, null, null, 0, 0, 0],
  ]);
  expect(await arrays(db, 'SELECT sum(bytes) FROM morseldb_storage')).toEqual([[db.memory().used]]);
  await db.exec('CHECKPOINT');
  expect((await view.rows([], { rowMode: 'array' }))[0]).toEqual(['t', 0, 0, 3, 4, 107, 0, 0]);
});
