import { describe, expect, test } from 'vitest';
import { HeapStateLayout } from '../../../src/bindings/generated.js';
import { before, openWatched, turns } from '../../pipeline/support.js';
import { arrays, engineOf, openForTest } from '../../support/database.js';

const SETUP = 'CREATE TABLE t AS FROM range(1000) r(i); SET morsel_rows = 100';
const TOTAL = 'SELECT sum(i) FROM t';
const ENDLESS = 'SELECT sum(i % 7) FROM range(1000000000000) r(i)';
const DAMAGED = { code: 'INTERNAL', message: expect.stringContaining('can no longer be used') };

/** A module whose one function is `unreachable`: a trap that has written nothing. */
const TRAP = '0061736d0100000001040160000003020100070501016600000a05010300000b';
const trap = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(TRAP, 'hex'))).exports.f;

async function expectEveryCallToSaySo(db) {
  const calls = [db.rows(TOTAL), db.exec(''), db.insert('t', []), db.prepare(TOTAL), db.stream(TOTAL).next()];
  for (const { reason } of await Promise.allSettled(calls)) expect(reason).toMatchObject(DAMAGED);
  expect(() => db.snapshot()).toThrow(DAMAGED.message.sample);
  await db.close();
}

describe.each([
  ['the calling thread', 0],
  ['a worker', 1],
])('a trap on %s', (_, thread) => {
  async function failWith(fault, hook = 'pullChunk') {
    const { db, watcher } = await openWatched(2, SETUP);
    const { heap } = engineOf(db);
    const { used } = db.memory();
    const controller = new AbortController();
    const beside = db.rows(ENDLESS, [], { signal: controller.signal }).catch((error) => error);
    await turns(3);
    watcher.onOperator = (operator, { title }, { index }) => {
      if (!title.startsWith('Scan t') || index !== thread) return;
      if (hook === 'creation') fault(heap);
      else before(operator, hook, () => fault(heap));
    };
    await expect(db.rows(TOTAL)).rejects.toMatchObject({ code: 'INTERNAL' });
    watcher.onOperator = () => {};
    controller.abort('still running');
    return { db, used, beside: await beside };
  }

  test.each(['creation', 'prepare', 'close'])('at %s fails its query alone', async (hook) => {
    const { db, used, beside } = await failWith(trap, hook);
    expect([beside, db.memory().used, await arrays(db, TOTAL)]).toEqual(['still running', used, [[499500]]]);
  });

  test.each([
    ['outside the memory', (heap) => heap.kernels.clearBytes(heap.u8.length, 16)],
    [
      'after an overrun',
      (heap) => trap(heap.kernels.clearBytes([heap.allocate(0, 1e6), heap.allocate(0, 1e6)][0], 1e6 + 96)),
    ],
  ])('%s stops the database', async (_, fault) => {
    const { db, beside } = await failWith(fault, 'prepare');
    expect(beside).toMatchObject(DAMAGED);
    await expectEveryCallToSaySo(db);
  });
});

describe('a worker that dies', () => {
  const workerOf = (db) => engineOf(db).runtime.workers.running[0];

  test('while idle is done without', async () => {
    const db = await openForTest({ threads: 2 }, SETUP);
    await workerOf(db).terminate();
    expect([db.threads, await arrays(db, TOTAL)]).toEqual([1, [[499500]]]);
  });

  test('fails the query that it was running, and tables stay readable', async () => {
    const db = await openForTest({ threads: 3 }, SETUP);
    const { used } = db.memory();
    // Its scan is held up by the full stream, so that it cannot die within the allocator.
    const stream = db.stream('FROM range(1000000000000)');
    await stream.next();
    for (let last = -1; last !== db.memory().used; await new Promise((resolve) => setTimeout(resolve, 200)))
      last = db.memory().used;
    await workerOf(db).terminate();
    const drain = async () => {
      for await (const _ of stream);
    };
    await expect(drain()).rejects.toMatchObject({ code: 'INTERNAL', message: expect.stringContaining('died') });
    await db.exec('INSERT INTO t VALUES (500); DELETE FROM t WHERE i = 500');
    expect([db.threads, await arrays(db, TOTAL)]).toEqual([2, [[499000]]]);
    await db.exec('DROP TABLE t');
    expect([used > 0, db.memory().used]).toEqual([true, 0]);
  });

  // The wait for the lock takes seconds, so only the checked run has this.
  test.runIf(process.env.KERNELS === 'checked')(
    "with the allocator's lock stops the database, and nothing waits for ever",
    async () => {
      const db = await openForTest({ threads: 2, memoryLimit: 2 ** 24 }, SETUP);
      const { heap } = engineOf(db);
      const state = heap.u32.indexOf(2 ** 24, heap.u32.indexOf(db.memory().used)) * 4 - HeapStateLayout.limit;
      const running = db.rows(ENDLESS).catch((error) => error);
      await turns(3);
      const dying = workerOf(db).terminate();
      heap.atomicSet(state + HeapStateLayout.lock, 1);
      await dying;
      heap.atomicSet(state + HeapStateLayout.lock, 1);
      expect(await running).toMatchObject({ code: 'INTERNAL' });
      await expectEveryCallToSaySo(db);
    },
  );
});
