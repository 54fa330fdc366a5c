import { afterEach, expect, test, vi } from 'vitest';
import { Heap } from '../../src/wasm/heap.js';
import { arrays, engineOf } from '../support/database.js';
import { evictEverything, openOnDisk, openOnDiskForTest, SimulatedDisk } from '../support/simulated-disk.js';

// Memory runs out for good at the first allocation of some work, then at the second, and so on until it gets through.

const SETUP = `CREATE SEQUENCE ids; CREATE TABLE t (id INTEGER PRIMARY KEY, s VARCHAR, l INTEGER[]); CREATE INDEX by_s ON t (s);
  INSERT INTO t SELECT i, 'text ' || i % 9, [i] FROM range(300) r(i); DELETE FROM t WHERE id < 10`;
const CONTENT = 'SELECT count(*), sum(l[1]), max(s) FROM t';
const BEFORE = [[290, 44_805, 'text 8']];

const { allocate } = Heap.prototype;
function disarm() {
  Heap.prototype.allocate = allocate;
}
afterEach(disarm);

async function sweep(run, afterFailure) {
  for (let point = 0; ; point += 1 + (point >> 4)) {
    let passed = 0;
    Heap.prototype.allocate = function (owner, bytes) {
      return allocate.call(this, owner, passed++ >= point ? this.limit : bytes);
    };
    const outcome = await run().then(
      (result) => ({ result }),
      (error) => ({ error }),
    );
    disarm();
    if (!outcome.error) {
      expect(point).toBeGreaterThan(1);
      return outcome.result;
    }
    expect(outcome.error, `at point ${point}`).toMatchObject({ code: 'OUT_OF_MEMORY' });
    await afterFailure();
  }
}

test.each([
  ['a scan', (db) => arrays(db, CONTENT), BEFORE, BEFORE],
  ['a lookup', (db) => arrays(db, "SELECT count(*) FROM t WHERE s = 'text 1' AND id < 20"), [[2]], BEFORE],
  ['an insert', (db) => db.exec("INSERT INTO t VALUES (5, 'z', [5])"), { changes: 1 }, [[291, 44_810, 'z']]],
  ['a merge', (db) => db.exec('CHECKPOINT'), { changes: 0 }, BEFORE],
  ['a copy', (db) => db.save().then(({ length }) => length > 0), true, BEFORE],
])('%s of columns that are in the file leaves nothing behind when memory runs out', async (_, run, expected, after) => {
  const db = await openOnDiskForTest(new SimulatedDisk(), {}, SETUP);
  await evictEverything(db);
  const { used } = db.memory();
  const result = await sweep(
    () => run(db),
    // A load may outlive the statement that began it.
    () =>
      vi.waitFor(
        async () => {
          await evictEverything(db);
          expect([db.memory().used, engineOf(db).store.heldBytes]).toEqual([used, 0]);
        },
        { interval: 1 },
      ),
  );
  expect([result, await arrays(db, CONTENT)]).toEqual([expected, after]);
});

test('opening says that memory ran out, and not that the file is damaged', async () => {
  const disk = new SimulatedDisk();
  await (await openOnDiskForTest(disk, {}, SETUP)).close();
  const db = await sweep(
    () => openOnDisk(disk),
    () => {},
  );
  expect(await arrays(db, CONTENT).finally(() => db.close())).toEqual(BEFORE);
});
