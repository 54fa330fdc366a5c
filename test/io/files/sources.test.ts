import { appendFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { matchesGlob } from '../../../src/io/files/glob.js';
import { Source } from '../../../src/io/files/source.js';
import { nodeFiles } from '../../../src/platform/node.js';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { failure } from './support.js';

const manyRows = `id,name\n${Array.from({ length: 60_000 }, (_, row) => `${row},name ${row}\n`).join('')}`;

async function openWith(files, options = {}) {
  const db = await openForTest(options);
  for (const [name, content] of Object.entries(files)) db.register(name, Buffer.from(content));
  return db;
}

test.each([
  ['bytes', (text) => Buffer.from(`..${text}`).subarray(2)],
  ['an ArrayBuffer', (text) => new TextEncoder().encode(text).buffer],
  ['a Blob', (text) => new Blob([text])],
  ['a File', (text) => new File([text], 'other.txt')],
])('%s can be registered, replaced and unregistered', async (_, contentOf) => {
  const db = await openForTest({ files: false });
  db.register('t.csv', contentOf(manyRows));
  expect(await arrays(db, "SELECT count(*), max(t.id) FROM 't.csv'")).toEqual([[60_000, 59_999]]);
  db.register('t.csv', contentOf('a\n1\n'));
  expect(await arrays(db, 'FROM read_csv(?)', ['t.csv'])).toEqual([[1]]);
  db.unregister('t.csv');
  await expect(db.rows("FROM 't.csv'")).rejects.toMatchObject(failure('IO', 't.csv'));
});

test('register refuses text, which could be meant as a path, and a closed database', async () => {
  const db = await openForTest();
  expect(() => db.register('t.csv', 'a,b')).toThrow(/bytes, a Blob, a File or a URL/);
  await db.close();
  expect(() => db.register('t.csv', new Blob([]))).toThrow(/closed/);
});

test.each([
  "FROM '@/a.csv'",
  "FROM '@/*.csv'",
  "FROM read_csv(['@/a.csv'])",
  "FROM read_csv('@/**')",
  "COPY t FROM '@/a.csv'",
  "CREATE VIEW v AS FROM '@/a.csv'",
  "EXPLAIN FROM '@/a.csv'",
])('files: false refuses %s', async (sql) => {
  const db = await openForTest({ files: false }, 'CREATE TABLE t (a INTEGER)');
  const running = db.exec(sql.replace('@', folderWith({ 'a.csv': 'a\n1\n' })));
  await expect(running).rejects.toMatchObject(failure('IO', 'no access to a file system'));
});

test.each([
  ['*.csv', ['[x].csv', 'a.csv', 'b.csv']],
  ['?.csv', ['a.csv', 'b.csv']],
  ['[!a].csv', ['b.csv']],
  ['[x].csv', ['[x].csv']],
  ['*/c.csv', ['sub/c.csv']],
  ['**/[b-d].csv', ['b.csv', 'sub/c.csv', 'sub/deep/d.csv']],
  ['sub/**', ['sub/c.csv', 'sub/deep/d.csv']],
])('the glob %s, on disk and among registered names', async (glob, names) => {
  const all = ['b.csv', 'a.csv', '._a.csv', '[x].csv', 'sub/c.csv', 'sub/deep/d.csv'];
  const files = Object.fromEntries(all.map((name) => [name, `n,name\n1,${name}\n`]));
  const folder = folderWith(files);
  symlinkSync(folder, `${folder}/.loop`);
  const db = await openWith(files);
  for (const prefix of ['', `${folder}/`]) {
    expect(await arrays(db, 'SELECT name, filename FROM read_csv(?, filename = true)', [prefix + glob])).toEqual(
      names.map((name) => [name, prefix + name]),
    );
  }
});

test('a glob of many stars takes no time to fail', () => {
  expect(matchesGlob(`${'*a'.repeat(40)}b`, 'a'.repeat(200))).toBe(false);
});

test('files are matched by column name, and their types widen without loss', async () => {
  const db = await openWith({
    '1.csv': 'n,code,day,late\n1,3.10,2024-01-02,\n',
    '2.csv': 'CODE,late,n,day\nx,7,2.5,2024-01-03 04:05:06\n',
    '3.csv': 'n,code,day,late\n',
    '4.csv': '',
  });
  expect(await db.rows("FROM '?.csv'", [], { timestamps: 'string' })).toEqual([
    { n: 1, code: '3.10', day: '2024-01-02 00:00:00', late: null },
    { n: 2.5, code: 'x', day: '2024-01-03 04:05:06', late: 7 },
  ]);
  db.register('5.csv', Buffer.from('n,code,day,late\n9007199254740993,y,,\n'));
  await expect(db.rows("FROM '?.csv'")).rejects.toMatchObject(failure('CONVERSION', '5.csv: 9007199254740993'));
});

test('a column that some files lack needs union_by_name', async () => {
  const db = await openWith({ 'a.csv': 'x\n1\n', 'b.csv': 'y,x\n2,3\n' });
  await expect(db.rows("FROM read_csv(['a.csv', 'b.csv'])")).rejects.toMatchObject(failure('IO', 'union_by_name'));
  expect(await arrays(db, "FROM read_csv(['a.csv', 'b.csv'], union_by_name = true)")).toEqual([
    [1, null],
    [3, 2],
  ]);
});

test('gzip of several members is read, with progress in stored bytes', async () => {
  const bytes = Buffer.concat([gzipSync(manyRows), gzipSync('-1,last\n')]);
  const db = await openWith({ 't.csv.gz': bytes, packed: bytes, 'cut.csv.gz': bytes.subarray(0, 100_000) });
  const steps = [];
  const onProgress = (progress) => steps.push(progress);
  expect(await db.rows("SELECT count(id) AS n FROM 't.csv.gz'", [], { onProgress })).toEqual([{ n: 60_001 }]);
  expect(steps.at(-1)).toEqual({ file: 't.csv.gz', bytesRead: bytes.length, totalBytes: bytes.length });
  expect(await arrays(db, "FROM read_csv('packed', compression = 'gzip') LIMIT 1")).toEqual([[0, 'name 0']]);
  await expect(db.rows("FROM 'cut.csv.gz'")).rejects.toMatchObject(failure('IO', 'cut.csv.gz: cannot be read as gzip'));
});

test('gzip reads only a little ahead, and closes its file when it is left', async () => {
  const member = gzipSync(manyRows, { level: 1 });
  const file = { taken: 0, isOpen: true };
  async function* pieces() {
    try {
      for (; file.taken < 100; file.taken++) yield member;
    } finally {
      file.isOpen = false;
    }
  }
  for await (const _ of new Source('t.gz', { size: 0, pieces }, true).pieces()) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    break;
  }
  await expect.poll(() => file.isOpen).toBe(false);
  expect(file.taken).toBeLessThan(3);
});

test('a file may grow while it is read, but not change', async () => {
  const path = `${folderWith({ 'log.csv': 'a\n1\n' })}/log.csv`;
  const file = await nodeFiles.open(path);
  appendFileSync(path, '2\n');
  for await (const piece of file.pieces()) expect(Buffer.from(piece).toString()).toBe('a\n1\n');
  writeFileSync(path, 'b\n');
  await expect(file.read(0, 4)).rejects.toMatchObject(failure('IO', 'changed while'));
});

test.each([
  ["FROM '@/none.csv'", 'IO', 'none.csv'],
  ["FROM '@/none/*.csv'", 'IO', 'No file matches'],
  ["FROM '@'", 'IO', 'b.json: its format'],
  ["FROM '@/*'", 'IO', 'b.json: its format'],
  ["FROM '@/a.csv.zst'", 'UNSUPPORTED', 'zst'],
  ["FROM 'file://@/a.csv'", 'UNSUPPORTED', 'http or https'],
  ["COPY t FROM '@/a.csv' (FORMAT parqet)", 'BINDER', 'parquet'],
])('%s is %s', async (sql, code, text) => {
  const db = await openForTest({}, 'CREATE TABLE t (a INTEGER)');
  const folder = folderWith({ 'a.csv': 'a\n1\n', 'b.json': '[]' });
  await expect(db.exec(sql.replace('@', folder))).rejects.toMatchObject(failure(code, text));
});

test("Hive's folders give columns, unless the files have them", async () => {
  const db = await openWith({
    'd/y=2020/m=01/day=2020-01-02/a=x%20y/n=5/f.csv': 'n\n1\n',
    'd/y=-3/m=12/day=NULL/a=100%/n=6/only=1/f.csv': 'n\n2\n',
  });
  expect(await db.rows("FROM 'd/**/*.csv'")).toEqual([
    { n: 2, a: '100%', day: null, m: '12', y: -3 },
    { n: 1, a: 'x y', day: new Date('2020-01-02'), m: '01', y: 2020 },
  ]);
  expect(await arrays(db, "FROM read_csv('d/**', hive_partitioning = false)")).toEqual([[2], [1]]);
});

test.each(['csv', 'json', 'parquet', 'arrow'])(
  'a %s file that lacks a Hive key takes it from its path',
  async (format) => {
    const [db, folder] = [
      await openForTest(),
      folderWith({ 'm=02/_': '', 'M=NULL/_': '', 'm=3/_': '', 'm=1.5/_': '', 'm=x/_': '' }),
    ];
    const path = (place) => `'${folder}/${place}t.${format}'`;
    for (const place of ['', 'm=3/']) await db.exec(`COPY (SELECT 1 AS n, 7 AS m) TO ${path(place)}`);
    for (const place of ['m=02/', 'M=NULL/', 'm=1.5/', 'm=x/']) await db.exec(`COPY (SELECT 2 AS n) TO ${path(place)}`);
    const from = (...places) => `FROM read_${format}([${places.map(path)}], union_by_name = true)`;
    expect(await arrays(db, from('m=02/', 'm=3/', 'M=NULL/'))).toEqual([
      [2, 2],
      [1, 7],
      [2, null],
    ]);
    expect(await arrays(db, `${from('', 'm=02/')} WHERE m = 2`)).toEqual([[2, 2]]);
    for (const place of ['m=1.5/', 'm=x/'])
      await expect(db.rows(from('', place))).rejects.toMatchObject(
        failure('CONVERSION', `${place}t.${format}: its path`),
      );
  },
);
