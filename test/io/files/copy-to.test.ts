import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openDatabase } from '../../../src/api/open.js';
import { nodePlatform } from '../../../src/platform/node.js';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { failure } from './support.js';

const ROWS = `FROM (VALUES (-1, '=1+1', NULL), (2, 'a,"b"', ''), (3, '@x', 'N')) v(n, "+text", note)`;

test.each([
  ['t.csv', ROWS, '', `n,+text,note\n-1,"'=1+1",\n2,"a,""b""",""\n3,@x,N\n`],
  ['t.csv', ROWS, '(ESCAPE_FORMULAS false)', 'n,+text,note\n-1,=1+1,\n2,"a,""b""",""\n3,@x,N\n'],
  [
    't.tsv',
    ROWS,
    "(HEADER false, NULL 'N', QUOTE '''', NEW_LINE '\\r\\n')",
    `-1\t'''=1+1'\tN\r\n2\ta,"b"\t''\r\n3\t@x\t'N'\r\n`,
  ],
  ['t.csv', 'SELECT NULL AS a', '', 'a\n""\n'],
  ['t.txt', 'SELECT 1 AS a, 2 AS a WHERE false', "(DELIMITER ';')", 'a;a_1\n'],
  [
    't.json',
    `SELECT 9007199254740993 AS "a""", 1.50 AS b, 'nan'::DOUBLE AS c`,
    '',
    '{"a\\"":9007199254740993,"b":1.50,"c":"nan"}\n',
  ],
  ['t.json', 'SELECT .5::DECIMAL(1,1) AS a, -.25::DECIMAL(2,2) AS b', '', '{"a":0.5,"b":-0.25}\n'],
  ['t', 'SELECT 1 WHERE false', '(FORMAT json, ARRAY true)', '[]\n'],
])('%s of %s %s', async (name, query, options, text) => {
  const [db, folder] = [await openForTest(), folderWith()];
  await db.exec(`COPY (${query}) TO ? ${options}; COPY (${query}) TO ? ${options}`, [
    `${folder}/${name}`,
    `${folder}/${name}.gz`,
  ]);
  expect(readFileSync(`${folder}/${name}`, 'utf8')).toBe(text);
  expect(gunzipSync(readFileSync(`${folder}/${name}.gz`)).toString()).toBe(text);
});

test.each(['csv', 'parquet', 'arrow'])(
  'a long %s file keeps the order of its rows, and can replace its own source',
  async (format) => {
    const db = await openForTest({ threads: 2 }, 'CREATE TABLE t AS SELECT range AS n, 0 AS other FROM range(140000)');
    const path = `'${folderWith()}/t.${format}'`;
    expect(await db.exec(`COPY t (n) TO ${path}`)).toEqual({ changes: 140_000 });
    await db.exec(`COPY (FROM ${path} OFFSET 139000) TO ${path}`);
    expect((await arrays(db, `FROM ${path}`)).flat()).toEqual(Array.from({ length: 1000 }, (_, row) => 139_000 + row));
  },
);

test.each(['t.csv', 't.json.gz', 't.parquet', 't.arrow'])(
  '%s stays as it was when the query fails or is aborted',
  async (name) => {
    const [db, folder] = [await openForTest(), folderWith({ [name]: 'old' })];
    const failing = db.exec(`COPY (SELECT range::SMALLINT FROM range(40000)) TO '${folder}/${name}'`);
    await expect(failing).rejects.toMatchObject({ code: 'CONVERSION' });
    const endless = db.exec(`COPY (FROM range(1000000000000)) TO '${folder}/${name}'`, [], {
      signal: AbortSignal.timeout(30),
    });
    await expect(endless).rejects.toMatchObject({ name: 'TimeoutError' });
    expect([readdirSync(folder), readFileSync(`${folder}/${name}`, 'utf8')]).toEqual([[name], 'old']);
  },
);

test('the file behind a link is replaced, and keeps its permissions', async () => {
  const [db, folder] = [await openForTest(), folderWith({ 'real.csv': 'old' })];
  chmodSync(`${folder}/real.csv`, 0o600);
  symlinkSync('real.csv', `${folder}/link.csv`);
  await db.exec(`COPY (SELECT 1 AS a) TO '${folder}/link.csv'`);
  expect([readFileSync(`${folder}/real.csv`, 'utf8'), statSync(`${folder}/real.csv`).mode & 0o777]).toEqual([
    'a\n1\n',
    0o600,
  ]);
});

test.each(['t.csv', 't.csv.gz'])('a slow disk holds up the query for %s, and a full one fails it', async (name) => {
  const calls = [];
  const full = new Error('the disk is full');
  const file = {
    write: () => new Promise((_, reject) => setTimeout(reject, 50, full)),
    commit: async () => calls.push('commit'),
    discard: async () => calls.push('discard'),
  };
  const platform = { ...nodePlatform(new URL('../../../dist/', import.meta.url)), files: { create: async () => file } };
  const db = await openDatabase(platform, { threads: 1 });
  // Were the query to run ahead, it would reach the row that fails.
  const copying = db.exec(`COPY (SELECT (range * 4000)::INTEGER FROM range(1000000)) TO '${name}'`);
  await expect(copying.finally(() => db.close())).rejects.toMatchObject({ cause: full });
  expect(calls).toEqual(['discard']);
});

test.each([
  [{ files: false }, "'@/t.csv'", 'IO', 'no access to a file system'],
  [{}, "'@/none/t.csv'", 'IO', 'none/t.csv'],
  [{}, "'@'", 'IO', 'not a file'],
  [{}, "'taken.csv'", 'IO', 'registered'],
  [{}, "'@/t.csv.zst'", 'UNSUPPORTED', 'zst'],
  [{}, "'@/t.csv' (DELIMITER 'ab')", 'BINDER', 'one ASCII character'],
  [{}, "'@/t.parquet' (COMPRESSION lzo)", 'UNSUPPORTED', 'snappy'],
])('with %j, COPY TO %s is refused and writes nothing', async (options, target, code, text) => {
  const [db, folder] = [await openForTest(options), folderWith()];
  db.register('taken.csv', new Blob([]));
  await expect(db.exec(`COPY (SELECT 1 AS a) TO ${target.replace('@', folder)}`)).rejects.toMatchObject(
    failure(code, text),
  );
  expect(readdirSync(folder)).toEqual([]);
});
