import { expect, test } from 'vitest';
import { turns } from '../../pipeline/support.js';
import { arrays, engineOf, openForTest } from '../../support/database.js';
import { evictEverything, openOnDiskForTest, SimulatedDisk } from '../../support/simulated-disk.js';
import { commitOf, insertInto, queryOf, Random, TABLES } from './random.js';
import { AS_ARRAYS, settled, spyOnStates } from './support.js';

const [FIRST_SEED, SEEDS] = (process.env.RANDOM_WATCHES ?? '2:2').split(':').map(Number);
const WATCHES = 10;
const COMMITS = 24;

function textOf(sql, rows) {
  const lines = rows.map((row) => JSON.stringify(row, (_, value) => (typeof value === 'bigint' ? `${value}` : value)));
  return (/ORDER BY c0/.test(sql) ? lines : lines.sort()).join('\n');
}

/** Each result must be that of a version, and of a later one than the result before. */
function expectInOrder({ sql, delivered, versions }, scripts) {
  const where = `after ${scripts.join('; ').slice(0, 400)}`;
  // The same values in another type are another result.
  const isRetyped = scripts.some((script) => script.includes('TYPE'));
  let version = -1;
  for (const [position, result] of delivered.entries()) {
    if (!isRetyped) expect(result, `${where}, again: ${sql}`).not.toBe(delivered[position - 1]);
    version = versions.indexOf(result, version + 1);
    if (version < 0) expect(result, `${where}: ${sql}`).toBe(`one of the versions, such as\n${versions.at(-1)}`);
  }
  expect(delivered.at(-1), `${where}, at the end: ${sql}`).toBe(versions.at(-1));
}

test.each(Array.from({ length: SEEDS }, (_, index) => FIRST_SEED + index))(
  'with the seed %i, every result of a random watch is that of a fresh query',
  async (seed) => {
    const random = new Random(seed);
    const rows = [insertInto(random, 'a', 400), insertInto(random, 'b', 40), insertInto(random, 'c', 30)];
    const settings = seed % 3 === 0 ? 'SET chunk_rows = 16; SET morsel_rows = 64' : '';
    const options = { threads: seed % 4 === 3 ? 2 : 1 };
    const setup = [TABLES, ...rows, settings].join(';');
    const isOnFile = seed % 2 === 0;
    const db = await (isOnFile ? openOnDiskForTest(new SimulatedDisk(), options, setup) : openForTest(options, setup));
    const work = spyOnStates();
    const watches = Array.from({ length: WATCHES }, (_, position) => {
      const watch = { sql: queryOf(random), delivered: [], versions: [] };
      const onResult = (result) => {
        watch.delivered.push(textOf(watch.sql, result));
        // A slow callback has changes applied while it waits. Its last turn comes before `settled` ends.
        return position % 3 === 0 ? turns(2) : undefined;
      };
      const onError = (error) => watch.delivered.push(error.stack);
      return { ...watch, stop: db.watch(watch.sql, onResult, { ...AS_ARRAYS, onError }) };
    });
    // A snapshot keeps each version, so that no query comes between the commits of a burst.
    const snapshots = [db.snapshot()];
    engineOf(db).commitListeners.add(() => snapshots.push(db.snapshot()));
    const scripts = [];
    const writes = [];
    while (watches.some(({ delivered }) => delivered.length === 0)) await turns(1);
    for (let commit = 1; commit <= COMMITS; commit++) {
      const script = commitOf(random);
      writes.push(db.exec(script).catch((error) => expect(error.code, `${script}: ${error}`).toBe('CONSTRAINT')));
      scripts.push(script);
      // Commits that are not awaited share a flush.
      if (random.below(3) > 0) await writes.at(-1);
      if (commit < COMMITS && random.below(2) === 0) {
        await turns(random.below(2));
        continue;
      }
      await Promise.all(writes.splice(0));
      await settled(db);
      await settled(db);
      for (const watch of watches) {
        for (const snapshot of snapshots) watch.versions.push(textOf(watch.sql, await arrays(snapshot, watch.sql)));
        expectInOrder(watch, scripts);
        watch.delivered.splice(0, watch.delivered.length - 1);
        watch.versions.splice(0, watch.versions.length - 1);
      }
      for (const snapshot of snapshots.splice(0)) snapshot.close();
      scripts.length = 0;
      if (isOnFile) await evictEverything(db);
    }
    expect(work.errors).toEqual([]);
    expect(work.apply).toBeGreaterThan(work.load);
    for (const { stop } of watches) stop();
    await db.exec('DROP VIEW v; DROP TABLE a; DROP TABLE b; DROP TABLE c');
    for (const snapshot of snapshots) snapshot.close();
    if (isOnFile) await evictEverything(db);
    // An open file keeps a buffer of its own.
    const { kernels } = engineOf(db).heap;
    expect(isOnFile ? kernels.storedBytes() + kernels.workingBytes() : db.memory().used).toBe(0);
  },
);
