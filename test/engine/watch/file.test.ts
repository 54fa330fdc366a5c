import { expect, test } from 'vitest';
import { turns } from '../../pipeline/support.js';
import { engineOf } from '../../support/database.js';
import { evictEverything, openOnDiskForTest, SimulatedDisk } from '../../support/simulated-disk.js';
import { settled, spyOnStates, watched } from './support.js';

const SETUP = `CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, note VARCHAR);
  INSERT INTO t SELECT i, i, 'a note that is long ' || i FROM range(30000) r(i)`;
const TOTAL = 'SELECT sum(n), min(note) FROM t';

test('a deleted row is read from the file, where its columns have been evicted', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  await evictEverything(db);
  const work = spyOnStates();
  const { check } = await watched(db, TOTAL);
  for (const id of [0, 1]) {
    await evictEverything(db);
    await check(`DELETE FROM t WHERE id = ${id}`);
  }
  expect(work).toMatchObject({ load: 1, errors: [] });
});

test('the rows of a backlog stay readable when their rowset has left the file, and its space is used again', async () => {
  const db = await openOnDiskForTest(new SimulatedDisk(), {}, SETUP);
  const work = spyOnStates();
  const { check } = await watched(db, TOTAL);
  await evictEverything(db);
  // The watch does not get its turn until all of this is over.
  const { platform } = engineOf(db);
  const [{ yieldToHost }, held] = [platform, []];
  platform.yieldToHost = (task) => held.push(task);
  await db.exec('DELETE FROM t WHERE id < 2');
  platform.yieldToHost = yieldToHost;
  for (const name of ['a', 'b', 'c']) {
    await db.exec(`CREATE TABLE ${name} AS SELECT hash(i) AS h FROM range(30000) r(i); CHECKPOINT`);
    await evictEverything(db);
  }
  for (const task of held) task();
  await check('');
  expect(work).toMatchObject({ load: 1, errors: [] });
});

test('a commit is not shown before it is durable, nor at all if its flush fails', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  const { seen, check } = await watched(db, TOTAL);
  disk.intercept = async ({ kind }) => {
    if (kind !== 'flush') return;
    disk.intercept = undefined;
    await turns(20);
    throw new Error('unplugged');
  };
  await expect(db.exec('DELETE FROM t WHERE id = 0')).rejects.toMatchObject({ code: 'IO' });
  await settled(db);
  expect(seen).toHaveLength(1);
  await check('DELETE FROM t WHERE id = 5');
  expect(seen).toHaveLength(2);
});
