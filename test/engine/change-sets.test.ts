import { expect, test, vi } from 'vitest';
import { DraftSession } from '../../src/engine/session.js';
import { EntryWriter } from '../../src/storage/entry-writer.js';
import { arrays, compacted, engineOf, openForTest } from '../support/database.js';

/** For each commit, its catalog edits, and how many rows it added to and deleted from each table. */
function listen(db) {
  const heard = [];
  const total = (items, rowsOf) => items.reduce((sum, item) => sum + rowsOf(item), 0);
  engineOf(db).commitListeners.add(({ catalogEdits, rows }) =>
    heard.push([
      ...catalogEdits.toSorted(),
      ...rows.map(({ schema, added, deleted }) => {
        const gone = total(deleted, ({ before, after }) => before.liveRows - (after?.liveRows ?? 0));
        return `${schema.name} +${total(added, ({ liveRows }) => liveRows)} -${gone}`;
      }),
    ]),
  );
  return heard;
}

test('a commit yields the rows that it added and deleted, and its edits of the catalog', async () => {
  const db = await openForTest();
  const heard = listen(db);
  await db.exec(`CREATE TABLE a AS FROM range(10) r(n); UPDATE A SET n = 0 WHERE n > 6; DELETE FROM a WHERE n = 1;
    DELETE FROM a WHERE n < 0; ALTER TABLE a ADD m INTEGER; ALTER TABLE a RENAME TO B; CHECKPOINT; DELETE FROM b`);
  expect(heard).toEqual([['a', 'a +10 -0'], ['a +3 -3'], ['a +0 -1'], ['a'], ['a', 'b'], ['B +0 -9']]);
});

test('the merging of small rowsets does not show in it', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (n INTEGER)');
  const heard = listen(db);
  for (let n = 0; n < 19; n++) await db.exec('INSERT INTO t VALUES (?)', [n]);
  await db.exec(`BEGIN; ${'INSERT INTO t VALUES (100);'.repeat(9)} DELETE FROM t WHERE n = 3; COMMIT`);
  expect(heard).toEqual([...Array(19).fill(['t +1 -0']), ['t +9 -1']]);
  await compacted(db);
  expect(heard).toHaveLength(20);
  expect((await arrays(db, 'SELECT count(*) FROM morseldb_storage'))[0][0]).toBeLessThan(8);
});

test('a transaction is one commit, of what is left at its end', async () => {
  const db = await openForTest({}, 'CREATE TABLE a AS SELECT 1 AS n; CREATE TABLE b (n INTEGER)');
  const heard = listen(db);
  await db.exec('BEGIN; DELETE FROM a; ROLLBACK');
  await db.exec(
    'BEGIN; DROP TABLE b; CREATE VIEW b AS FROM a; CREATE TABLE e (n INTEGER); DROP TABLE e; DELETE FROM a; COMMIT',
  );
  expect(heard).toEqual([['b', 'a +0 -1']]);
});

test('deleted rows come with the columns that they had', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 1 AS a, 2 AS b');
  const namesOf = ({ schema }) => schema.columns.map(({ name }) => name);
  const heard = [];
  engineOf(db).commitListeners.add(({ rows }) => heard.push(namesOf(rows[0]), rows[0].deleted.map(namesOf)));
  await db.exec('BEGIN; DELETE FROM t; ALTER TABLE t DROP a; COMMIT');
  expect(heard).toEqual([['b'], [['a', 'b']]]);
});

test('a background merge that fails is reported, changes nothing, and is tried again', async ({ onTestFinished }) => {
  const db = await openForTest({}, 'CREATE TABLE t (n BIGINT)');
  const reported = vi.spyOn(console, 'error').mockImplementation(() => {});
  const merge = vi.spyOn(EntryWriter.prototype, 'merge').mockImplementationOnce(() => {
    throw new TypeError('broken');
  });
  onTestFinished(() => [reported, merge].map((spy) => spy.mockRestore()));
  const rowsets = async () => (await arrays(db, 'SELECT count(*), sum(live_rows) FROM morseldb_storage'))[0];
  await db.exec('INSERT INTO t FROM range(20000);'.repeat(4));
  await compacted(db);
  expect(reported.mock.calls).toEqual([[expect.objectContaining({ code: 'INTERNAL', cause: expect.anything() })]]);
  expect(await rowsets()).toEqual([4, 80000]);
  await db.exec('INSERT INTO t VALUES (1)');
  await compacted(db);
  expect(await rowsets()).toEqual([1, 80001]);
});

test('a transaction follows a merge that made room for a statement within it', async () => {
  const engine = engineOf(await openForTest({}, 'CREATE TABLE t AS SELECT 1 AS n'));
  const transaction = new DraftSession(engine);
  const statement = new DraftSession(transaction);
  const merged = engine.head.with({});
  engine.commit(merged);
  statement.follow(merged);
  statement.end(false);
  transaction.end(true);
  expect(engine.head).toBe(merged);
});
