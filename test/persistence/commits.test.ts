import { expect, test, vi } from 'vitest';
import { arrays, compacted, engineOf } from '../support/database.js';
import { openOnDisk, openOnDiskForTest, SimulatedDisk } from '../support/simulated-disk.js';

const SETUP = 'CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER); INSERT INTO t VALUES (0, 0)';
const PATIENCE = { timeout: 60_000 };
const ids = async (db) => (await arrays(db, 'SELECT id FROM t ORDER BY id')).flat();

/** What a process that is killed now would leave. */
async function afterKill(disk, read = ids) {
  const db = await openOnDisk(new SimulatedDisk(disk.bytes.slice()));
  return read(db).finally(() => db.close());
}

/** Holds the next flush back. Gives a promise of its start, and the functions that end it. */
function holdFlush(disk) {
  const held = {};
  held.started = new Promise((onStart) => {
    disk.intercept = ({ kind }) => {
      if (kind !== 'flush') return;
      disk.intercept = undefined;
      onStart();
      return new Promise((resolve, reject) =>
        Object.assign(held, { pass: resolve, fail: () => reject(new Error('EIO')) }),
      );
    };
  });
  return held;
}

test('a small commit is one write and one flush', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  const work = await disk.during(() => db.exec('INSERT INTO t VALUES (1, 1)'));
  expect(work).toMatchObject({ write: 1, flush: 1, read: 0 });
  expect(work.bytesWritten).toBeLessThan(300);
});

test("the first record of a log flushes the header's second copy, and later ones only themselves", async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, `${SETUP}; CHECKPOINT`);
  await db.exec('INSERT INTO t VALUES (1, 1)');
  disk.history = [];
  for (const id of [2, 3]) await db.exec('INSERT INTO t VALUES (?, 1)', [id]);
  const flushes = disk.history.filter(({ kind }) => kind === 'flush');
  expect(flushes.map(({ only }) => only !== undefined)).toEqual([false, true]);
});

test('a hundred writers at once share their flushes', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  const held = holdFlush(disk);
  const { flush } = await disk.during(async () => {
    const writes = Array.from({ length: 100 }, (_, id) => db.exec('INSERT INTO t VALUES (?, 1)', [id + 1]));
    // A transaction gets its turn once all of them have had theirs.
    const tx = await db.begin();
    await held.started;
    await tx.rollback();
    held.pass();
    await Promise.all(writes);
  });
  expect(flush).toBe(2);
  expect(await afterKill(disk)).toHaveLength(101);
});

test('no query, snapshot, copy or watch sees a commit before it has been flushed', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  const seen = [];
  db.watch('SELECT count(*)::INTEGER AS n FROM t', (table) => seen.push(table.get(0).n));
  await vi.waitFor(() => expect(seen).toEqual([1]), PATIENCE);
  const held = holdFlush(disk);
  const write = db.exec('INSERT INTO t VALUES (1, 1)');
  await held.started;
  const snapshot = db.snapshot();
  const saved = await db.save();
  expect([
    await ids(db),
    await ids(db.connect()),
    await ids(snapshot),
    await afterKill({ bytes: saved }),
    seen,
  ]).toEqual([[0], [0], [0], [0], [1]]);
  held.pass();
  await write;
  expect(await ids(db)).toEqual([0, 1]);
  await vi.waitFor(() => expect(seen).toEqual([1, 2]), PATIENCE);
});

test('a failed flush rejects its commit and those that built on it, and the database goes on without them', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  const held = holdFlush(disk);
  const first = db.exec('INSERT INTO t VALUES (1, 1)');
  await held.started;
  const second = db.exec('INSERT INTO t VALUES (2, 2)');
  const tx = await db.begin();
  await tx.exec('INSERT INTO t SELECT max(id) + 1, 3 FROM t');
  held.fail();
  for (const write of [first, second]) await expect(write).rejects.toMatchObject({ code: 'IO' });
  expect([await ids(db), await afterKill(disk)]).toEqual([[0], [0]]);
  await expect(tx.commit()).rejects.toMatchObject({ code: 'IO' });
  await db.exec('INSERT INTO t VALUES (2, 5)');
  expect([await ids(db), await afterKill(disk)]).toEqual([
    [0, 2],
    [0, 2],
  ]);
});

const insertsOf = (...keys) => keys.map((id) => `INSERT INTO t VALUES (${id}, 1)`).join('; ');

test("a script's writes share their flushes, and its reads see them", async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  const held = holdFlush(disk);
  const { flush } = await disk.during(async () => {
    const rows = arrays(db, `${insertsOf(1, 2, 3, 4, 5)}; SELECT count(*) FROM t`);
    await held.started;
    await vi.waitFor(() => expect(engineOf(db).head.findTable('t').rowCount).toBe(6), PATIENCE);
    held.pass();
    expect(await rows).toEqual([[6]]);
  });
  expect(flush).toBe(2);
  expect(await afterKill(disk)).toHaveLength(6);
});

test('the writes before the error of a script have lasted when it rejects', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  await expect(db.exec(insertsOf(1, 2, 0, 3))).rejects.toMatchObject({ code: 'CONSTRAINT' });
  expect([await afterKill(disk), await ids(db)]).toEqual([
    [0, 1, 2],
    [0, 1, 2],
  ]);
});

test('a script does not go on without a write whose flush has failed', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  const held = holdFlush(disk);
  const script = db.exec(insertsOf(1, 2));
  // This takes the turn between the two, and keeps it until the first has been taken back.
  const tx = await db.begin();
  await held.started;
  held.fail();
  await vi.waitFor(() => expect(engineOf(db).durability.failed).toBeDefined(), PATIENCE);
  const after = script.catch(({ code }) => code);
  await tx.rollback();
  expect(await after).toBe('IO');
  expect([await ids(db), await afterKill(disk)]).toEqual([[0], [0]]);
});

const LARGE = 'INSERT INTO t SELECT i, hash(i) % 1000000 FROM range(100, 100000) r(i)';

test.each(['INSERT INTO t VALUES (100, 1)', LARGE, 'CHECKPOINT'])(
  'whichever call of the disk fails, %s is whole or absent',
  async (sql) => {
    for (let failing = 0, calls = 1; failing < calls; failing++) {
      const disk = new SimulatedDisk();
      const db = await openOnDisk(disk);
      await db.exec(`${SETUP}; INSERT INTO t VALUES (1, 1)`);
      const count = (of) => arrays(of, 'SELECT count(*) FROM t');
      calls = 0;
      disk.intercept = () => {
        if (calls++ === failing) throw new Error('EIO');
      };
      const { changes = 0, code = 'IO' } = await db.exec(sql).catch((error) => error);
      disk.intercept = undefined;
      expect([code, await count(db), await afterKill(disk, count)]).toEqual(['IO', [[2 + changes]], [[2 + changes]]]);
      await db.exec('INSERT INTO t VALUES (-1, 1)');
      await db.close();
      expect(await afterKill(disk, count)).toEqual([[3 + changes]]);
    }
  },
);

test('while the disk keeps failing every commit rejects, and queries go on', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  const before = db.memory().used;
  disk.intercept = ({ kind }) => kind !== 'read' && Promise.reject(new Error('EIO'));
  for (const sql of ['INSERT INTO t VALUES (1, 1)', LARGE, 'DROP TABLE t'])
    await expect(db.exec(sql)).rejects.toMatchObject({ code: 'IO' });
  expect(await ids(db)).toEqual([0]);
  expect(db.memory().used).toBeLessThan(before + 10_000);
  await db.exec('CREATE TEMP TABLE scratch AS FROM t');
  disk.intercept = undefined;
});

test('a full disk rejects a commit, keeps the earlier ones, and still lets rows be deleted to make room', async () => {
  const disk = new SimulatedDisk();
  const first = await openOnDisk(disk);
  await first.exec(`${SETUP}; CREATE TABLE big AS SELECT hash(i) AS h FROM range(200000) r(i)`);
  disk.capacity = disk.bytes.length;
  await expect(first.exec(LARGE)).rejects.toThrow(/no space left/);
  await first.exec('INSERT INTO t VALUES (1, 1)');
  await first.close();
  disk.capacity = disk.bytes.length;
  const db = await openOnDiskForTest(disk);
  expect(await ids(db)).toEqual([0, 1]);
  await db.exec('DROP TABLE big');
  await db.exec(LARGE);
  expect(await afterKill(disk)).toHaveLength(99_902);
});

test('a commit that waits for the disk is not undone by its signal, nor by close', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  const held = holdFlush(disk);
  const controller = new AbortController();
  const write = db.exec('INSERT INTO t VALUES (1, 1)', [], { signal: controller.signal });
  await held.started;
  controller.abort();
  const closing = db.close();
  held.pass();
  expect(await write).toEqual({ changes: 1 });
  await closing;
  expect(await afterKill(disk)).toEqual([0, 1]);
});

test('a number that a query has drawn from a sequence is not given again after a kill', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, 'CREATE SEQUENCE s START 5');
  const next = (of) => arrays(of, "SELECT nextval('s')");
  for (const [reader, number] of [
    [db, 5],
    [db, 6],
    [db.snapshot(), 7],
    [db.connect(), 8],
  ])
    expect([await next(reader), await afterKill(disk, next)]).toEqual([[[number]], [[number + 1]]]);
  expect(await db.transaction(next)).toEqual([[9]]);
  expect(await afterKill(disk, next)).toEqual([[10]]);
});

test('temporary objects stay in memory, and queries write nothing', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, {}, SETUP);
  const work = await disk.during(async () => {
    for (const client of [db, db.connect()])
      await client.exec(`CREATE TEMP TABLE a AS FROM range(100000); CREATE TEMP VIEW b AS FROM a; CREATE TEMP MACRO c() AS 1;
        CREATE TEMP SEQUENCE d; SELECT nextval('d'); DELETE FROM a WHERE range > 9; FROM t`);
    await compacted(db);
  });
  expect(work).toMatchObject({ write: 0, flush: 0 });
  await db.exec('CHECKPOINT');
  expect(await afterKill(disk, (again) => arrays(again, 'SELECT table_name FROM information_schema.tables'))).toEqual([
    ['t'],
  ]);
});

test('relaxed commits are written before they resolve, and flushed a little later', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, { durability: 'relaxed' }, SETUP);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  try {
    await db.exec('CHECKPOINT; INSERT INTO t VALUES (1, 1)');
    expect(await disk.during(() => db.exec('INSERT INTO t VALUES (2, 1)'))).toMatchObject({ write: 1, flush: 0 });
    expect(await afterKill(disk)).toEqual([0, 1, 2]);
    expect(await disk.during(() => vi.advanceTimersByTimeAsync(200))).toMatchObject({ write: 0, flush: 1 });
  } finally {
    vi.useRealTimers();
  }
});

test('a write does not reject for the failure of the merge that follows it', async () => {
  const count = (of) => arrays(of, 'SELECT count(*) FROM t');
  const setup = `CREATE TABLE t AS SELECT hash(i) AS h, i FROM range(20000) r(i);
    CREATE TEMP TABLE ballast AS SELECT i::DOUBLE AS a FROM range(680000) r(i)`;
  vi.spyOn(console, 'error').mockImplementation(() => {});
  let failedMerges = 0;
  for (let failing = 0, calls = 1; failing < calls; failing++) {
    const disk = new SimulatedDisk();
    const db = await openOnDisk(disk, { memoryLimit: 2 ** 23 });
    await db.exec(setup);
    await compacted(db);
    calls = 0;
    disk.intercept = ({ kind }) => kind !== 'read' && calls++ === failing && Promise.reject(new Error('ENOSPC'));
    const { changes = 0 } = await db.exec('DELETE FROM t WHERE i % 4 = 0').catch((error) => error);
    disk.intercept = undefined;
    expect([await count(db), await afterKill(disk, count)]).toEqual([[[20_000 - changes]], [[20_000 - changes]]]);
    failedMerges += Number(
      changes > 0 && (await arrays(db, 'SELECT sum(deleted_rows) FROM morseldb_storage'))[0][0] > 0,
    );
    await db.close();
  }
  vi.restoreAllMocks();
  expect(failedMerges).toBeGreaterThan(0);
});
