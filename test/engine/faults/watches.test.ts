import { afterEach, expect, test } from 'vitest';
import { Driver } from '../../../src/pipeline/driver.js';
import { Heap } from '../../../src/wasm/heap.js';
import { turns } from '../../pipeline/support.js';
import { arrays, compacted, engineOf, openForTest } from '../../support/database.js';
import { Random } from '../watch/random.js';
import { settled, watched } from '../watch/support.js';
import { setupOf } from './workload.js';

const WATCHES = {
  groups: 'SELECT label, count(DISTINCT kind), sum(amount / 4), max(note) FROM t GROUP BY 1 ORDER BY 1',
  'a left join': 'SELECT a.id, b.note FROM t a LEFT JOIN t b ON b.id = a.amount WHERE a.kind = 1 ORDER BY 1',
  'a top-N': 'SELECT id, note FROM t ORDER BY amount DESC, id LIMIT 3',
};

const { allocate } = Heap.prototype;
const { step } = Driver.prototype;
afterEach(() => {
  Driver.prototype.step = step;
  Heap.prototype.allocate = allocate;
});

/** By default the sweep tries its first points, and then thins out. SWEEP=all tries every one. */
const strideAt = (point) => (process.env.SWEEP === 'all' ? 1 : 3 + (point >> 1));

test.each(Object.entries(WATCHES).flatMap((watch) => ['once', 'from then on'].map((how) => [how, ...watch])))(
  'memory that is refused %s anywhere in a watch of %s gives no wrong result, and leaves nothing behind',
  async (how, _, sql) => {
    const db = await openForTest({}, setupOf(120));
    const change = (step) => `UPDATE t SET amount = amount + 200 * ${step} WHERE id % 3 > 0`;
    const answers = [await arrays(db, sql)];
    await db.exec(change(1));
    answers.push(await arrays(db, sql));
    await db.exec(change(-1));
    const engine = engineOf(db);
    const { announce } = engine.commitListeners;
    for (let point = 0, passed = Infinity; passed > point; point += strideAt(point)) {
      passed = 0;
      const arm = () => {
        Heap.prototype.allocate = function (owner, bytes) {
          const isRefused = how === 'once' ? passed++ === point : passed++ >= point;
          return allocate.call(this, owner, isRefused ? this.limit : bytes);
        };
      };
      arm();
      const { seen, after, stop } = await watched(db, sql);
      await settled(db);
      Heap.prototype.allocate = allocate;
      // The write itself gets its memory, up to the moment in which the watch hears of it.
      engine.commitListeners.announce = function (changes) {
        arm();
        announce.call(this, changes);
      };
      await after(change(1));
      engine.commitListeners.announce = announce;
      Heap.prototype.allocate = allocate;
      await after(change(-1));
      stop();
      const expected = [answers[0], answers[1], answers[0]];
      // A refusal that lasts also stops the query that runs whole.
      const mayFail = (result, position) => how !== 'once' && position < 2 && result === 'OUT_OF_MEMORY';
      expect(seen, `at point ${point}`).toEqual(expected.map((rows, at) => (mayFail(seen[at], at) ? seen[at] : rows)));
      expect([engine.head.pins, engine.commitListeners.size], `at point ${point}`).toEqual([1, 0]);
    }
    await db.exec('DROP TABLE t');
    expect(db.memory().used).toBe(0);
  },
);

test.each(Object.entries(WATCHES))('a watch of %s that is stopped anywhere leaves nothing behind', async (_, sql) => {
  const db = await openForTest({}, setupOf(120));
  const engine = engineOf(db);
  for (let point = 0, passed = Infinity; passed > point; point += strideAt(point)) {
    passed = 0;
    let [isStopped, hasBegun] = [false, false];
    const late = [];
    const note = (result) => isStopped && late.push(result);
    const stop = db.watch(sql, note, { as: 'rows', onError: note });
    Driver.prototype.step = function () {
      hasBegun = true;
      if (passed++ === point) {
        isStopped = true;
        stop();
      }
      return step.call(this);
    };
    while (!hasBegun) await turns(1);
    await settled(db);
    await db.exec('UPDATE t SET amount = 199 - amount WHERE id % 3 > 0');
    await settled(db);
    Driver.prototype.step = step;
    stop();
    const left = [late, engine.head.pins, engine.commitListeners.size, engine.admission.caches.size];
    expect(left, `at point ${point}`).toEqual([[], 1, 0, 0]);
  }
  await db.exec('DROP TABLE t');
  expect(db.memory().used).toBe(0);
});

const COMMITS = Number(process.env.SOAK_COMMITS ?? 1600);
const ROUNDS = 8;
const ROWS = 2000;

test('watches keep their results, and the memory level, over many small commits', async () => {
  const db = await openForTest(
    { threads: 2 },
    `CREATE TABLE t (id INTEGER PRIMARY KEY, price INTEGER, note VARCHAR);
     INSERT INTO t SELECT i, i, 'a note that is long ' || i FROM range(${ROWS}) r(i)`,
  );
  // Prices only rise. So rows, groups and extremes all keep dying, and new ones take their places.
  const queries = [
    'SELECT sum(price / 4), min(price), max(note), count(DISTINCT price) FROM t',
    'SELECT price // 4 AS bucket, count(*) FROM t WHERE id < 40 GROUP BY 1 ORDER BY 1',
    'SELECT a.id, b.note FROM t a LEFT JOIN t b ON b.id = a.id + 1 AND b.price > a.price WHERE a.id < 40 ORDER BY 1',
    'SELECT id, note FROM t ORDER BY price DESC LIMIT 5',
  ];
  const watches = await Promise.all(queries.map((sql) => watched(db, sql)));
  const random = new Random(1);
  const tick = await db.prepare("UPDATE t SET price = $1::INTEGER, note = 'a note that is long ' || $1 WHERE id = $2");
  const peaks = [];
  for (let round = 0, price = ROWS; round < ROUNDS; round++) {
    let peak = 0;
    for (let commit = 1; commit <= COMMITS / ROUNDS; commit++) {
      await tick.exec([price++, random.below(random.pick(40, ROWS))]);
      if (commit % 25 > 0) continue;
      await turns(1);
      peak = Math.max(peak, db.memory().used);
      for (const { seen } of watches) seen.splice(0, seen.length - 1);
    }
    await compacted(db);
    for (const { check } of watches) await check('');
    peaks.push(peak);
  }
  if (process.env.SOAK_COMMITS) console.log('The most bytes in use in each round:', peaks.join(' '));
  // Each state grows until it is built again, so the level is a ceiling, however long the run.
  expect(Math.max(...peaks)).toBeLessThan(2 ** 20);
  for (const { stop } of watches) stop();
  await db.exec('DROP TABLE t');
  expect(db.memory().used).toBe(0);
}, 3_600_000);
