import { expect, test } from 'vitest';
import { arrays, compacted } from '../support/database.js';
import { evictEverything, openOnDisk, openOnDiskForTest, SimulatedDisk } from '../support/simulated-disk.js';

/** About 12 bytes a row, which no encoding makes smaller. */
const table = (name, rows) =>
  `CREATE TABLE ${name} (id INTEGER PRIMARY KEY, v DOUBLE); INSERT INTO ${name} SELECT i, i / 3 FROM range(${rows}) r(i)`;
const KB = 1024;

test('the file stays near the size of its data under endless updates', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, table('t', 100_000));
  const sizes = [];
  for (let round = 0; round < 120; round++) {
    await db.exec(`UPDATE t SET v = v + 1 WHERE id % 10 = ${round % 10}`);
    for (let step = 0; step < 5; step++) await db.exec('UPDATE t SET v = v + 0 WHERE id = ?', [round * 5 + step]);
    sizes.push(disk.bytes.length);
  }
  expect(disk.counts.bytesWritten).toBeGreaterThan(12 * 1200 * KB);
  expect(Math.max(...sizes)).toBeLessThan(4 * 1200 * KB);
  expect(await arrays(db, 'SELECT count(*) FROM t WHERE abs(v - id / 3 - 12) < 1e-6')).toEqual([[100_000]]);
});

test('small commits go round in one log, and each checkpoint writes only what is new', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, `${table('large', 200_000)}; ${table('t', 10)}`);
  const size = disk.bytes.length;
  const { bytesWritten, flush } = await disk.during(async () => {
    for (let step = 0; step < 3000; step++) await db.exec('UPDATE t SET v = ? WHERE id = ?', [step, step % 10]);
  });
  expect(flush).toBeGreaterThan(3000);
  expect(flush).toBeLessThan(3030);
  expect(bytesWritten).toBeLessThan(3000 * 400);
  expect(disk.bytes.length).toBeLessThan(size + 32 * KB);
});

test('CHECKPOINT gives back what deletes have freed, wherever in the file that lay', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDisk(disk);
  await db.exec([table('a', 300_000), table('b', 100_000), table('c', 300_000), table('d', 50_000)].join(';'));
  await evictEverything(db);
  await db.exec('DROP TABLE a; DELETE FROM c WHERE id % 10 > 0');
  expect(disk.bytes.length).toBeGreaterThan(8000 * KB);
  await db.exec('CHECKPOINT');
  expect(disk.bytes.length).toBeLessThan(1.15 * 180_000 * 12);
  await db.close();
  const again = await openOnDiskForTest(disk);
  const sums = await arrays(
    again,
    'SELECT count(*), round(sum(v * 3 - id)) FROM (FROM b UNION ALL FROM c UNION ALL FROM d)',
  );
  expect(sums).toEqual([[180_000, 0]]);
});

test.each([
  ['closes a gap that no column fits', Infinity, 1.1],
  ['leaves that gap if the disk has no room for the copies', 0, 1.7],
])('CHECKPOINT %s', async (_, room, mostTimesData) => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk);
  for (const [name, rows] of Object.entries({ small: 60_000, large: 200_000 }))
    await db.exec(`CREATE TABLE ${name} AS SELECT i / 3 AS v FROM range(${rows}) r(i); CHECKPOINT`);
  disk.capacity = disk.bytes.length + 300 * KB + room;
  await db.exec('DROP TABLE small; CHECKPOINT');
  expect(disk.bytes.length).toBeLessThan(mostTimesData * 200_000 * 8);
  await evictEverything(db);
  expect(await arrays(db, 'SELECT count(*), round(sum(v * 3)) FROM large')).toEqual([[200_000, 19_999_900_000]]);
});

test('a snapshot can still load what has since been dropped, moved and written over', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, `${table('a', 200_000)}; ${table('b', 100_000)}; DROP TABLE a`);
  const snapshot = db.snapshot();
  await evictEverything(db);
  await db.exec(`DROP TABLE b; CHECKPOINT; CREATE TABLE c AS SELECT hash(i) AS h FROM range(300000) r(i)`);
  expect(await arrays(snapshot, 'SELECT count(*), max(v) FROM b WHERE id >= 0')).toEqual([[100_000, 33_333]]);
  snapshot.close();
  await db.exec('DROP TABLE c; CHECKPOINT');
  await compacted(db);
  expect(disk.bytes.length).toBeLessThan(80 * KB);
  expect(db.memory().used).toBeLessThan(32 * KB);
});
