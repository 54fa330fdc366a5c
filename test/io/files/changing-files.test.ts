import { appendFileSync, readFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { nodeFiles } from '../../../src/platform/node.js';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { failure } from './support.js';

const CHANGED = failure('IO', 'changed while');
/** Enough that no format is read in one go. */
const ROWS = 400_000;
const rowsOf = (digit) => `SELECT ${digit} AS n, range AS other FROM range(${ROWS})`;

/** A write in the same tick of the file system's clock would leave the times as they are. */
const backdate = (path) => utimesSync(path, 1000, 1000);

/** Runs the query, and calls `change` once it has read its first part of a file. */
function changeDuring(db, sql, change) {
  const changes = [change];
  return db.rows(sql, [], { rowMode: 'array', onProgress: () => changes.pop()?.() });
}

test.each(['csv', 'json', 'parquet', 'arrow'])('a %s file that is rewritten during a query is IO', async (format) => {
  const [db, folder] = [await openForTest(), folderWith()];
  const [path, other] = [`${folder}/1.${format}`, `${folder}/2.${format}`];
  // These are more row groups than a scan reads ahead.
  const options = format === 'parquet' ? '(COMPRESSION uncompressed, ROW_GROUP_SIZE 2048)' : '';
  await db.exec(`COPY (${rowsOf(1)}) TO '${path}' ${options}; COPY (${rowsOf(2)}) TO '${other}' ${options}`);
  const [old, fresh] = [readFileSync(path), readFileSync(other)];
  expect(fresh.length).toBe(old.length);
  const changes = [
    [path, () => writeFileSync(path, fresh, { flag: 'r+' })],
    [path, () => writeFileSync(path, Buffer.concat([fresh, fresh]))],
    [`${folder}/*`, () => writeFileSync(other, old)],
    [path, () => renameSync(other, path)],
  ];
  for (const [source, change] of changes) {
    writeFileSync(path, old);
    for (const each of [path, other]) backdate(each);
    await expect(changeDuring(db, `SELECT sum(n), max(other) FROM '${source}'`, change)).rejects.toMatchObject(CHANGED);
  }
});

test('a file that grows during a query is read up to its first size', async () => {
  const [db, path] = [await openForTest(), `${folderWith()}/log.csv`];
  await db.exec(`COPY (${rowsOf(1)}) TO '${path}'`);
  const sql = `SELECT sum(n) FROM '${path}'`;
  expect(await changeDuring(db, sql, () => appendFileSync(path, '5,new\n'))).toEqual([[ROWS]]);
  expect(await arrays(db, sql)).toEqual([[ROWS + 5]]);
});

test('a rewrite is noticed though the time of modification is set back', async () => {
  const path = `${folderWith({ 'a.csv': 'a\n1\n' })}/a.csv`;
  backdate(path);
  const file = await nodeFiles.open(path);
  const rewriteAndRead = () => {
    writeFileSync(path, 'a\n2\n');
    backdate(path);
    return file.read(0, 4).catch((error) => error);
  };
  await expect.poll(rewriteAndRead, { interval: 5 }).toMatchObject(CHANGED);
});

test('registered bytes can be used again by their owner', async () => {
  const db = await openForTest();
  const bytes = new TextEncoder().encode('a\n1\n');
  db.register('view.csv', bytes);
  db.register('buffer.csv', bytes.buffer);
  bytes.fill(0x39);
  expect(await arrays(db, "FROM '*.csv'")).toEqual([[1], [1]]);
});
