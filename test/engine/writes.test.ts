import { describe, expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../support/database.js';

const SETUP = `
  CREATE TABLE t (id INTEGER PRIMARY KEY, code INTEGER UNIQUE, amount INTEGER NOT NULL DEFAULT 5);
  INSERT INTO t SELECT i, -i, i % 10 FROM range(200000) r(i)`;
const FINGERPRINT = 'SELECT count(*), sum(id), sum(amount) FROM range(-300000, 1) r(i) JOIN t ON code = i';

test.each([
  ['UPDATE t SET amount = amount + 1 WHERE id = 777', 'Lookup t', 'rows'],
  ['DELETE FROM t WHERE id IN (5, 777, 90000)', 'Scan t', 'rowsRead'],
  ['DELETE FROM t WHERE code = -777', 'Lookup t', 'rows'],
])('a write by key does not scan: %s', async (sql, source, counter) => {
  const db = await openForTest({}, SETUP);
  const { result, total } = await workOf(db, () => db.exec(sql));
  expect(result.changes).toBeGreaterThan(0);
  expect(total(source, counter)).toBe(result.changes);
});

test('an upsert finds its rows by batch probes', async () => {
  const db = await openForTest({}, SETUP);
  const { result, total, drivers } = await workOf(db, () =>
    db.exec('INSERT OR REPLACE INTO t (id, amount) SELECT i, 0 FROM range(199000, 201500) r(i)'),
  );
  expect([result.changes, total('IndexNestedLoopJoin', 'probeBatches'), drivers('Scan').length]).toEqual([2500, 3, 0]);
});

test("insert with 'replace' keeps the last of two rows with one key, and with 'ignore' the first", async () => {
  const db = await openForTest(
    {},
    'CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, kept INTEGER DEFAULT 1); INSERT INTO t VALUES (0, -1, 9)',
  );
  const rows = {
    id: Int32Array.from({ length: 150_000 }, (_, row) => row % 3),
    n: Int32Array.from({ length: 150_000 }, (_, row) => row),
  };
  expect(await db.insert('t', rows, { onConflict: 'ignore' })).toEqual({ changes: 2 });
  expect(await arrays(db, 'FROM t ORDER BY id')).toEqual([
    [0, -1, 9],
    [1, 1, 1],
    [2, 2, 1],
  ]);
  expect(await db.insert('t', rows, { onConflict: 'replace' })).toEqual({ changes: 3 });
  expect(await arrays(db, 'FROM t ORDER BY id')).toEqual([
    [0, 149_997, 9],
    [1, 149_998, 1],
    [2, 149_999, 1],
  ]);
  await expect(db.insert('t', rows, { onConflict: 'merge' })).rejects.toMatchObject({ code: 'BINDER' });
});

test('a table without keys has no conflicts', async () => {
  const db = await openForTest();
  for (const _ of [1, 2]) await db.insert('t', [{ n: 1 }], { create: true, onConflict: 'replace' });
  expect(await arrays(db, 'FROM t')).toEqual([[1], [1]]);
});

describe.each([1, 2])('on %i threads, a statement that fails halfway leaves no trace', (threads) => {
  const abortSoon = () => {
    const controller = new AbortController();
    setImmediate(() => controller.abort({ code: 'ABORTED' }));
    return { signal: controller.signal };
  };
  test.each([
    ['CONSTRAINT', 'UPDATE t SET amount = nullif(amount + 1, id - 149999)'],
    ['CONSTRAINT', 'UPDATE t SET code = code + 1 WHERE id > 100000'],
    ['CONSTRAINT', 'INSERT INTO t (id, code) SELECT i, 399999 - i FROM range(200000, 400000) r(i)'],
    ['CONSTRAINT', 'INSERT INTO t (id) SELECT i FROM range(300000) r(i) ON CONFLICT (id) DO UPDATE SET code = 1'],
    ['CONSTRAINT', 'CREATE UNIQUE INDEX by_amount ON t (amount)'],
    ['CONVERSION', 'UPDATE t SET amount = id::BIGINT * 15000'],
    ['CONVERSION', "DELETE FROM t RETURNING CAST(CASE WHEN id = 150000 THEN 'x' END AS INTEGER)"],
    [
      'OUT_OF_MEMORY',
      'INSERT INTO t (id) SELECT i FROM range(100000000) r(i) ON CONFLICT (id) DO UPDATE SET amount = 0',
    ],
    ['ABORTED', 'UPDATE t SET id = id + 1, amount = 0', abortSoon],
  ])('%s: %s', async (code, sql, options = () => ({})) => {
    const db = await openForTest({ threads, memoryLimit: 2 ** 25 }, SETUP);
    const before = [await arrays(db, FINGERPRINT), await arrays(db, 'FROM morseldb_storage'), db.memory().used];
    await expect(db.exec(sql, [], options())).rejects.toMatchObject({ code });
    expect([await arrays(db, FINGERPRINT), await arrays(db, 'FROM morseldb_storage'), db.memory().used]).toEqual(
      before,
    );
  });
});
