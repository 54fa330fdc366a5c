import { expect, onTestFinished, test, vi } from 'vitest';
import { turns } from '../../pipeline/support.js';
import { engineOf, openForTest } from '../../support/database.js';
import { settled, spyOnStates, watched } from './support.js';

const SETUP =
  'CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, other INTEGER); INSERT INTO t VALUES (1, 1, 0), (2, 2, 0)';
const TICK = 'UPDATE t SET n = n + 1 WHERE id = 1';

test.each([
  'SELECT id, n FROM t',
  'SELECT sum(n) FROM t',
  'SELECT n FROM t ORDER BY n LIMIT 1',
  'SELECT median(n) FROM t',
  'SELECT a.n FROM t a FULL JOIN t b USING (id)',
])('a result that has not changed is not delivered again: %s', async (sql) => {
  const db = await openForTest({}, SETUP);
  const { seen, after } = await watched(db, sql);
  await after('UPDATE t SET other = 1 WHERE id = 1');
  await after('CREATE INDEX by_other ON t (other)');
  expect(seen).toHaveLength(1);
  await after(TICK);
  expect(seen).toHaveLength(2);
});

test('another order, another type, and a result after an error are all new', async () => {
  const db = await openForTest({}, SETUP);
  const { seen, after } = await watched(db, 'SELECT id FROM t WHERE (n * 1000)::SMALLINT > 0 ORDER BY n');
  await after('UPDATE t SET n = 3 WHERE id = 1');
  await after('UPDATE t SET n = 99 WHERE id = 1');
  await after('UPDATE t SET n = 3 WHERE id = 1');
  await after('CREATE OR REPLACE TABLE t AS SELECT id::BIGINT AS id, n FROM t');
  expect(seen.map(String)).toEqual(['1,2', '2,1', 'CONVERSION', '2,1', '2,1']);
});

test('the first result is that of the moment of the call', async () => {
  const db = await openForTest({}, SETUP);
  const watching = watched(db, 'SELECT sum(n) FROM t');
  await db.exec(TICK);
  const { seen } = await watching;
  await settled(db);
  expect(seen).toEqual([[[3]], [[4]]]);
  expect(engineOf(db).head.pins).toBe(1);
});

test("as: 'rows' gives objects, with the options of rows", async () => {
  const db = await openForTest({}, SETUP);
  const result = (options) => new Promise((resolve) => db.watch('SELECT sum(n) AS n FROM t', resolve, options));
  expect(await result({ as: 'rows' })).toEqual([{ n: 3 }]);
  expect(await result({ as: 'rows', bigints: 'string' })).toEqual([{ n: '3' }]);
  expect((await result({ as: 'arrow' })).numRows).toBe(1);
  for (const options of [{ as: 'row' }, { bigints: 'string' }, { interval: -1 }, { interval: '5' }, { interval: NaN }])
    expect(() => db.watch('FROM t', () => {}, options)).toThrow(expect.objectContaining({ code: 'BINDER' }));
});

test.each(['sum', 'median'])('an interval gathers commits, and ends with the last result of %s', async (aggregate) => {
  const db = await openForTest({}, SETUP);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const { seen, after, check, stop } = await watched(db, `SELECT ${aggregate}(n) FROM t`, { interval: 1000 });
  for (let tick = 0; tick < 3; tick++) await after(TICK);
  vi.advanceTimersByTime(999);
  await after('');
  expect(seen).toHaveLength(1);
  vi.advanceTimersByTime(1);
  await check('');
  expect(seen).toHaveLength(2);
  // After a quiet spell a result comes at once.
  vi.advanceTimersByTime(1000);
  await check(TICK);
  await after(TICK);
  stop();
  expect([seen.length, vi.getTimerCount()]).toEqual([3, 0]);
});

test('a callback that never ends holds up no writer, and keeps no old version', async () => {
  const db = await openForTest({}, SETUP);
  const work = spyOnStates();
  const results = [];
  let resume = () => {};
  const onResult = (rows) => {
    results.push(rows);
    return new Promise((resolve) => (resume = resolve));
  };
  db.watch('SELECT sum(a.n + b.n) AS n FROM t a JOIN t b USING (id)', onResult, { as: 'rows' });
  while (results.length === 0) await turns(1);
  const first = engineOf(db).head;
  for (let tick = 0; tick < 50; tick++) await db.exec(TICK);
  await settled(db);
  expect(first.pins).toBe(0);
  resume();
  await settled(db);
  expect([results, work.load]).toEqual([[[{ n: 6 }], [{ n: 106 }]], 1]);
});

test.each([1, 2])('on %i threads, writers that never pause starve no watch', async (threads) => {
  const db = await openForTest({ threads }, SETUP);
  const watches = await Promise.all(
    ['SELECT sum(n) FROM t', 'SELECT median(n) FROM t', 'FROM t ORDER BY n DESC LIMIT 1'].map((sql) =>
      watched(db, sql),
    ),
  );
  const tick = await db.prepare(TICK);
  const isFed = () => watches.every(({ seen }) => seen.length > 5);
  let commits = 0;
  const write = async () => {
    while (!isFed() && commits++ < 100_000) await tick.exec();
  };
  await Promise.all([write(), write()]);
  expect(isFed()).toBe(true);
});

test("a connection's watch is incremental, keeps to its limits, and ends with it", async () => {
  const db = await openForTest({}, SETUP);
  const work = spyOnStates();
  const [guest, limited] = [db.connect({ maxRows: 1 }), db.connect({ memoryLimit: 2 ** 24 })];
  const watches = [await watched(guest, 'SELECT sum(n) FROM t'), await watched(limited, 'SELECT sum(n) FROM t')];
  const tooMany = await watched(guest, 'SELECT id FROM t WHERE n > 1');
  await db.exec(TICK);
  await settled(db);
  expect(watches.map(({ seen }) => seen.join())).toEqual(['3,4', '3,4']);
  expect([tooMany.seen.join(), work.load]).toEqual(['2,LIMIT', 2]);
  await guest.close();
  expect(engineOf(db).admission.caches.size).toBe(0);
});
