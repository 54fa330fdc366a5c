import { expect, test } from 'vitest';
import { arrays, compacted } from '../support/database.js';
import { evictEverything, openOnDisk, openOnDiskForTest, SimulatedDisk } from '../support/simulated-disk.js';

const MB = 2 ** 20;
const LIMIT = 8 * MB;
const ROWS = 400_000;
const COLUMNS = Array.from({ length: 12 }, (_, column) => column);

/** Five times the limit, loaded by one statement under that limit. Column `c3` holds `id + 3.5`. */
const large = await (async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDisk(disk, { memoryLimit: LIMIT });
  await db.exec(`CREATE TABLE t (id INTEGER PRIMARY KEY, ${COLUMNS.map((column) => `c${column} DOUBLE`)});
    INSERT INTO t SELECT i, ${COLUMNS.map((column) => `i + ${column}.5`)} FROM range(${ROWS}) r(i)`);
  await db.close();
  return disk.bytes;
})();
const sumOf = (column) => (ROWS * (ROWS - 1)) / 2 + ROWS * (column + 0.5);

async function openLarge(options = {}) {
  const disk = new SimulatedDisk(large.slice());
  return { disk, db: await openOnDiskForTest(disk, { memoryLimit: LIMIT, ...options }) };
}

test('opening, counting and planning read no column, and a query reads only its own, once', async () => {
  const { db, disk } = await openLarge();
  expect(large.length).toBeGreaterThan(4.5 * LIMIT);
  await db.exec(
    "SELECT count(*) FROM t; EXPLAIN FROM t a JOIN t b USING (id) WHERE a.c1::VARCHAR LIKE '%7%'; DESCRIBE t",
  );
  expect(disk.counts).toMatchObject({ read: 2, write: 0, flush: 0 });
  const sum = () => expect(arrays(db, 'SELECT sum(c3) FROM t')).resolves.toEqual([[sumOf(3)]]);
  expect((await disk.during(sum)).bytesRead).toBe(ROWS * 8);
  expect((await disk.during(sum)).bytesRead).toBe(0);
});

test.each([1, 2])('every column of a database five times the limit can be read, on %i threads', async (threads) => {
  const { db } = await openLarge({ threads });
  for (const column of COLUMNS) expect(await arrays(db, `SELECT sum(c${column}) FROM t`)).toEqual([[sumOf(column)]]);
  // Two of these fit at a time.
  const sums = await Promise.all(COLUMNS.map((column) => arrays(db, `SELECT sum(c${column}) FROM t`)));
  expect(sums).toEqual(COLUMNS.map((column) => [[sumOf(column)]]));
});

test('columns give way to a query that needs working memory', async () => {
  const { db } = await openLarge();
  await db.exec('SELECT sum(c0) FROM t');
  expect(db.memory().used).toBeGreaterThan(3 * MB);
  expect(await arrays(db, 'SELECT len(list(i)) FROM range(100000) r(i)')).toEqual([[100_000]]);
  expect(db.memory().used).toBeLessThan(MB);
});

test('a query whose own columns cannot fit says so, reads nothing, and harms nothing', async () => {
  const { db, disk } = await openLarge();
  const { bytesRead } = await disk.during(() =>
    expect(db.exec('SELECT max(COLUMNS(*)) FROM t')).rejects.toMatchObject({
      code: 'OUT_OF_MEMORY',
      message: expect.stringMatching(
        /reads column "\w+" of table "t" and more, which take \d+ bytes, with a memoryLimit of 8388608/,
      ),
    }),
  );
  expect(bytesRead).toBe(0);
  expect(await arrays(db, 'SELECT sum(c0) FROM t')).toEqual([[sumOf(0)]]);
});

test.each([
  ['SELECT * FROM t WHERE id = 123456', 1],
  ['SELECT * FROM t WHERE id BETWEEN 5 AND 14', 10],
  ['SELECT * FROM t WHERE id IN (7, 9)', 2],
  ['SELECT * FROM t WHERE c5 > 400000', 5],
  ['UPDATE t SET c0 = 0 WHERE id = 200000 RETURNING *', 1],
  ['DELETE FROM t WHERE id = 300000 RETURNING *', 1],
  ['INSERT INTO t (id) VALUES (500000) RETURNING *', 1],
  ['INSERT INTO t (id) VALUES (77) ON CONFLICT DO UPDATE SET c1 = c2 RETURNING *', 1],
])('%s loads only the rowsets that it can concern', async (sql, rowCount) => {
  const { db, disk } = await openLarge();
  const { bytesRead } = await disk.during(() => expect(arrays(db, sql)).resolves.toHaveLength(rowCount));
  expect(bytesRead).toBeLessThan(MB);
});

test.each([1, 2])(
  'an index join into a table too large to load reads the rowsets of its keys, on %i threads',
  async (threads) => {
    const { db, disk } = await openLarge({ threads });
    const join = await db.prepare(
      'SELECT k, t.* FROM (VALUES (?::BIGINT), (NULL), (?)) v(k) LEFT JOIN t ON id = k ORDER BY k',
    );
    const rowOf = (k) => [
      k,
      ...(k !== null && k < ROWS ? [k, ...COLUMNS.map((column) => k + column + 0.5)] : new Array(13).fill(null)),
    ];
    const { bytesRead } = await disk.during(async () => {
      for (const keys of [
        [5, 399_999],
        [6, 399_998],
        [7, 399_997],
        [200_000, ROWS],
      ])
        expect(await join.rows(keys, { rowMode: 'array' })).toEqual([...keys, null].map(rowOf));
    });
    expect(bytesRead).toBeLessThan(2 * MB);
    const all = 'SELECT max(COLUMNS(t.*)) FROM range(0, 400000, 500) r(k) JOIN t ON id = k';
    await expect(db.exec(all)).rejects.toMatchObject({ code: 'OUT_OF_MEMORY' });
  },
);

test('a confined connection learns no name from a column that is too large or cannot be read', async () => {
  const { db, disk } = await openLarge();
  await db.exec(
    'CREATE SCHEMA s; CREATE VIEW s.wide AS SELECT max(COLUMNS(*)) FROM t; CREATE VIEW s.narrow AS SELECT max(c0) FROM t',
  );
  const errorOf = (view) =>
    db
      .connect({ schema: 's' })
      .exec(`FROM ${view}`)
      .catch((error) => error);
  const errors = [await errorOf('wide')];
  disk.intercept = ({ kind }) => kind === 'read' && Promise.reject(new Error('"test.db"'));
  errors.push(await errorOf('narrow'));
  disk.intercept = undefined;
  disk.bytes.fill(1, MB, large.length / 2);
  errors.push(await errorOf('narrow'));
  expect(errors.map(({ code }) => code)).toEqual(['OUT_OF_MEMORY', 'IO', 'CORRUPT']);
  for (const { message } of errors) expect(message).not.toMatch(/"|\d/);
});

test('keys hold against rows that are only in the file', async () => {
  const { db } = await openLarge();
  await expect(db.exec('INSERT INTO t (id) VALUES (250000)')).rejects.toMatchObject({ code: 'CONSTRAINT' });
});

test('a transaction can be larger than the limit, and its rollback frees the pages again', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(
    disk,
    { memoryLimit: LIMIT },
    'CREATE TABLE t (id INTEGER, a DOUBLE, b DOUBLE, c DOUBLE)',
  );
  const fill = async (tx) => {
    for (let part = 0; part < 60; part++)
      await tx.exec('INSERT INTO t SELECT i, i, i, i FROM range(?, ?) r(i)', [part * 10_000, (part + 1) * 10_000]);
  };
  const rolledBack = await db.begin();
  await fill(rolledBack);
  await rolledBack.rollback();
  await db.exec('CHECKPOINT');
  expect(disk.bytes.length).toBeLessThan(MB / 8);
  await db.transaction(fill);
  await compacted(db);
  expect(disk.bytes.length).toBeGreaterThan(1.5 * LIMIT);
  expect(await arrays(db, 'SELECT count(b), max(b) FROM t')).toEqual([[600_000, 599_999]]);
});

test('a stream keeps its columns while other queries evict all the rest', async () => {
  const { db } = await openLarge();
  let [sum, batchCount] = [0, 0];
  for await (const batch of db.stream('SELECT c1 FROM t')) {
    for (const value of batch.getChildAt(0).toArray()) sum += value;
    if (batchCount++ % 50 === 0) await db.exec(`SELECT sum(c${2 + (batchCount % 7)}) FROM t`);
  }
  expect(sum).toBe(sumOf(1));
});

test('a signal or close stops a query that waits for its columns, and a failed read can be tried again', async () => {
  const { db, disk } = await openLarge();
  const sum = (options) => db.rows('SELECT sum(c0) AS s FROM t', [], options);
  disk.intercept = () => Promise.reject(new Error('EIO'));
  await expect(sum()).rejects.toMatchObject({ code: 'IO' });
  const controller = new AbortController();
  disk.intercept = () => controller.abort(new Error('enough'));
  await expect(sum({ signal: controller.signal })).rejects.toThrow('enough');
  expect(await sum()).toEqual([{ s: sumOf(0) }]);
  disk.intercept = () => void db.close();
  await expect(db.rows('SELECT sum(c1) FROM t')).rejects.toMatchObject({ code: 'CLOSED' });
});

test('insert widens and fills inferred columns that are only in the file', async () => {
  const db = await openOnDiskForTest(new SimulatedDisk());
  for (const row of [
    { a: null, b: { c: null }, d: null },
    { a: null, b: { c: null }, d: null },
  ])
    await db.insert('t', [row], { create: true });
  await db.exec("UPDATE t SET d = 'set', b = {c: 'set'}");
  await evictEverything(db);
  await db.insert('t', [{ a: 1, b: { c: 'more' }, d: 'more' }], { create: true });
  await evictEverything(db);
  await db.insert('t', [{ a: 1.5 }], { create: true });
  expect(await arrays(db, 'SELECT a, b.c, d FROM t')).toEqual([
    [null, 'set', 'set'],
    [null, 'set', 'set'],
    [1, 'more', 'more'],
    [1.5, null, null],
  ]);
});

test('a watch follows deletes of rows that are only in the file', async () => {
  const { db } = await openLarge();
  const sums = [];
  const next = () => new Promise((resolve) => sums.push(resolve));
  const first = next();
  db.watch('SELECT sum(c0) AS s FROM t', (table) => sums.shift()(table.get(0).s));
  expect(await first).toBe(sumOf(0));
  await evictEverything(db);
  const second = next();
  await db.exec('DELETE FROM t WHERE id = 10');
  expect(await second).toBe(sumOf(0) - 10.5);
});

test('a script can replace and load more than the limit, however slow the disk', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, { memoryLimit: LIMIT });
  disk.intercept = ({ kind }) => kind === 'flush' && new Promise((resolve) => setTimeout(resolve, 30));
  const names = [...'abcaabde'];
  await db.exec(
    names
      .map((name) => `CREATE OR REPLACE TABLE ${name} AS SELECT i + 0.5::DOUBLE AS x FROM range(${ROWS}) r(i)`)
      .join(';'),
  );
  for (const name of new Set(names)) expect(await arrays(db, `SELECT sum(x) FROM ${name}`)).toEqual([[sumOf(0)]]);
});

test('a load writes a full rowset while it goes on, and writes nothing twice', async () => {
  const disk = new SimulatedDisk();
  const db = await openOnDiskForTest(disk, { memoryLimit: 64 * MB }, 'CREATE TABLE t (x DOUBLE)');
  const rowCount = 2_000_000;
  let rowsGiven = 0;
  let givenAtFirstWrite: number | undefined;
  db.createFunction('counted', { args: ['DOUBLE'], returns: 'DOUBLE', volatile: true }, (x) => x + ++rowsGiven / 1e7);
  disk.intercept = () => {
    givenAtFirstWrite ??= rowsGiven;
  };
  const { bytesWritten } = await disk.during(() =>
    db.exec(`INSERT INTO t SELECT counted(i) FROM range(${rowCount}) r(i)`),
  );
  expect(givenAtFirstWrite).toBeLessThan(rowCount);
  expect(bytesWritten).toBeLessThan(rowCount * 8 * 1.1);
});
