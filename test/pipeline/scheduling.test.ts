import { expect, test } from 'vitest';
import { FeedbackQueue } from '../../src/pipeline/feedback-queue.js';
import { arrays, engineOf, openForTest, workOf } from '../support/database.js';
import { openWatched, sequence, turns } from './support.js';

function queueOf(entries) {
  const queue = new FeedbackQueue();
  for (const entry of entries) queue.put(entry);
  return queue;
}

/** Gives slices of a millisecond, and lists who got them. */
function serve(queue, slices) {
  return sequence(slices).map(() => {
    const entry = queue.take();
    queue.charge(entry, 1);
    queue.put(entry);
    return entry.name;
  });
}

test('entries that have run least go first, and those of one level in their order of arrival', () => {
  const queue = queueOf([5000, 20, 1, 500, 0, 3, 17].map((usedMs) => ({ usedMs })));
  expect(sequence(8).map(() => queue.take()?.usedMs)).toEqual([1, 0, 3, 20, 17, 500, 5000, undefined]);
  expect(queue.size).toBe(0);
});

test('a level gets twice the time of the one below, so none starves', () => {
  const served = serve(
    queueOf([
      { name: 'old', usedMs: 2000 },
      { name: 'young', usedMs: 200 },
    ]),
    90,
  );
  expect(['young', 'old'].map((name) => served.filter((other) => other === name).length)).toEqual([60, 30]);
});

test('a newcomer goes next, but its level has saved no credit while it stood empty', () => {
  const queue = queueOf([{ name: 'old', usedMs: 2000 }]);
  serve(queue, 1000);
  queue.put({ name: 'new', usedMs: 200 });
  const served = serve(queue, 12);
  expect(served[0]).toBe('new');
  expect(served).toContain('old');
});

test.each([1, 2])('a short query overtakes endless ones, on %i threads', async (threads) => {
  const db = await openForTest({ threads });
  const controller = new AbortController();
  const endless = sequence(3).map(() =>
    db.rows('SELECT max(range % 7) FROM range(100000000000000)', [], { signal: controller.signal }).catch(String),
  );
  await turns(10);
  expect(await arrays(db, 'SELECT sum(range) FROM range(200000)')).toEqual([[(200_000 * 199_999) / 2]]);
  controller.abort('stopped');
  expect(await Promise.all(endless)).toEqual(['stopped', 'stopped', 'stopped']);
});

test.each(['shared', 'individual'])(
  'drivers with %s queues are taken back from workers that do not begin them',
  async (queue) => {
    const { db, watcher } = await openWatched(
      3,
      `CREATE TABLE t AS SELECT range AS id FROM range(3000); SET morsel_rows = 100; SET morsel_queue = '${queue}'`,
    );
    const held = [];
    for (const worker of engineOf(db).runtime.workers.running) {
      const { send } = worker;
      worker.send = (message) => held.push(() => send(message));
    }
    const { used } = db.memory();
    const { result, drivers } = await workOf(db, 'SELECT sum(id) FROM t');
    expect([result, db.memory().used]).toEqual([[[(3000 * 2999) / 2]], used]);
    expect(drivers('Scan t').map(({ rows }) => rows)).toEqual(queue === 'shared' ? [3000, 0, 0] : [1000, 1000, 1000]);

    // The query's memory is gone when the messages arrive.
    const made = [];
    watcher.onOperator = (_, { kind }) => made.push(kind);
    expect(held).toHaveLength(queue === 'shared' ? 2 : 4);
    for (const deliver of held) deliver();
    await turns(3);
    expect(made).toEqual([]);
  },
);

test('a latecomer does not wait for a whole burst, nor does the first of the burst starve', () => {
  const queue = new FeedbackQueue();
  for (let number = 0; number <= 200; number++) queue.put({ number, usedMs: 0 });
  expect(new Set([queue.take().number, queue.take().number])).toEqual(new Set([0, 200]));
});
