import { expect, test } from 'vitest';
import { arrays, engineOf, openForTest } from '../../support/database.js';
import { spyOnStates, watched } from './support.js';

const MIB = 2 ** 20;
const setupOf = (rows) => `CREATE TABLE t AS SELECT i::INTEGER AS id, i % 7 AS n FROM range(${rows}) r(i)`;
/** It keeps a group for each row, and gives one row. */
const LARGE_STATE = 'SELECT count(*), max(total) FROM (SELECT sum(n) AS total FROM t GROUP BY id)';

test('a state counts as used memory, until its watch stops', async () => {
  const db = await openForTest({}, setupOf(20_000));
  const { used } = db.memory();
  const { stop } = await watched(db, LARGE_STATE);
  expect(db.memory().used - used).toBeGreaterThan(20_000 * 32);
  stop();
  expect(db.memory().used).toBe(used);
});

test('without room for its state a watch runs whole, and tries again ever more rarely', async () => {
  const db = await openForTest({ memoryLimit: 16 * MIB }, setupOf(100_000));
  const work = spyOnStates();
  const { check } = await watched(db, LARGE_STATE);
  for (let id = 0; id < 12; id++) await check(`DELETE FROM t WHERE id = ${id}`);
  expect(work).toMatchObject({ load: 4, apply: 0 });
  for (let id = 12; id < 24; id++) await check(`DELETE FROM t WHERE id = ${id} OR id > 1000`);
  expect(work.apply).toBeGreaterThan(0);
});

test('a state gives way to a statement that needs its memory', async () => {
  const db = await openForTest({ memoryLimit: 32 * MIB }, setupOf(60_000));
  const { admission, heap } = engineOf(db);
  const { used } = db.memory();
  const { check } = await watched(db, LARGE_STATE);
  expect(admission.caches.size).toBe(1);
  const filler = heap.allocate(0, 32 * MIB - db.memory().used - MIB / 4);
  expect(await arrays(db, 'SELECT median(id) FROM t')).toEqual([[29_999.5]]);
  heap.free(filler);
  expect(db.memory().used).toBe(used);
  for (let id = 0; id < 3; id++) await check(`DELETE FROM t WHERE id = ${id}`);
  expect(admission.caches.size).toBe(1);
});

test('the rows that have gone do not pile up in a state', async () => {
  const db = await openForTest({}, setupOf(40));
  const { check } = await watched(db, "SELECT id, repeat('x', 1000) || n FROM t ORDER BY id");
  const { used } = db.memory();
  for (let commit = 0; commit < 30; commit++) {
    await check('UPDATE t SET n = n + 1');
    expect(db.memory().used).toBeLessThan(6 * used);
  }
});
