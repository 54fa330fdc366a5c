import { afterEach, describe, expect, test } from 'vitest';
import { Driver } from '../../../src/pipeline/driver.js';
import { Heap } from '../../../src/wasm/heap.js';
import { openWatched } from '../../pipeline/support.js';
import { arrays, engineOf } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { answerOf } from '../../support/oracle.js';
import { isSweeping } from '../../support/sweep.js';
import { CONTENTS, FILES, NESTED_CALLS, NESTED_ROWS, QUERIES, setupOf, WRITES } from './workload.js';

const SETUP = setupOf(200);
const STOP = new Error('stop');
/** The long sweeps try their first points, and then thin out, more slowly in `test:sweeps`. SWEEP=all tries every one. */
const strideAt = (point) => (process.env.SWEEP === 'all' ? 1 : 1 + (point >> (isSweeping ? 4 : 2)));

const { allocate } = Heap.prototype;
const { step } = Driver.prototype;
function disarm() {
  Heap.prototype.allocate = allocate;
  Driver.prototype.step = step;
}
afterEach(disarm);

const refuseWhen = (isDue) => {
  Heap.prototype.allocate = function (owner, bytes) {
    return allocate.call(this, owner, isDue() ? this.limit : bytes);
  };
};
const isOutOfMemory = (error) =>
  error.code === 'OUT_OF_MEMORY' && /^Out of memory in .+memoryLimit of 268435456( \(line .*)?$/s.test(error.message);

/** `arm` gets a function that counts a point, and gives how far past the chosen one it is. */
const FAULTS = {
  'one failed allocation': { arm: (pass) => refuseWhen(() => pass() === 0), isExpected: isOutOfMemory },
  'no more memory': { arm: (pass) => refuseWhen(() => pass() >= 0), isExpected: isOutOfMemory },
  'a cancel': {
    arm(pass, cancel) {
      Driver.prototype.step = function () {
        if (pass() === 0) cancel();
        return step.call(this);
      };
    },
    isExpected: (error) => error === STOP,
  },
};

/** Runs the work with the fault at its first point, its second, and so on, until it ends before the fault is due. */
async function sweep(fault, run, verify) {
  let failures = 0;
  for (let point = 0; ; point += strideAt(point)) {
    const controller = new AbortController();
    let passed = 0;
    fault.arm(
      () => passed++ - point,
      () => controller.abort(STOP),
    );
    const outcome = await run({ signal: controller.signal }).then(
      (result) => ({ result }),
      (error) => ({ error }),
    );
    disarm();
    if (outcome.error && !fault.isExpected(outcome.error)) throw outcome.error;
    await verify(outcome, `at point ${point}`);
    if (passed <= point) return expect(failures).toBeGreaterThan(1);
    failures += Number('error' in outcome);
  }
}

/** Much cheaper than a deep comparison, which is left to describe a difference. */
function expectRows(rows, expected, where) {
  if (JSON.stringify(rows) !== JSON.stringify(expected)) expect(rows, where).toEqual(expected);
}

describe.each([
  ['one failed allocation', 1],
  ['no more memory', 2],
  ['a cancel', 2],
])('%s, on %i threads', (faultName, threads) => {
  const fault = FAULTS[faultName];
  const open = async (settings = '') => (await openWatched(threads, `${SETUP}; SET morsel_rows = 64; ${settings}`)).db;

  test.each(Object.entries(QUERIES))(
    'anywhere in %s leaves nothing behind',
    async (_, { sql, method, settings = '', shows }) => {
      const db = await open(`SET join_method = '${method ?? 'auto'}'; ${settings}`);
      if (shows) expect((await db.rows(`EXPLAIN ${sql}`))[0].plan).toContain(shows);
      const [answer, contents] = [await answerOf(SETUP, sql), await answerOf(SETUP, CONTENTS)];
      const { used } = db.memory();
      await sweep(
        fault,
        (options) => db.rows(sql, [], { ...options, rowMode: 'array' }),
        async ({ result }, where) => {
          if (result) expectRows(result, answer, where);
          expect([db.memory().used, engineOf(db).head.pins], where).toEqual([used, 1]);
          expectRows(await arrays(db, CONTENTS), contents, where);
        },
      );
      await db.exec('DROP TABLE t');
      expect(db.memory().used).toBe(0);
    },
  );

  test.each(Object.entries(WRITES))('anywhere in %s changes all or nothing', async (_, { sql, data, oracle = sql }) => {
    const db = await open();
    for (const [name, content] of Object.entries(FILES)) db.register(name, Buffer.from(content));
    const [before, after] = [await answerOf(SETUP, CONTENTS), await answerOf(`${SETUP}; ${oracle}`, CONTENTS)];
    const engine = engineOf(db);
    let [{ head }, { used }] = [engine, db.memory()];
    await sweep(
      fault,
      (options) => (data ? db.insert('t', data, { ...options, onConflict: 'ignore' }) : db.exec(sql, [], options)),
      async ({ error }, where) => {
        if (error) expect([db.memory().used, engine.head === head, head.pins], where).toEqual([used, true, 1]);
        expectRows(await arrays(db, CONTENTS), error ? before : after, where);
        if (error) return;
        // A write may also succeed without what it was refused, such as the room to merge.
        await db.exec('DROP TABLE t');
        expect(db.memory().used, where).toBe(0);
        await db.exec(SETUP);
        [{ head }, { used }] = [engine, db.memory()];
      },
    );
  });

  test.each(Object.entries(NESTED_CALLS))('anywhere in %s leaves nothing behind', async (_, call) => {
    const { db } = await openWatched(threads, '');
    await db.insert('n', NESTED_ROWS, { create: true });
    const path = `${folderWith()}/n.parquet`;
    await db.exec(`COPY n TO '${path}'`);
    const given = { path, table: await db.query('FROM n') };
    const { used } = db.memory();
    await sweep(
      fault,
      (options) => call(db, given, options),
      async ({ error }, where) => {
        if (!error) expect(await db.rows('FROM copy'), where).toEqual(NESTED_ROWS);
        if (!error) await db.exec('DROP TABLE copy');
        expect([db.memory().used, engineOf(db).head.pins], where).toEqual([used, 1]);
      },
    );
  });
});
