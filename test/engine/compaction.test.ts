import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { nextMerge } from '../../src/storage/compaction-policy.js';
import { arrays, compacted, engineOf, openForTest, workOf } from '../support/database.js';
import { checkProperty } from '../support/property.js';
import { isSweeping } from '../support/sweep.js';

const TABLE =
  'CREATE TABLE t (id INTEGER PRIMARY KEY, bucket INTEGER, amount INTEGER); CREATE INDEX by_bucket ON t (bucket)';
const storageOf = async (db) =>
  arrays(db, "SELECT live_rows, deleted_rows FROM morseldb_storage WHERE table_name = 't'");
const compactorOf = (db) => db.runner.connect().compactor;

/** Four rowsets that interleave, too large for a commit to merge. The merge has begun when this resolves. */
async function loadFourRowsets(db) {
  await db.transaction(async (tx) => {
    for (let part = 0; part < 4; part++)
      await tx.exec('INSERT INTO t SELECT i, i % 100, 1 FROM range(?, 200000, 4) r(i)', [part]);
  });
  expect(compactorOf(db).mergingRowsets.size).toBe(4);
}

test('whatever the sizes of the commits, rowsets stay few and rows are rewritten few times', () => {
  const sizes = fc.array(fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 3000 })), {
    minLength: 1,
    maxLength: 400,
    size: 'max',
  });
  checkProperty(
    fc.property(sizes, (commits) => {
      const tablet = [];
      let [total, rewritten] = [0, 0];
      for (const rows of commits) {
        tablet.push({ rowCount: rows, liveRows: rows });
        total += rows;
        const due = () => nextMerge(tablet, Infinity, () => false);
        for (let window = due(); window; window = due()) {
          const merged = tablet.slice(window.start, window.end).reduce((sum, { liveRows }) => sum + liveRows, 0);
          tablet.splice(window.start, window.end - window.start, { rowCount: merged, liveRows: merged });
          rewritten += merged;
        }
        expect(tablet.length).toBeLessThanOrEqual(4 + 2 * Math.log2(total));
      }
      expect(rewritten).toBeLessThanOrEqual(total * (Math.log(total) / Math.log(3)));
    }),
    40,
  );
});

describe.each([1, 2])('on %i threads', (threads) => {
  test('writes that land during a compaction are not lost', async () => {
    const db = await openForTest({ threads }, TABLE);
    await loadFourRowsets(db);
    // The transaction has the turn first, so the merge cannot be installed before these have committed.
    await db.transaction(async (tx) => {
      await tx.exec('DELETE FROM t WHERE id % 10 = 3; UPDATE t SET amount = 5 WHERE bucket = 7');
      await tx.exec('INSERT INTO t VALUES (3, 3, 100)');
    });
    await compacted(db);
    expect(await storageOf(db)).toEqual([
      [178_000, 22_000],
      [2000, 0],
      [1, 0],
    ]);
    expect(await arrays(db, 'SELECT count(*), sum(amount) FROM t')).toEqual([[180_001, 178_000 + 2000 * 5 + 100]]);
    expect(await arrays(db, 'SELECT id, amount FROM t WHERE id IN (3, 4, 7, 13) ORDER BY id')).toEqual([
      [3, 100],
      [4, 1],
      [7, 5],
    ]);
    expect(
      await arrays(db, 'SELECT i, count(id) FROM range(3, 8, 4) r(i) LEFT JOIN t ON bucket = i GROUP BY i ORDER BY i'),
    ).toEqual([
      [3, 1],
      [7, 2000],
    ]);
  });

  test.each([
    ['DROP TABLE t', undefined],
    ['TRUNCATE t', 0],
    ['CREATE INDEX by_amount ON t (amount)', 200_000],
    ['DELETE FROM t WHERE id % 4 = 0', 150_000],
    ['CHECKPOINT', 200_000],
  ])('%s during a compaction', async (statement, rowCount) => {
    const db = await openForTest({ threads }, TABLE);
    await loadFourRowsets(db);
    await db.exec(statement);
    if (rowCount) {
      await compacted(db);
      expect(await arrays(db, 'SELECT count(*) FROM range(1, 2) r(i) JOIN t ON amount = i')).toEqual([[rowCount]]);
      await db.exec('DROP TABLE t');
    }
    expect(db.memory().used).toBe(0);
  });

  test('closing during a compaction', async () => {
    const db = await openForTest({ threads }, TABLE);
    await loadFourRowsets(db);
    const { calls } = engineOf(db);
    await db.close();
    expect(calls.size).toBe(0);
  });

  test('memory is level, and rowsets are few, under upserts that never pause', async () => {
    const db = await openForTest({ threads }, `${TABLE}; INSERT INTO t SELECT i, i % 100, 0 FROM range(60000) r(i)`);
    const loaded = db.memory().used;
    const upsert = await db.prepare(
      'INSERT INTO t SELECT (i * 7919) % 60000, i % 100, 1 FROM range($1, $1 + 2000) r(i) ON CONFLICT DO UPDATE SET amount = amount + 1',
    );
    let [mostUsed, mostRowsets] = [0, 0];
    for (let round = 0; round < 450; round++) {
      await upsert.exec([round * 2000]);
      mostUsed = Math.max(mostUsed, db.memory().used);
      mostRowsets = Math.max(mostRowsets, engineOf(db).head.findTable('t').tablets[0].length);
    }
    // Fifteen times the table has been written. A merge under way holds its inputs, its output and its working memory.
    expect(mostUsed).toBeLessThan(loaded * 8);
    expect(mostRowsets).toBeLessThan(30);
    await compacted(db);
    expect(db.memory().used).toBeLessThan(loaded * 2.5);
    expect(await arrays(db, 'SELECT count(*), min(amount), max(amount) FROM t')).toEqual([[60_000, 15, 15]]);
  });
});

test('memory is level under 200 rounds of load and drop', async () => {
  const db = await openForTest();
  const peaks = [];
  for (let round = 0; round < 200; round++) {
    await db.exec(`${TABLE}; INSERT INTO t SELECT i, i % 100, i FROM range(5000) r(i); DROP TABLE t`);
    expect(db.memory().used).toBe(0);
    peaks.push(db.memory().peak);
  }
  expect(peaks.at(-1)).toBe(peaks[0]);
});

test('many commits of one row leave few rowsets, and the last do as little work as the first', async () => {
  const count = isSweeping ? 100_000 : 20_000;
  const db = await openForTest({}, 'CREATE TABLE t (id INTEGER PRIMARY KEY)');
  const insert = await db.prepare('INSERT INTO t VALUES (?)');
  const engine = engineOf(db);
  const work = [];
  for (let commit = 0; commit < count; commit++) {
    if (commit % 1000 === 0) work.push({ rowsWritten: 0, rowsetsVisited: 0 });
    const [before] = engine.head.findTable('t').tablets;
    await insert.exec([(commit * 7919) % 100_003]);
    const [after] = engine.head.findTable('t').tablets;
    work.at(-1).rowsWritten += after
      .filter((entry) => !before.includes(entry))
      .reduce((sum, { rowCount }) => sum + rowCount, 0);
    work.at(-1).rowsetsVisited += before.length;
  }
  await compacted(db);
  expect((await storageOf(db)).length).toBeLessThanOrEqual(Math.log2(count) + 4);
  expect(await arrays(db, 'SELECT count(DISTINCT id) FROM t')).toEqual([[count]]);
  expect(work.at(-1).rowsWritten).toBeLessThan(work[0].rowsWritten * 2.5);
  expect(work.at(-1).rowsetsVisited).toBeLessThan(work[0].rowsetsVisited * 2.5);
});

test('a table without a key keeps its order through merges', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (n INTEGER)');
  const numbers = Array.from({ length: 300 }, (_, index) => (index * 37) % 101);
  for (const n of numbers) await db.exec('INSERT INTO t VALUES (?)', [n]);
  await db.exec('DELETE FROM t WHERE n < 10');
  const expected = numbers.filter((n) => n >= 10).map((n) => [n]);
  expect(await arrays(db, 'SELECT n FROM t')).toEqual(expected);
  await db.exec('CHECKPOINT');
  expect(await arrays(db, 'SELECT n FROM t')).toEqual(expected);
  expect(await storageOf(db)).toEqual([[expected.length, 0]]);
});

test('a rowset that is mostly deleted is rewritten', async () => {
  const db = await openForTest({}, `${TABLE}; INSERT INTO t SELECT i, i % 100, i FROM range(100000) r(i)`);
  await db.exec('DELETE FROM t WHERE bucket < 40');
  await compacted(db);
  expect(await storageOf(db)).toEqual([[60_000, 40_000]]);
  await db.exec('DELETE FROM t WHERE bucket < 70');
  await compacted(db);
  expect(await storageOf(db)).toEqual([[30_000, 0]]);
});

test('a commit copies only the pages of the delete bitmap that it changes', async () => {
  const db = await openForTest(
    {},
    'CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t FROM range(1000000); DELETE FROM t WHERE id % 1000 = 0',
  );
  const snapshot = db.snapshot();
  const before = db.memory().used;
  await db.exec('DELETE FROM t WHERE id = 5');
  expect(db.memory().used - before).toBeLessThan(4096 + 512);
  expect(await arrays(snapshot, 'SELECT id FROM t WHERE id = 5')).toEqual([[5]]);
});

test('a small rowset is not searched for keys that its Bloom filter rules out', async () => {
  const db = await openForTest(
    {},
    'CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t FROM range(0, 2000, 2); SET join_batch_rows = 1',
  );
  const { result, total } = await workOf(db, 'SELECT count(id) FROM range(2000) r(i) LEFT JOIN t ON id = i');
  expect(result).toEqual([[1000]]);
  expect(total('IndexNestedLoopJoin', 'rowsetsSkipped')).toBeGreaterThan(970);
});
