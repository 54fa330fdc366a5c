import { expect, test } from 'vitest';
import { arrays, compacted, engineOf, openForTest } from '../support/database.js';
import { openOnDisk, openOnDiskForTest, SimulatedDisk } from '../support/simulated-disk.js';

// Three writers change a table each, at once, in a file whose data is larger than the memory, on a disk that is slow
// by turns and sometimes fails. What resolves is then run on a database in memory too. SEED and STEPS make other runs.

const TABLES = {
  keyed: '(id INTEGER PRIMARY KEY, n INTEGER, s VARCHAR, l INTEGER[])',
  heap: '(id INTEGER, n INTEGER, s VARCHAR, l INTEGER[])',
  parted: '(id INTEGER PRIMARY KEY, n INTEGER, s VARCHAR, l INTEGER[]) PARTITION BY HASH (id) PARTITIONS 3',
};
const OPTIONS = { threads: 2, memoryLimit: 6 * 2 ** 20 };

function randomNumbers(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** New rows have ids from `next` on. */
function statementsFor(table, next, random) {
  const insert = (count) =>
    `INSERT INTO ${table} (id, n, s, l) SELECT i, nullif(i % 50, 7), md5((i // 3)::VARCHAR), [i, i % 5] FROM range(${next}, ${next + count}) r(i)`;
  const low = random(next + 1);
  return [
    insert(1),
    insert(1 + random(100)),
    insert(4000),
    insert(random(4000)),
    `UPDATE ${table} SET n = n + 1 WHERE id = ${low}`,
    `UPDATE ${table} SET s = 'changed', l = NULL WHERE id BETWEEN ${low} AND ${low + random(1500)}`,
    `DELETE FROM ${table} WHERE id BETWEEN ${low} AND ${low + random(3000)}`,
    `DELETE FROM ${table} WHERE n = ${random(50)}`,
    `BEGIN; DELETE FROM ${table} WHERE id % 97 = ${random(97)}; ${insert(300)}; ${random(2) ? 'COMMIT' : 'ROLLBACK'}`,
    random(2) ? `CREATE INDEX IF NOT EXISTS ${table}_n ON ${table} (n)` : `DROP INDEX IF EXISTS ${table}_n`,
    `ALTER TABLE ${table} ${random(2) ? 'ADD COLUMN IF NOT EXISTS extra INTEGER DEFAULT 3' : 'DROP COLUMN IF EXISTS extra'}`,
    random(4) ? insert(2) : 'CHECKPOINT',
  ];
}

/** One column at a time, since all of them need not fit. */
async function digestOf(db, table) {
  const digest = [await arrays(db, `SELECT count(*), sum(id) FROM ${table} WHERE n = 3`)];
  for (const [column] of await arrays(db, `DESCRIBE ${table}`))
    digest.push(await arrays(db, `SELECT count(${column}), sum(hash(id, ${column}))::VARCHAR FROM ${table}`));
  return digest;
}

test('a database in a file agrees with one in memory, and so does what a kill would leave of it', async () => {
  const random = randomNumbers(Number(process.env.SEED ?? 1));
  const disk = new SimulatedDisk();
  const [db, inMemory] = [await openOnDisk(disk, OPTIONS), await openForTest()];
  for (const [table, columns] of Object.entries(TABLES))
    for (const each of [db, inMemory]) await each.exec(`CREATE TABLE ${table} ${columns}`);
  disk.intercept = ({ kind }) => {
    if (kind !== 'read' && random(150) === 0) throw new Error('EIO');
    return random(5) ? undefined : new Promise((resolve) => setTimeout(resolve, random(3)));
  };
  const outcomes = { resolved: 0, IO: 0 };
  const work = async (table) => {
    let held = { snapshot: db.snapshot(), digest: await digestOf(inMemory, table) };
    for (let step = 0; step < Number(process.env.STEPS ?? 90); step++) {
      const statements = statementsFor(table, step * 4000, random);
      const sql = statements[random(statements.length)];
      const outcome = await db.exec(sql).then(
        () => 'resolved',
        (error) => (error.code === 'IO' ? 'IO' : Promise.reject(error)),
      );
      outcomes[outcome]++;
      if (outcome === 'resolved') await inMemory.exec(sql);
      if (step % 15 < 14) continue;
      const digest = await digestOf(inMemory, table);
      const killed = await openOnDisk(new SimulatedDisk(disk.bytes.slice()), { readOnly: true });
      // A commit that has failed is sure to be gone from the file once a later one has succeeded.
      if (outcome === 'resolved' && sql.startsWith('INSERT'))
        expect(await digestOf(killed, table), sql).toEqual(digest);
      await killed.close();
      expect([await digestOf(db, table), await digestOf(held.snapshot, table)], sql).toEqual([digest, held.digest]);
      held.snapshot.close();
      held = { snapshot: db.snapshot(), digest };
    }
    held.snapshot.close();
  };
  await Promise.all(Object.keys(TABLES).map(work));
  disk.intercept = undefined;
  expect(outcomes.IO).toBeGreaterThan(0);
  expect(disk.counts.bytesRead).toBeGreaterThan(OPTIONS.memoryLimit);
  await db.close();

  const again = await openOnDisk(disk, OPTIONS);
  const { used } = (await openOnDiskForTest(new SimulatedDisk())).memory();
  for (const table of Object.keys(TABLES)) {
    expect(await digestOf(again, table)).toEqual(await digestOf(inMemory, table));
    await again.exec(`DROP TABLE ${table}`);
  }
  await compacted(again);
  expect(again.memory().used).toBe(used);
  expect(engineOf(again).store.heldBytes).toBe(0);
  await again.close();
});
