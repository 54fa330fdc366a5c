import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { failure } from '../io/files/support.js';
import { arrays, openForTest } from '../support/database.js';
import { folderWith } from '../support/files.js';

const QUERY = "SELECT n, 'é,' || n AS text, [n, NULL] AS list, n AS n FROM range(?) r(n)";
const textOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString();

test.each(['csv', 'tsv', 'json', 'parquet', 'arrow', 'arrows'] as const)('%s has the bytes of COPY', async (format) => {
  const [db, path] = [await openForTest({ threads: 2 }), `${folderWith()}/t.${format}`];
  for (const count of [0, 30_000]) {
    await db.exec(`COPY (${QUERY}) TO '${path}'`, [count]);
    expect(readFileSync(path).equals(await db.export(QUERY, [count], { format }))).toBe(true);
  }
});

test("it takes COPY's options, and needs no file system", async () => {
  const db = await openForTest({ files: false });
  const sql = 'SELECT 1 AS a, NULL AS b';
  expect(textOf(await db.export(sql))).toBe('a,b\n1,\n');
  expect(textOf(await db.export(sql, [], { header: false, DELIMITER: ';', null: '-' }))).toBe('1;-\n');
  expect(JSON.parse(textOf(await db.export(sql, [], { format: 'json', array: true })))).toEqual([{ a: 1, b: null }]);
  expect(textOf(gunzipSync(await db.export(sql, [], { compression: 'gzip' })))).toBe('a,b\n1,\n');
  db.register('t.parquet', await db.export(sql, [], { format: 'parquet', compression: 'uncompressed' }));
  expect(await arrays(db, "FROM 't.parquet'")).toEqual([[1, null]]);
});

test.each([
  [{ format: 'parqet' }, 'parquet'],
  [{ delimeter: ';' }, 'Did you mean "delimiter"'],
  [{ fromat: 'json' }, 'Did you mean "format"'],
  [{ format: 'json', header: true }, 'Unknown option "header" of export'],
  [{ header: {} }, 'header must be'],
  [{ signal: 1 }, 'an AbortSignal'],
  ['csv', 'must be an object'],
])('%o is refused, and the write is not made', async (options, text) => {
  const db = await openForTest({}, 'CREATE TABLE t (n INTEGER)');
  for (const sql of ['INSERT INTO t VALUES (1) RETURNING n', 'FROM t'])
    await expect(db.export(sql, [], options as never)).rejects.toMatchObject(failure('BINDER', text));
  expect(await arrays(db, 'FROM t')).toEqual([]);
});

test('it reads the version of its call, in a transaction and a prepared statement too', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 1 AS n');
  const [before, written] = await Promise.all([db.export('FROM t'), db.export('UPDATE t SET n = 2 RETURNING n')]);
  const inside = await db.transaction((tx) => tx.export('INSERT INTO t VALUES (3); FROM t'));
  const prepared = await (await db.prepare('FROM t WHERE n > ?')).export([2], { format: 'json' });
  const none = await db.export('DELETE FROM t');
  expect([before, written, inside, prepared, none].map(textOf)).toEqual([
    'n\n1\n',
    'n\n2\n',
    'n\n2\n3\n',
    '{"n":3}\n',
    '',
  ]);
});

test('its bytes count against the memory limit, and a signal stops it', async () => {
  const db = await openForTest({ memoryLimit: 2 ** 24 });
  const endless = "SELECT repeat('x', 100) FROM range(10000000000)";
  const { used } = db.memory();
  await expect(db.export(endless)).rejects.toMatchObject({ code: 'OUT_OF_MEMORY' });
  const signal = AbortSignal.timeout(10);
  await expect(db.export('SELECT sum(range) FROM range(1e12::BIGINT)', [], { signal })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
  expect(db.memory().used).toBe(used);
});
