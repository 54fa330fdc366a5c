import { writeFileSync } from 'node:fs';
import { brotliCompressSync, constants } from 'node:zlib';
import { parquetMetadata } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { arrays, openForTest, workOf } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { askOracle, oracleForTest } from '../../support/oracle.js';
import { duckdbParquet, failure } from '../files/support.js';
import { scanned } from './support.js';

/** Numbers of every bit width, NULLs in runs and scattered, and strings that are coded and that are not. */
const COLUMNS = `range AS id, (hash(range) >> (1 + range // 200 % 63))::BIGINT AS bits, (hash(range) % 700)::INT AS coded,
  if(range % 1500 < 700, NULL, range % 3 = 0) AS flag, if(hash(range) % 4 = 0, NULL, range / 7) AS real, (range / 3)::FLOAT AS single,
  if(range > 3000 AND range % 5 = 0, NULL, 'größe, a long word ' || (range // 4096 + range % 9)) AS word,
  repeat('ab', range % 40) || range AS text, (range - 5000.25)::DECIMAL(9, 2) AS small, (range * 1e20)::DECIMAL(30, 1) AS wide,
  md5(range::VARCHAR)::UUID AS uuid, [range, NULL, range % 7][:range % 4] AS list`;
const DIGEST = "SELECT count(*)::INT, md5(string_agg(coalesce(COLUMNS(*)::VARCHAR, '-'), ',' ORDER BY id))";

test.each([
  'COMPRESSION snappy',
  'COMPRESSION zstd, COMPRESSION_LEVEL 15',
  'COMPRESSION zstd, PARQUET_VERSION v2',
  'COMPRESSION lz4, PARQUET_VERSION v2',
  'COMPRESSION gzip',
  'COMPRESSION brotli',
])('a file with %s has the rows that DuckDB wrote, on two threads', async (options) => {
  const [db, oracle] = [await openForTest({ threads: 2 }, 'SET morsel_rows = 2048'), await oracleForTest()];
  const path = `${folderWith()}/t.parquet`;
  await oracle.run(`COPY (SELECT ${COLUMNS} FROM range(13000)) TO '${path}' (${options}, ROW_GROUP_SIZE 4096)`);
  const sql = `${DIGEST} FROM '${path}' WHERE id % 3000 > 400`;
  expect(await scanned(db, sql)).toMatchObject({ rows: await askOracle(oracle, sql), driverCount: 2 });
  const ids = await arrays(db, `SELECT id FROM '${path}'`);
  expect(ids.every(([id], row) => id === row)).toBe(true);
});

test('DuckDB reads what we write with ZSTD, in which repeated values are coded', async () => {
  const [db, oracle, path] = [await openForTest(), await oracleForTest(), `${folderWith()}/t.parquet`];
  await db.exec(`CREATE TABLE t AS SELECT ${COLUMNS} FROM range(5000); COPY t TO '${path}' (COMPRESSION zstd)`);
  expect(await askOracle(oracle, `${DIGEST} FROM '${path}'`)).toEqual(await arrays(db, `${DIGEST} FROM t`));
  const chunks = `FROM parquet_metadata('${path}') WHERE compression = 'ZSTD' AND encodings LIKE '%DICTIONARY%'`;
  expect((await askOracle(oracle, `SELECT path_in_schema ${chunks}`)).flat()).toEqual(
    expect.arrayContaining(['coded', 'word']),
  );
});

test("a dictionary stays one, and each row group's codes have their own meaning", async () => {
  const db = await openForTest();
  const query = "SELECT 'a word of some length ' || (range // 16384 + range % 3) AS word FROM range(65536)";
  db.register('t.parquet', await duckdbParquet(query, 'ROW_GROUP_SIZE 16384'));
  const counts = (source) => `SELECT upper(word), count(*), max(word) FROM ${source} GROUP BY ALL ORDER BY ALL`;
  const { result, total } = await workOf(db, counts("'t.parquet'"));
  expect(result).toEqual(await arrays(db, counts(`(${query})`)));
  expect(total('AggregateSink', 'rowsHashed')).toBeLessThan(65_536 / 4);
});

test.each([1, 2])('a row group that is larger than the memory is read in windows, on %i threads', async (threads) => {
  const [db, path] = [await openForTest(), `${folderWith()}/t.parquet`];
  const query = 'SELECT range AS id, repeat(md5(range::VARCHAR), 16) AS text FROM range(40000)';
  await db.exec(`COPY (${query}) TO '${path}' (COMPRESSION uncompressed, ROW_GROUP_SIZE 20000)`);
  const small = await openForTest({ threads, memoryLimit: 2 ** 23 }, 'SET morsel_rows = 2048');
  const sums = (source) => `SELECT sum(id), sum(length(text)), max(text) FROM ${source} WHERE text NOT LIKE 'a%'`;
  expect(await arrays(small, sums(`'${path}'`))).toEqual(await arrays(db, sums(`(${query})`)));
});

/** The file with another header for its only page, and perhaps another body. The footer need not know where that ends. */
function withHeader(bytes, change, body = new Uint8Array()) {
  const { buffer } = new Uint8Array(bytes);
  const reader = {
    view: new DataView(buffer),
    offset: Number(parquetMetadata(buffer).row_groups[0].columns[0].meta_data.data_page_offset),
  };
  const start = reader.offset;
  const writer = new ByteWriter();
  writePageHeader(writer, change(parquetHeader(reader)));
  return Buffer.concat([bytes.subarray(0, start), writer.getBytes(), body, bytes.subarray(reader.offset)]);
}

test.each(['uncompressed', 'snappy', 'zstd', 'gzip', 'lz4', 'brotli'])(
  'a %s page that lies about its size is refused, and takes no memory for it',
  async (codec) => {
    const [db, path] = [await openForTest({ memoryLimit: 2 ** 22 }), `${folderWith()}/t.parquet`];
    const bytes = await duckdbParquet('FROM range(500)', `COMPRESSION ${codec}`);
    const sum = (change) => {
      writeFileSync(
        path,
        withHeader(bytes, (header) => ({ ...header, ...change(header) })),
      );
      return arrays(db, `SELECT sum(range) FROM '${path}'`);
    };
    expect(await sum(() => ({}))).toEqual([[124_750]]);
    const { used } = db.memory();
    for (const lie of [(size) => size - 1, (size) => size + 1, () => 2 ** 29, () => 2 ** 31 - 1, () => -1]) {
      const changes = [
        (header) => ({ uncompressed_page_size: lie(header.uncompressed_page_size) }),
        (header) => ({ compressed_page_size: lie(header.compressed_page_size) + 2 ** 20 }),
        ({ data_page_header: page }) => ({ data_page_header: { ...page, num_values: lie(page.num_values) } }),
      ];
      for (const change of changes) await expect(sum(change)).rejects.toMatchObject(failure('IO', 't.parquet'));
    }
    expect(db.memory().used).toBe(used);
  },
);

/** The length of the longest array of bytes that JavaScript has been asked for since this call. */
function watchArrays() {
  let longest = 0;
  const construct = (target, args, newTarget) => {
    if (typeof args[0] === 'number') longest = Math.max(longest, args[0]);
    return Reflect.construct(target, args, newTarget);
  };
  vi.stubGlobal('Uint8Array', new Proxy(Uint8Array, { construct }));
  onTestFinished(() => vi.unstubAllGlobals());
  return () => longest;
}

/** The body of the file's only page. */
function bodyOf(bytes) {
  const { buffer } = new Uint8Array(bytes);
  const offset = Number(parquetMetadata(buffer).row_groups[0].columns[0].meta_data.data_page_offset);
  const reader = { view: new DataView(buffer), offset };
  const { compressed_page_size: length } = parquetHeader(reader);
  return bytes.subarray(reader.offset, reader.offset + length);
}

test.each(['snappy', 'zstd', 'gzip', 'lz4', 'brotli'])(
  'a %s page whose data goes far beyond its size is refused within the memory limit',
  async (codec) => {
    const [db, path] = [await openForTest({ memoryLimit: 2 ** 22 }), `${folderWith()}/t.parquet`];
    const params = { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_LGWIN]: 24 };
    const body =
      codec === 'brotli'
        ? brotliCompressSync(Buffer.alloc(2 ** 25), { params })
        : bodyOf(
            await duckdbParquet(`SELECT repeat('a', ${2 ** 23})`, `COMPRESSION ${codec}, DICTIONARY_SIZE_LIMIT 0`),
          );
    const honest = await duckdbParquet('FROM range(500)', `COMPRESSION ${codec}`);
    writeFileSync(
      path,
      withHeader(honest, (header) => ({ ...header, compressed_page_size: body.length }), body),
    );
    const longestArray = watchArrays();
    await expect(db.rows(`FROM '${path}'`)).rejects.toMatchObject(failure('IO', 'its compressed data is damaged'));
    expect(longestArray()).toBeLessThan(2 ** 20);
  },
);

test('Brotli pages around the sizes of its windows read right', async () => {
  const [db, path] = [await openForTest(), `${folderWith()}/t.parquet`];
  for (const length of [2 ** 18 - 40, 2 ** 18 - 26, 2 ** 18 - 20, 2 ** 19 + 5]) {
    // It ends with words of Brotli's dictionary, whose distances count from the window's end, and a match of its start.
    const text = `md5('a') || repeat('-', ${length - 90}) || ' international government ' || md5('a')`;
    writeFileSync(path, await duckdbParquet(`SELECT ${text} AS s`, 'COMPRESSION brotli, DICTIONARY_SIZE_LIMIT 0'));
    expect(await arrays(db, `SELECT s = ${text} FROM '${path}'`)).toEqual([[true]]);
  }
});

test('few rows go to two threads if their values are long', async () => {
  const [db, oracle, path] = [await openForTest({ threads: 2 }), await oracleForTest(), `${folderWith()}/t.parquet`];
  const rows = 'SELECT range AS id, repeat(md5(range::TEXT), 10) AS body FROM range(6000)';
  await oracle.run(`COPY (${rows}) TO '${path}' (ROW_GROUP_SIZE 2048)`);
  expect(await scanned(db, `SELECT sum(id) FROM '${path}'`)).toMatchObject({ driverCount: 1 });
  const sql = `SELECT max(body) FROM '${path}'`;
  expect(await scanned(db, sql)).toMatchObject({ rows: await askOracle(oracle, sql), driverCount: 2 });
});

test('the files of a glob are each read by their own schema, where some share one', async () => {
  const [db, oracle, folder] = [await openForTest(), await oracleForTest(), folderWith()];
  const schemas = ['range::INT AS a, {x: range, y: 1} AS s', '{y: 2, x: range} AS s, range AS a', 'range::INT AS a'];
  for (const [file, schema] of [0, 0, 1, 0, 2, 2, 1].entries())
    await oracle.run(`COPY (SELECT ${schemas[schema]} FROM range(${file}, 9)) TO '${folder}/${file}.parquet'`);
  const files = `read_parquet('${folder}/*.parquet', union_by_name = true, filename = true)`;
  const sql = `SELECT filename, sum(a)::INT, sum(s.x)::INT, sum(s.y)::INT FROM ${files} WHERE a > 3 GROUP BY ALL ORDER BY ALL`;
  expect(await arrays(db, sql)).toEqual(await askOracle(oracle, sql));
});
