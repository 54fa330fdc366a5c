import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { checkProperty } from '../../support/property.js';
import { expand } from '../compression/support.js';
import { duckdbParquet, failure, registerCounted } from '../files/support.js';

test('only the needed columns and row groups are read', async () => {
  const db = await openForTest();
  const bytes = await duckdbParquet(
    `SELECT range AS id, md5(range::VARCHAR) AS noise, 'k' || (range + 100000) AS key, nullif(range // 20480, 3) AS part,
       (range + 0.01)::DECIMAL(30, 2) + 1e20::DECIMAL(30, 2) AS exact FROM range(102400)`,
    'ROW_GROUP_SIZE 10240, COMPRESSION uncompressed',
  );
  const run = registerCounted(db, 't.parquet', bytes);
  const footer = await run("SELECT count(*) FROM 't.parquet'");
  expect([footer.rows, footer.bytesRead < 10_000]).toEqual([[[102_400]], true]);
  expect(await run("SELECT count(*) FROM 't.parquet'")).toEqual({ rows: [[102_400]], bytesRead: 0 });
  const idBytes = async (where, parameters) => {
    const { rows, bytesRead } = await run(`SELECT count(id) FROM 't.parquet' WHERE ${where}`, parameters);
    return [rows[0][0], Math.round(bytesRead / (10_240 * 8))];
  };
  // The count of rows, and the bytes read in chunks of the column id. A key takes 11 bytes, and a decimal 16.
  expect(await idBytes('true')).toEqual([102_400, 10]);
  expect(await idBytes('id = ?', [50_000])).toEqual([1, 1]);
  expect(await idBytes('id >= 10240 AND id < 30720')).toEqual([20_480, 2]);
  expect(await idBytes('id IN (5, 100000)')).toEqual([2, 2]);
  expect(await idBytes('id < 0')).toEqual([0, 0]);
  expect(await idBytes('part IS NULL')).toEqual([20_480, 2]);
  expect(await idBytes('part IS NOT NULL')).toEqual([81_920, 8]);
  expect(await idBytes("key < 'k100007'")).toEqual([7, 2]);
  expect(await idBytes('exact > 100000000000000092159.01')).toEqual([10_240, 3]);
  await db.exec('SET pushdown = false');
  expect(await idBytes('id < 0')).toEqual([0, 10]);
  expect((await run("FROM 't.parquet' LIMIT 1")).bytesRead).toBeLessThan(bytes.length / 3);
});

test.each([
  ['DOUBLE', ["'-inf'", '-1', "'-0.0'", '0', '0.1', "'inf'", "'nan'"]],
  ['FLOAT', ['-1', '0.1', '16777216', "'nan'"]],
  ['BIGINT', ['-9223372036854775807', '-1', '9007199254740992', '9007199254740993']],
  ['DECIMAL(38,2)', ['-1.01', '1.27', '1.28', '99999999999999999999.98', '99999999999999999999.99']],
  ['VARCHAR', ["''", "'a'", `'${'z'.repeat(40)}'`, `'${'z'.repeat(41)}'`, "'é'", "'\uffee'", "'😀'"]],
  ['BLOB', ["''", "'\\x7F'", "'\\x80'", "'\\xFF\\xFF'"]],
  ['TIMESTAMP', ["'1969-12-31 23:59:59.999999'", "'1970-01-01'", "'1970-01-01 00:00:00.000001'"]],
  ['INTERVAL', ["'1 month'", "'31 days'", "'1000 hours'"]],
  ['BOOLEAN', ['false', 'true']],
])('skipping row groups of %s changes no answer', async (type, literals) => {
  const value = fc.constantFrom('NULL', ...literals).map((literal) => `(${literal})::${type}`);
  const comparison = fc.tuple(fc.constantFrom('=', '<>', '<', '<=', '>', '>='), value).map((parts) => parts.join(' '));
  const condition = fc.oneof(
    comparison,
    fc.tuple(comparison, comparison).map((parts) => parts.join(' AND v ')),
    fc.tuple(value, value).map((values) => `IN (${values})`),
    fc.constantFrom('IS NULL', 'IS NOT NULL'),
  );
  const rows = fc.sample(value, { seed: 1, numRuns: 60 }).map((literal, row) => `(${row}, ${literal})`);
  const path = `${folderWith()}/t.parquet`;
  const db = await openForTest({}, `CREATE TABLE t AS FROM (VALUES ${rows}) AS v(n, v); SET chunk_rows = 2`);
  await db.exec(`COPY t TO '${path}' (ROW_GROUP_SIZE 2)`);
  db.register('t.parquet', readFileSync(path));
  const property = fc.asyncProperty(condition, async (where) => {
    expect(await arrays(db, `SELECT n FROM 't.parquet' WHERE v ${where}`)).toEqual(
      await arrays(db, `SELECT n FROM t WHERE v ${where}`),
    );
  });
  await checkProperty(property, Number(process.env.FILE_RUNS ?? 20));
});

test('unsigned integers, UUIDs and nanoseconds keep their values and their order', async () => {
  const db = await openForTest();
  const query = `SELECT a::UINTEGER AS a, b::UBIGINT AS b, c::UUID AS c, d::TIMESTAMP_NS AS d FROM (VALUES
    (1, 1, '00000000-0000-0000-0000-00000000000a', '1970-01-01'),
    (4294967295, 18446744073709551615, 'f1234567-89ab-cdef-0123-456789abcdef', '2024-01-02 03:04:05.123456789')) v(a, b, c, d)`;
  db.register('t.parquet', await duckdbParquet(query));
  const sql =
    "FROM 't.parquet' WHERE a > 5 AND b > 5 AND c > 'a0000000-0000-0000-0000-000000000000' AND d = '2024-01-02 03:04:05.123456789'";
  expect(await db.rows(sql, [], { decimals: 'string', timestamps: 'string' })).toEqual([
    {
      a: 2 ** 32 - 1,
      b: '18446744073709551615',
      c: 'f1234567-89ab-cdef-0123-456789abcdef',
      d: '2024-01-02 03:04:05.123456789',
    },
  ]);
});

test('a column that is not supported is refused only when it is read', async () => {
  const db = await openForTest();
  db.register('t.parquet', await duckdbParquet('SELECT 1::VARIANT AS a, 2::VARIANT AS b, 7 AS n'));
  db.register('u.parquet', await duckdbParquet('SELECT [1] AS a, {x: 2} AS b, 8 AS n'));
  expect(await arrays(db, "SELECT n FROM (SELECT * FROM '*.parquet')")).toEqual([[7], [8]]);
  await expect(db.rows("FROM 't.parquet'")).rejects.toMatchObject(
    failure('UNSUPPORTED', 't.parquet: column "a" is a group of the kind VARIANT'),
  );
  await expect(db.rows("SELECT b.x FROM '*.parquet'")).rejects.toMatchObject(failure('UNSUPPORTED', '"b"'));
});

test('the types of several files widen without loss, or are refused', async () => {
  const db = await openForTest();
  db.register('1.parquet', await duckdbParquet('SELECT 16777217 AS a, 1.25 AS b, 1 AS c'));
  db.register('2.parquet', await duckdbParquet('SELECT 100.5 AS b, 0.5::FLOAT AS a, 2::BIGINT AS c'));
  db.register('3.parquet', await duckdbParquet("SELECT 1 AS a, 1 AS b, 'x' AS c"));
  expect(await arrays(db, "FROM parquet_scan('[12].parquet') WHERE b > 1.2")).toEqual([
    [16_777_217, 1.25, 1],
    [0.5, 100.5, 2],
  ]);
  await expect(db.rows("FROM '?.parquet'")).rejects.toMatchObject(
    failure('CONVERSION', '3.parquet: column "c" is VARCHAR'),
  );
});

test('COPY fills columns by position, casts them, and reports progress', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (a VARCHAR, b INTEGER, c INTEGER DEFAULT 5)');
  const bytes = await duckdbParquet('SELECT range AS x, md5(range::VARCHAR)::BLOB AS y FROM range(40000)');
  db.register('data', bytes);
  const steps = [];
  await db.exec("COPY t (b, a) FROM 'data' (FORMAT parquet)", [], {
    onProgress: ({ bytesRead }) => steps.push(bytesRead),
  });
  expect(await arrays(db, 'FROM t LIMIT 1')).toEqual([['cfcd208495d565ef66e7dff9f98764da', 0, 5]]);
  expect([steps.length > 2, steps.at(-1)]).toEqual([true, bytes.length]);
  await expect(db.exec("COPY t FROM 'data' (FORMAT parquet)")).rejects.toMatchObject(failure('BINDER', '2 columns'));
  expect(await arrays(db, "SELECT typeof(y) FROM read_parquet('data', binary_as_string = true) LIMIT 1")).toEqual([
    ['VARCHAR'],
  ]);
  await expect(db.rows("FROM read_parquet('data', filenam = true)")).rejects.toMatchObject(
    failure('UNSUPPORTED', 'filenam'),
  );
});

test("the codec LZ4 takes Hadoop's blocks, and a bare one", () => {
  // The literals "ab", a match of 6 from 2 back, and the literal "c".
  const block = [0x22, 97, 98, 2, 0, 0x10, 99];
  const framed = [0, 0, 0, 9, 0, 0, 0, block.length, ...block];
  const text = (bytes, size) => Buffer.from(expand('LZ4', Uint8Array.from(bytes), size)).toString();
  expect([text(block, 9), text([...framed, ...framed], 18)]).toEqual(['ababababc', 'ababababcababababc']);
  expect(() => text(block.with(3, 3), 9)).toThrow('damaged');
  expect(() => text(block, 10)).toThrow('damaged');
});

test('a scan can be aborted between pages, and frees its memory', async () => {
  const db = await openForTest();
  const [controller, { used }] = [new AbortController(), db.memory()];
  const steps = [];
  const onProgress = ({ bytesRead, totalBytes }) => {
    steps.push(bytesRead / totalBytes);
    controller.abort('enough');
  };
  const sql = "CREATE TABLE t AS FROM 'node_modules/vega-datasets/data/flights-3m.parquet'";
  await expect(db.exec(sql, [], { signal: controller.signal, onProgress })).rejects.toBe('enough');
  expect([steps.at(-1) < 0.2, db.memory().used]).toEqual([true, used]);
});
