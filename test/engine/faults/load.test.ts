import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { arrays, engineOf, openForTest } from '../../support/database.js';

const MIB = 2 ** 20;
const ROWS = 20_000;
const TEXTS = `CREATE TABLE t AS SELECT i AS k, 'a text of some length, number ' || i AS s FROM range(${ROWS}) r(i)`;
const GROUPING = 'SELECT count(*), sum(n) FROM (SELECT s || k, count(*) AS n FROM t GROUP BY 1)';
const SORT = "SELECT k, s || 'x' FROM t ORDER BY 2 DESC";
const SUM = (ROWS * (ROWS - 1)) / 2;
const OUT_OF_MEMORY = { code: 'OUT_OF_MEMORY' };

const many = (count, run) => Promise.all(Array.from({ length: count }, (_, index) => run(index)));
const turn = () => new Promise((resolve) => setImmediate(resolve));

async function sumOfStream(stream) {
  let sum = 0;
  for await (const batch of stream) {
    for (const k of batch.getChildAt(0)) sum += Number(k);
    await turn();
  }
  return sum;
}

/** Resolves once some statement has been refused memory, and waits for it. */
async function untilOneWaits(db) {
  while (engineOf(db).admission.waiting.size === 0) await turn();
}

describe.each([1, 2])('on %i threads', (threads) => {
  const open = () => openForTest({ threads, memoryLimit: 16 * MIB }, `SET morsel_rows = 4096; ${TEXTS}`);
  const UNION = 'SELECT k FROM t UNION ALL SELECT min(k) FROM t GROUP BY s || k';

  test.each([
    ['groupings', (db) => arrays(db, GROUPING), [[ROWS, ROWS]]],
    ['joins', (db) => arrays(db, "SELECT count(*) FROM t a JOIN t b ON a.s || 'x' = b.s || 'x'"), [[ROWS]]],
    ['large results', async (db) => (await db.query(SORT)).numRows, ROWS],
    ['sorted streams', (db) => sumOfStream(db.stream(SORT)), SUM],
    ['streams that grow after their first rows', (db) => sumOfStream(db.stream(UNION)), 2 * SUM],
    [
      'watches',
      (db) => new Promise((resolve, onError) => db.watch(SORT, ({ numRows }) => resolve(numRows), { onError })),
      ROWS,
    ],
  ])('24 %s at once, of which a few fit, all succeed', async (_, run, answer) => {
    const db = await open();
    const { used } = db.memory();
    expect(await many(24, () => run(db))).toEqual(new Array(24).fill(answer));
    expect(db.memory().used).toBe(used);
  });

  test('of streams that have yet to grow, only a few hand over their first rows together', async () => {
    const db = await open();
    const streams = Array.from({ length: 24 }, () => db.stream(UNION));
    const isGrowing = ({ hasDelivered, hasWorkAhead }) => hasDelivered && hasWorkAhead;
    let mostGrowing = 0;
    await many(24, async (index) => {
      for await (const _ of streams[index])
        mostGrowing = Math.max(mostGrowing, [...engineOf(db).admission.running].filter(isGrowing).length);
    });
    // Each counts for at least 1 MiB, and together they get a quarter of the limit.
    expect(mostGrowing).toBeGreaterThan(0);
    expect(mostGrowing).toBeLessThanOrEqual(4);
  });

  test('statements that wait read the version of their call, beside writes that happen once', async () => {
    const db = await open();
    await db.exec('CREATE TABLE log (n BIGINT)');
    const reads = many(20, () => arrays(db, GROUPING));
    const writes = many(6, (index) =>
      index % 2 ? db.insert('log', [{ n: ROWS }]) : db.exec('INSERT INTO log SELECT count(DISTINCT s || k) FROM t'),
    );
    await db.exec('DELETE FROM t WHERE k > 5');
    expect(await reads).toEqual(new Array(20).fill([[ROWS, ROWS]]));
    await writes;
    expect(await arrays(db, 'SELECT count(*), sum(n) FROM log')).toEqual([[6, 6 * ROWS]]);
  });

  test('only the statement that cannot fit fails', async () => {
    const db = await open();
    const hoarder = expect(db.exec('FROM range(100000000) r(i) ORDER BY -i')).rejects.toMatchObject(OUT_OF_MEMORY);
    expect(await many(10, () => arrays(db, GROUPING))).toEqual(new Array(10).fill([[ROWS, ROWS]]));
    await hoarder;
  });
});

describe('while statements wait for memory', () => {
  const open = () => openForTest({ memoryLimit: 16 * MIB }, TEXTS);

  test('a short query overtakes them, and they can be cancelled', async () => {
    const db = await open();
    const { used } = db.memory();
    const controllers = Array.from({ length: 40 }, () => new AbortController());
    const calls = controllers.map(({ signal }) => db.query(SORT, [], { signal }));
    const outcomes = Promise.allSettled(calls);
    await untilOneWaits(db);
    expect(await arrays(db, 'SELECT count(*) FROM t WHERE k < 10')).toEqual([[10]]);
    for (const controller of controllers) controller.abort('stop');
    const reasons = (await outcomes).flatMap(({ reason }) => reason ?? []);
    expect(reasons.length).toBeGreaterThan(20);
    expect([new Set(reasons), db.memory().used, engineOf(db).head.pins]).toEqual([new Set(['stop']), used, 1]);
  });

  test('a transaction and a background merge that each hold what the other wants both end', async () => {
    const db = await openForTest({ memoryLimit: 16 * MIB }, 'CREATE TABLE u (k INTEGER PRIMARY KEY, s VARCHAR)');
    const loaded = db.transaction(async (tx) => {
      for (let part = 0; part < 4; part++)
        await tx.exec("INSERT INTO u SELECT i, 'a text with the number ' || i FROM range(?, 17000, 4) r(i)", [part]);
    });
    const { compactor } = db.runner.connect();
    // It is next in turn, so the merge cannot be installed before it has ended.
    await db.transaction(async (tx) => {
      await loaded;
      expect(compactor.mergingRowsets.size).toBe(4);
      while (!compactor.awaitsTurn) await turn();
      const rowCount = Math.floor((16 * MIB - engineOf(db).heap.kernels.storedBytes() - MIB / 2) / 8);
      expect((await tx.query('FROM range(?)', [rowCount])).numRows).toBe(rowCount);
    });
  });

  test('a statement that needs nearly everything is not starved by a steady load', async () => {
    const db = await open();
    let hasEnded = false;
    const load = many(4, async () => {
      while (!hasEnded) expect(await arrays(db, GROUPING)).toEqual([[ROWS, ROWS]]);
    });
    const large = db.query('FROM range(1750000)').finally(() => {
      hasEnded = true;
    });
    const [{ numRows }] = await Promise.all([large, load]);
    expect(numRows).toBe(1_750_000);
  });

  test.each([12, 14, 18])('watches keep no state that the others wait for, in %i MiB', async (mebibytes) => {
    const db = await openForTest({ threads: 1, memoryLimit: mebibytes * MIB }, TEXTS);
    const first = () =>
      new Promise((resolve, onError) => db.watch(SORT, ({ numRows }) => resolve(numRows), { onError }));
    expect(await many(32, first)).toEqual(new Array(32).fill(ROWS));
  });

  test('a COPY to a file starts its file again', async () => {
    const db = await open();
    const folder = mkdtempSync(join(tmpdir(), 'morseldb-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    await many(16, (index) => db.exec(`COPY (${SORT}) TO '${join(folder, `${index}.csv`)}'`));
    expect(readdirSync(folder)).toHaveLength(16);
    expect(await arrays(db, `SELECT sum(k) FROM '${join(folder, '*.csv')}'`)).toEqual([[16 * SUM]]);
  });

  test('closing rejects them', async () => {
    const db = await open();
    const outcomes = Promise.allSettled(Array.from({ length: 40 }, () => db.query(SORT)));
    await untilOneWaits(db);
    await db.close();
    expect(new Set((await outcomes).flatMap(({ reason }) => reason?.code ?? []))).toEqual(new Set(['CLOSED']));
  });

  test('streams that are opened together can be read one after another, the last first', async () => {
    const db = await open();
    const streams = Array.from({ length: 16 }, () => db.stream(SORT));
    for (const stream of streams.reverse()) expect(await sumOfStream(stream)).toBe(SUM);
  });

  test('a stream that is left half read does not hold them up for ever', async () => {
    const db = await open();
    const sql = "SELECT i, repeat('x', 100) || i FROM range(?) r(i) ORDER BY -i";
    await db.exec('DROP TABLE t');
    const stream = db.stream(sql, [20_000]);
    await stream.next();
    const large = 'SELECT i FROM range(1950000) r(i)';
    await expect(db.query(large)).rejects.toMatchObject(OUT_OF_MEMORY);
    await stream.return();
    expect((await db.query(large)).numRows).toBe(1_950_000);
  });
});

describe('tables that have filled the limit', () => {
  const INSERT = "INSERT INTO t SELECT i, 'a text of some length, number ' || i FROM range($1, $1 + $2) r(i)";

  /** Inserts ever smaller batches, until not even one row fits. */
  async function openFull(threads = 1) {
    const db = await openForTest(
      { threads, memoryLimit: 8 * MIB },
      'CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR)',
    );
    let rowCount = 0;
    for (let batch = 32_768; batch >= 1; ) {
      const error = await db.exec(INSERT, [rowCount, batch]).then(
        () => undefined,
        (failure) => failure,
      );
      if (error) expect(error).toMatchObject(OUT_OF_MEMORY);
      if (error) batch /= 8;
      else rowCount += batch;
    }
    expect(db.memory().used).toBeGreaterThan(6.9 * MIB);
    return { db, rowCount };
  }

  test.each([
    ['DELETE FROM t WHERE k < 1000', (k) => k < 1000, 500],
    ['DELETE FROM t WHERE k % 3 = 0', (k) => k % 3 === 0, 25_000],
    ['DELETE FROM t WHERE k % 50 = 0', (k) => k % 50 === 0, 1000],
    ["DELETE FROM t WHERE s LIKE '%7'", (k) => k % 10 === 7, 5000],
    ['BEGIN; DELETE FROM t WHERE k % 4 = 0; COMMIT', (k) => k % 4 === 0, 15_000],
    ['TRUNCATE t', () => true, 80_000],
  ])('take rows again after %s', async (sql, isDeleted, added) => {
    const { db, rowCount } = await openFull();
    await db.exec(sql);
    await db.exec(INSERT, [rowCount, added]);
    const keys = Array.from({ length: rowCount + added }, (_, k) => k).filter((k) => k >= rowCount || !isDeleted(k));
    expect(await arrays(db, 'SELECT count(*), sum(k) FROM t')).toEqual([[keys.length, keys.reduce((a, b) => a + b)]]);
    await db.exec('CHECKPOINT; DROP TABLE t');
    expect([db.memory().used, engineOf(db).heap.kernels.storedBytes()]).toEqual([0, 0]);
  });

  test('take rows in a transaction after deletes by key, and after a column is dropped', async () => {
    const { db, rowCount } = await openFull(2);
    for (let k = 0; k < 200; k++) await db.exec('DELETE FROM t WHERE k = ?', [k]);
    await db.transaction((tx) => tx.exec(INSERT, [rowCount, 50]));
    await db.exec('ALTER TABLE t DROP COLUMN s; INSERT INTO t FROM range(1000000, 1100000)');
    expect(await arrays(db, 'SELECT count(*) FROM t')).toEqual([[rowCount - 150 + 100_000]]);
  });

  test('can be deleted from beside a snapshot, and take rows once it is closed', async () => {
    const { db, rowCount } = await openFull();
    const snapshot = db.snapshot();
    for (const rest of [0, 1, 2]) await db.exec('DELETE FROM t WHERE k % 4 = ?', [rest]);
    expect(await arrays(snapshot, 'SELECT count(*) FROM t')).toEqual([[rowCount]]);
    snapshot.close();
    expect(await db.exec(INSERT, [rowCount, 40_000])).toEqual({ changes: 40_000 });
  });
});
