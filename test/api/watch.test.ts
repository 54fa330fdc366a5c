import { expect, test, vi } from 'vitest';
import { engineOf, openForTest } from '../support/database.js';

const SETUP = 'CREATE TABLE t (n INTEGER); CREATE TABLE other (n INTEGER)';

function watchCounts(db, sql = 'SELECT count(*) AS n FROM t', options = {}) {
  const seen = [];
  const onError = (error) => seen.push(error.code ?? error.name);
  const stop = db.watch(sql, (table) => seen.push(Number(table.get(0).n)), { onError, ...options });
  return { seen, stop, until: (last) => vi.waitFor(() => expect(seen.at(-1)).toBe(last), 20_000) };
}

test('it runs now, and after commits to its own tables alone', async () => {
  const db = await openForTest({}, SETUP);
  const { seen, until } = watchCounts(db, 'SELECT count(*) AS n FROM t WHERE n > ?', { params: [0] });
  const witness = watchCounts(db, 'SELECT count(*) AS n FROM other');
  await until(0);
  await db.exec('INSERT INTO t VALUES (1); INSERT INTO t VALUES (2), (-2)');
  await until(2);
  const runs = seen.length;
  await db.exec('CHECKPOINT; DELETE FROM t WHERE n = 99; BEGIN; TRUNCATE t; ROLLBACK; INSERT INTO other VALUES (1)');
  await witness.until(1);
  expect(seen.length).toBe(runs);
});

test.each([1, 2])(
  'on %i threads a burst is coalesced, results come in order, and the last is current',
  async (threads) => {
    const db = await openForTest({ threads }, SETUP);
    const { seen, until } = watchCounts(db);
    for (let commit = 0; commit < 500; commit++) await db.exec('INSERT INTO t VALUES (1)');
    await until(500);
    expect(seen.length).toBeLessThan(250);
    expect(seen).toEqual([...new Set(seen)].sort((left, right) => left - right));
  },
);

test('a slow callback is awaited, and then gets what it has missed in one result', async () => {
  const db = await openForTest({}, SETUP);
  const seen = [];
  const resumes = [];
  db.watch('SELECT count(*) AS n FROM t', (table) => {
    seen.push(Number(table.get(0).n));
    return new Promise((resolve) => resumes.push(resolve));
  });
  await vi.waitFor(() => expect(seen).toEqual([0]), 20_000);
  await db.exec('INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)');
  resumes[0]();
  await vi.waitFor(() => expect(seen).toEqual([0, 2]), 20_000);
});

test('it reports errors and goes on, also when its table comes and goes', async () => {
  const db = await openForTest();
  const { seen, until } = watchCounts(db);
  await until('BINDER');
  await db.exec('CREATE TABLE t AS FROM range(3)');
  await until(3);
  await db.exec('DROP TABLE t');
  await until('BINDER');
  await db.exec('CREATE TABLE t AS FROM range(5)');
  await until(5);
  expect(seen).toEqual(['BINDER', 3, 'BINDER', 5]);
});

test('it refuses to watch a write', async () => {
  const db = await openForTest({}, SETUP);
  await watchCounts(db, 'INSERT INTO t VALUES (1)').until('BINDER');
  expect(await db.rows('FROM t')).toEqual([]);
});

test('nothing is delivered after stop', async () => {
  const db = await openForTest({}, SETUP);
  const listeners = engineOf(db).commitListeners.size;
  const stopped = watchCounts(db);
  stopped.stop();
  expect(engineOf(db).commitListeners.size).toBe(listeners);
  await db.exec('INSERT INTO t VALUES (1)');
  await watchCounts(db).until(1);
  expect(stopped.seen).toEqual([]);
});
