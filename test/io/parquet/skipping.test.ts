import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { checkProperty } from '../../support/property.js';
import { duckdbParquet, registerCounted } from '../files/support.js';
import { indexedParquet, scanned } from './support.js';

/** Twenty row groups. `mixed` has values from all over its range in each, and a Bloom filter. */
let twentyGroups: Uint8Array;
async function openTwentyGroups() {
  twentyGroups ??= await duckdbParquet(
    `SELECT range AS id, md5(range::VARCHAR) AS noise, range % 50 * 20 + range // 2048 AS mixed,
       'w' || mixed AS word, (mixed / 4)::DECIMAL(9, 2) AS price, mixed / 8 AS real, DATE '2020-01-01' + mixed::INT AS day
     FROM range(40960)`,
    'ROW_GROUP_SIZE 2048',
  );
  const db = await openForTest();
  db.register('t.parquet', twentyGroups);
  return db;
}

test('a column is decoded only where a row has passed the filter, and is then no longer read ahead', async () => {
  const db = await openTwentyGroups();
  const all = await scanned(db, "SELECT max(noise) FROM 't.parquet' WHERE id % 2 = 0");
  const one = await scanned(db, "SELECT max(noise) FROM 't.parquet' WHERE id % 50000 = 40000");
  expect(one.rows).toEqual(await arrays(db, "SELECT md5('40000')"));
  expect([all.pagesDecoded, one.pagesDecoded]).toEqual([40, 21]);
  expect(one.bytesRead).toBeLessThan(all.bytesRead / 2);
});

test.each([
  'mixed = 507',
  'mixed IN (507, 607, NULL)',
  "word = 'w507'",
  'price = 126.75',
  'real = 63.375',
  "day = DATE '2020-01-01' + 507",
])('a Bloom filter rules out the row groups without %s', async (condition) => {
  const db = await openTwentyGroups();
  const { rows, rowGroupsRead } = await scanned(
    db,
    `SELECT min(id), max(noise) < 'g' FROM 't.parquet' WHERE ${condition}`,
  );
  expect(rows).toEqual([[14_375, true]]);
  expect(rowGroupsRead).toBeLessThan(4);
});

test("a join's keys rule out row groups and rows", async () => {
  const db = await openTwentyGroups();
  await db.exec(
    'CREATE TABLE few AS FROM (VALUES (5), (40000)) v(id); CREATE TABLE some_ids AS FROM range(5000, 9000, 9) v(id)',
  );
  const join = (table) => scanned(db, `SELECT count(noise) FROM 't.parquet' JOIN ${table} USING (id)`);
  expect(await join('few')).toMatchObject({ rows: [[2]], rowGroupsRead: 2 });
  expect(await join('some_ids')).toMatchObject({ rows: [[445]], rowGroupsRead: 3 });
  expect(await join('(FROM few WHERE id % 7 = 1)')).toMatchObject({ rows: [[0]] });
});

test.each([
  ['id', 0],
  ['id DESC', 40_959],
])("a top-N's bound rules out row groups, by %s", async (order, first) => {
  const db = await openTwentyGroups();
  const { rows, rowGroupsRead } = await scanned(db, `SELECT id, noise FROM 't.parquet' ORDER BY ${order} LIMIT 3`);
  expect([rows[0][0], rowGroupsRead]).toEqual([first, 1]);
});

test.each(['id', 'id DESC'])('a second thread reads no row group that the first rules out, by %s', async (order) => {
  const db = await openForTest({ threads: 2 }, 'SET morsel_rows = 2048');
  db.register('t.parquet', await duckdbParquet('SELECT range AS id FROM range(40960)', 'ROW_GROUP_SIZE 4096'));
  const top = (filter) => scanned(db, `SELECT id FROM 't.parquet' WHERE ${filter} ORDER BY ${order} LIMIT 3`);
  const { driverCount, rowGroupsRead } = await top('id % 2 = 0');
  expect([driverCount, rowGroupsRead]).toEqual([2, 1]);
  // The first group has too few rows for this one.
  const ids = [7, 10_007, 20_007, 30_007, 40_007];
  expect((await top('id % 10000 = 7')).rows.flat()).toEqual((order === 'id' ? ids : ids.toReversed()).slice(0, 3));
});

test('the footer answers count(*), min and max, and is read again once the file has changed', async () => {
  const db = await openTwentyGroups();
  const run = registerCounted(db, 'u.parquet', twentyGroups);
  const sql = "SELECT count(*), min(id), max(price)::DOUBLE, max(day)::VARCHAR FROM 'u.parquet'";
  await run(sql);
  expect(await run(sql)).toEqual({ rows: [[40_960, 0, 249.75, '2022-09-26']], bytesRead: 0 });
  const path = `${folderWith()}/t.parquet`;
  for (const n of [1, 2]) {
    await db.exec(`COPY (SELECT ${n} AS n) TO '${path}.parquet'`);
    writeFileSync(path, readFileSync(`${path}.parquet`));
    expect(await arrays(db, `SELECT max(n) FROM '${path}'`)).toEqual([[n]]);
  }
});

test.each(['parquet', 'csv'])('a filter on the keys of paths skips %s files', async (format) => {
  const [db, folder] = [await openForTest(), folderWith()];
  const query = 'SELECT range AS n, nullif(range % 4, 3) AS k FROM range(400)';
  await db.exec(`COPY (${query}) TO '${folder}' (FORMAT ${format}, PARTITION_BY k)`);
  for (const [condition, count, keys] of [
    ['k * k = 4', 100, ['2']],
    ['k IS NULL AND n > 3', 99, ['__HIVE_DEFAULT_PARTITION__']],
    ['k = 7', 0, []],
    ['k = 1 OR n = 0', 101, ['0', '1', '2', '__HIVE_DEFAULT_PARTITION__']],
  ]) {
    const read = new Set();
    const onProgress = ({ file }) => read.add(/k=(\w+)/.exec(file)[1]);
    const sql = `SELECT count(n) AS n FROM '${folder}/*/*' WHERE ${condition}`;
    expect([await db.rows(sql, [], { onProgress }), [...read].sort()]).toEqual([[{ n: count }], keys]);
  }
});

const INDEXED = {
  id: ['INT32', (row) => row],
  wide: ['DOUBLE', (row) => (row % 1000 === 7 ? NaN : row / 2), { encoding: 'BYTE_STREAM_SPLIT' }],
  word: ['STRING', (row) => (row % 3 ? `a long word, number ${row % 40}` : null)],
  text: ['STRING', (row) => `text ${100_000 + row}`, { encoding: 'DELTA_BYTE_ARRAY' }],
  patchy: ['INT64', (row) => (row % 4000 < 1500 ? null : BigInt(row % 4000)), { encoding: 'DELTA_BINARY_PACKED' }],
  unindexed: ['INT32', (row) => row * 3, { columnIndex: false, offsetIndex: false }],
};

test('a page index leaves only the pages that may pass, of every column', async () => {
  const db = await openForTest();
  db.register('t.parquet', indexedParquet(12_000, 12_000, INDEXED));
  const all = await scanned(db, "FROM 't.parquet'");
  const two = await scanned(db, "SELECT * EXCLUDE (unindexed) FROM 't.parquet' WHERE id IN (3002, 11000)");
  expect(two.rows).toEqual([all.rows[3002].slice(0, -1), all.rows[11_000].slice(0, -1)]);
  expect(two.pagesDecoded).toBeLessThan(all.pagesDecoded / 5);
  expect(two.bytesRead).toBeLessThan(all.bytesRead / 5);
});

test('skipping pages changes no answer', async () => {
  const db = await openForTest();
  db.register('t.parquet', indexedParquet(12_000, 5000, INDEXED));
  await db.exec("CREATE TABLE t AS FROM 't.parquet'");
  const row = fc.noBias(fc.nat(12_000));
  const operator = fc.constantFrom('=', '<', '>=');
  const condition = fc.oneof(
    fc.tuple(row, fc.nat(1500)).map(([low, more]) => `id BETWEEN ${low} AND ${low + more}`),
    fc.array(row, { minLength: 2 }).map((ids) => `id IN (${ids})`),
    fc.tuple(fc.constantFrom('wide', 'patchy'), operator, row).map((parts) => parts.join(' ')),
    fc.tuple(operator, row).map(([own, at]) => `text ${own} 'text ${100_000 + at}'`),
    fc.constantFrom('patchy IS NULL', 'patchy IS NOT NULL', "word LIKE '%7'"),
  );
  const order = fc.constantFrom('id', 'id DESC', 'wide DESC, id', 'patchy NULLS FIRST, id', 'text DESC');
  const property = fc.asyncProperty(fc.array(condition, { minLength: 1, maxLength: 2 }), order, async (where, by) => {
    for (const select of ['SELECT count(*), sum(hash(COLUMNS(*)::VARCHAR))', `SELECT *`]) {
      const from = (source) => `${select} FROM ${source} WHERE ${where.join(' AND ')}`;
      const rowsOf = (source) =>
        arrays(db, select.endsWith('*') ? `${from(source)} ORDER BY ${by} LIMIT 5` : from(source));
      expect(await rowsOf("'t.parquet'")).toEqual(await rowsOf('t'));
    }
  });
  await checkProperty(property, Number(process.env.FILE_RUNS ?? 20));
});

test.each([1, 2])('on %i threads, the few rows of many chunks go on together, in their order', async (threads) => {
  // One row in 100 passes, but for a run of three chunks in which all do.
  const passes = (id) => id % 100 === 7 || (id >= 40_960 && id < 47_104);
  const textOf = (id) => (id % 3 === 0 ? null : `a text that is not short ${id % 500}`);
  const db = await openForTest({ threads });
  db.register(
    't.parquet',
    await duckdbParquet(
      `SELECT range AS id, CASE WHEN id % 3 > 0 THEN 'a text that is not short ' || id % 500 END AS text, [id] AS list
       FROM range(204800)`,
      'ROW_GROUP_SIZE 102400',
    ),
  );
  const filter = 'id % 100 = 7 OR id >= 40960 AND id < 47104';
  const { result, total } = await workOf(db, `SELECT id, text, list[1] FROM 't.parquet' WHERE ${filter}`);
  const ids = Array.from({ length: 204_800 }, (_, id) => id).filter(passes);
  expect(result).toEqual(ids.map((id) => [id, textOf(id), id]));
  // The first row group has a joined chunk on each side of the run. The 50 chunks of the second make two.
  expect(total('Read', 'chunks')).toBe(7);
});
