import { chmodSync, readFileSync, statSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { membersOf } from '../../../src/io/files/gzip-members.js';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { piecesOf } from '../csv/read-csv.js';

test('the content tells the format where the name does not, and whether there is gzip', async () => {
  const [db, folder] = [await openForTest(), folderWith()];
  await db.exec(`COPY (SELECT 1 AS n) TO '${folder}/t.parquet'; COPY (SELECT 1 AS n) TO '${folder}/t.arrow'`);
  const [parquet, arrow] = ['parquet', 'arrow'].map((format) => readFileSync(`${folder}/t.${format}`));
  const files = {
    'a.log': '{"n":1}\n',
    'b.txt': '[\n {"n": 1}]',
    'c.log.gz': gzipSync('{"n":1}'),
    'd.csv.gz': 'n\n1\n',
    'e.csv': gzipSync('n\n1\n'),
    'f.parquet.gz': parquet,
    'g.parquet.gz': gzipSync(parquet),
    'part-0': parquet,
    'h.bin': arrow,
  };
  for (const [name, content] of Object.entries(files)) {
    db.register(name, Buffer.from(content));
    expect(await db.rows(`FROM '${name}'`), name).toEqual([{ n: 1 }]);
  }
});

test("a folder is its files, without a job's markers", async () => {
  const db = await openForTest();
  const folder = folderWith({
    't.csv/_SUCCESS': '',
    't.csv/.part-0.csv.crc': 'x',
    't.csv/_temporary/0/part-9.csv': 'n\n9\n',
    't.csv/_k=1/part-0.csv': 'n\n1\n',
    't.csv/_k=2/part-0.csv': 'n\n2\n',
    'delta/_delta_log/0.json': '{}',
    'delta/part-0.csv': 'n\n1\n',
  });
  for (const path of ['t.csv', 't.csv/', 't.csv/**'])
    expect(await arrays(db, `SELECT sum(n * _k) FROM '${folder}/${path}'`)).toEqual([[5]]);
  await expect(db.rows(`FROM '${folder}/delta'`)).rejects.toMatchObject({ code: 'UNSUPPORTED' });
});

test('the word NULL in a path is a word among words', async () => {
  const db = await openForTest();
  for (const path of ['w=NULL/n=NULL', 'w=TRUE/n=2', 'w=__HIVE_DEFAULT_PARTITION__/n=3'])
    db.register(`${path}/t.csv`, Buffer.from('a\n1\n'));
  expect(await arrays(db, "SELECT w, n FROM '*/*/t.csv'")).toEqual([
    ['NULL', null],
    ['TRUE', 2],
    [null, 3],
  ]);
});

test('typed files that disagree on a type give text with union_by_name', async () => {
  const [db, folder] = [await openForTest(), folderWith()];
  await db.exec(
    `COPY (SELECT 1 AS v) TO '${folder}/1.parquet'; COPY (SELECT DATE '2024-01-02' AS v) TO '${folder}/2.parquet'`,
  );
  await expect(db.rows(`FROM '${folder}'`)).rejects.toThrow(/"v" is DATE.*union_by_name/);
  expect(await arrays(db, `FROM read_parquet('${folder}', union_by_name = true)`)).toEqual([['1'], ['2024-01-02']]);
});

test.each([1, 7, 2 ** 14, 2 ** 18])('the members of a gzip file are found in pieces of %i bytes', async (size) => {
  const noise = Buffer.from(Array.from({ length: size > 7 ? 50_000 : 50 }, (_, at) => Math.sin(at) * 1e6));
  const members = [gzipSync('a'), gzipSync(noise), gzipSync(''), gzipSync(noise), gzipSync('z')];
  const found = [];
  for await (const member of membersOf(piecesOf(Buffer.concat(members), size))) {
    const parts = [];
    for await (const part of member) parts.push(part);
    found.push(Buffer.concat(parts).toString('hex'));
  }
  expect(found).toEqual(members.map((member) => member.toString('hex')));
});

test('several members are read by a host that takes only one, and damage is still found', async () => {
  // As browsers do, it gives the first member and then fails.
  class FirstMemberOnly extends TransformStream {
    constructor() {
      const parts = [];
      super({
        transform: (part) => void parts.push(part),
        flush(controller) {
          const bytes = Buffer.concat(parts);
          const next = bytes.indexOf('1f8b08', 1, 'hex');
          controller.enqueue(gunzipSync(next < 0 ? bytes : bytes.subarray(0, next)));
          if (next >= 0) return new Promise((_, reject) => setTimeout(reject, 1, new TypeError('junk')));
        },
      });
    }
  }
  vi.stubGlobal('DecompressionStream', FirstMemberOnly);
  onTestFinished(() => void vi.unstubAllGlobals());
  const db = await openForTest();
  const bytes = Buffer.concat(['n\n1\n', '2\n', '3\n'].map((text) => gzipSync(text)));
  db.register('t.csv.gz', bytes);
  expect(await arrays(db, "FROM 't.csv.gz'")).toEqual([[1], [2], [3]]);
  bytes[bytes.length - 5] ^= 1;
  db.register('t.csv.gz', bytes);
  await expect(db.rows("FROM 't.csv.gz'")).rejects.toThrow(/cannot be read as gzip/);
});

test('a file that is replaced keeps permissions that the umask would forbid', async () => {
  const path = `${folderWith({ 't.csv': '' })}/t.csv`;
  chmodSync(path, 0o666);
  await (await openForTest()).exec(`COPY (SELECT 1 AS n) TO '${path}'`);
  expect(statSync(path).mode & 0o777).toBe(0o666);
});
