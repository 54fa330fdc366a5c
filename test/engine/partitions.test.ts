import { expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../support/database.js';

const SETUP = `
  CREATE TABLE t (site INTEGER, id INTEGER, label VARCHAR, PRIMARY KEY (id, site)) PARTITION BY HASH (site) PARTITIONS 8;
  CREATE INDEX by_site ON t (site);
  INSERT INTO t SELECT i % 1000 - 500, i, 'site ' || i % 1000 FROM range(40000) r(i)`;

test('rows spread over the tablets, and still come out in key order', async () => {
  const db = await openForTest({}, SETUP);
  const sizes = (await arrays(db, 'SELECT live_rows FROM morseldb_storage')).flat();
  expect(sizes.length).toBe(8);
  expect(Math.min(...sizes)).toBeGreaterThan(3500);
  const ids = (await arrays(db, 'SELECT id FROM t ORDER BY id')).flat();
  expect(ids).toEqual(Array.from({ length: 40_000 }, (_, id) => id));
});

test.each([
  ['site = -7', [], 40, 7],
  ['site = ?', [-7n], 40, 7],
  ['site IN (3, 4)', [], 80, 6],
  ['site > 498', [], 40, 0],
])('the filter %s', async (filter, parameters, rowCount, leastPruned) => {
  const db = await openForTest({}, SETUP);
  const { result, total } = await workOf(db, () => arrays(db, `SELECT count(*) FROM t WHERE ${filter}`, parameters));
  expect(result).toEqual([[rowCount]]);
  expect(total('ScanPrepare', 'tabletsPruned')).toBeGreaterThanOrEqual(leastPruned);
  expect(total('ScanPrepare', 'rowsets')).toBe(8 - total('ScanPrepare', 'tabletsPruned'));
});

test('text and several columns can partition, with NULLs', async () => {
  const db = await openForTest(
    {},
    `CREATE TABLE t (a VARCHAR, b DOUBLE) PARTITION BY HASH (a, b) PARTITIONS 5;
    INSERT INTO t VALUES ('a rather long text', 0), ('x', NULL), (NULL, 1), ('a rather long text', 2)`,
  );
  const { result, total } = await workOf(db, () =>
    arrays(db, "SELECT count(*) FROM t WHERE a = 'a rather long text' AND b = ?", [-0]),
  );
  expect([result, total('ScanPrepare', 'tabletsPruned')]).toEqual([[[1]], 4]);
  expect(await arrays(db, 'SELECT count(*) FROM t WHERE a IS NULL OR b IS NULL')).toEqual([[2]]);
});

test('each batch of an index join probes only the tablets of its keys', async () => {
  const db = await openForTest({}, `${SETUP}; SET join_batch_rows = 1`);
  const { result, total } = await workOf(db, 'SELECT count(t.id) FROM range(-5, 5) r(i) LEFT JOIN t ON site = i');
  expect([result, total('IndexNestedLoopJoin', 'tabletsSkipped')]).toEqual([[[400]], 10 * 7]);
});

test('an update of a partition column moves the row to its new tablet', async () => {
  const db = await openForTest({}, SETUP);
  await db.exec('UPDATE t SET site = site + 1000');
  expect(await arrays(db, 'SELECT count(t.id) FROM range(500, 1500) r(i) LEFT JOIN t ON site = i')).toEqual([[40_000]]);
});

test('with tablets of like size each driver gets a queue of its own', async () => {
  const db = await openForTest({ threads: 2 }, `${SETUP}; SET morsel_rows = 1000`);
  const { result, drivers } = await workOf(db, 'SELECT sum(id) FROM t');
  expect(result).toEqual([[(39_999 * 40_000) / 2]]);
  expect(drivers('ScanPrepare').map(({ choices, counters }) => [choices.morselQueue, counters.rowsets])).toEqual([
    ['individual', 4],
    ['individual', 4],
  ]);
  const inOrder = await arrays(db, 'SELECT id FROM t');
  await db.exec("SET morsel_queue = 'individual'");
  expect(await arrays(db, 'SELECT id FROM t')).toEqual(inOrder);
});

test.each([
  'CREATE TABLE u (a INTEGER PRIMARY KEY, site INTEGER) PARTITION BY HASH (site) PARTITIONS 2',
  'CREATE TABLE u (a INTEGER UNIQUE, site INTEGER) PARTITION BY HASH (a, site) PARTITIONS 2',
  'CREATE UNIQUE INDEX by_id ON t (id)',
])('a key without the partition columns is refused: %s', async (sql) => {
  const db = await openForTest({}, SETUP);
  await expect(db.exec(sql)).rejects.toMatchObject({
    code: 'BINDER',
    message: expect.stringMatching(/must include the partition columns, but lacks "site"/),
  });
});

test.each([0, 1.5, 1025])('%d partitions are refused', async (count) => {
  const db = await openForTest();
  await expect(db.exec(`CREATE TABLE u (a INTEGER) PARTITION BY HASH (a) PARTITIONS ${count}`)).rejects.toMatchObject({
    code: 'LIMIT',
  });
});
