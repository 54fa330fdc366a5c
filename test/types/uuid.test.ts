import { join } from 'node:path';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';
import { differencesOver } from '../support/differences.js';
import { folderWith } from '../support/files.js';
import { oracleForTest, oracleTable } from '../support/oracle.js';
import { of } from './samples.js';

const IDS = [
  '00000000-0000-0000-0000-000000000000',
  '7fffffff-ffff-ffff-ffff-ffffffffffff',
  '80000000-0000-0000-0000-000000000000',
  'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
  'ffffffff-ffff-ffff-ffff-ffffffffffff',
];
const ROWS = [...IDS, null].map((id) => ({ id }));

async function openWithIds() {
  const db = await openForTest({}, 'CREATE TABLE t (id UUID)');
  await db.insert('t', ROWS);
  return db;
}

test('text that it is compared with is read as a UUID', async () => {
  const texts = of('VARCHAR', IDS[3].toUpperCase(), IDS[0].replaceAll('-', ''));
  expect(await differencesOver(['a = b', 'b <> a', 'a IN (b, b)'], [of('UUID', ...IDS), texts])).toEqual([]);
});

test('it stands in for text', async () => {
  const db = await openWithIds();
  const sql = "SELECT upper(left(id, 4)), id || '!' FROM t WHERE id LIKE 'a0%'";
  expect(await arrays(db, sql)).toEqual([['A0EE', `${IDS[3]}!`]]);
});

test('it is a string in rows, in Arrow and as a parameter', async () => {
  const db = await openWithIds();
  expect(await db.rows('FROM t ORDER BY id')).toEqual(ROWS);
  expect(await db.rows('FROM t WHERE id = ?', [IDS[3].toUpperCase()])).toEqual([{ id: IDS[3] }]);
  const table = await db.query('FROM t');
  expect([String(table.schema.fields[0].type), [...table.getChild('id')]]).toEqual(['Utf8', [...IDS, null]]);
  await db.insert('t', table);
  expect(await db.rows('FROM t')).toEqual([...ROWS, ...ROWS]);
});

test('it is no number', async () => {
  const db = await openWithIds();
  for (const item of ['id + 1', '-id', 'sum(id)'])
    await expect(db.rows(`SELECT ${item} FROM t`)).rejects.toMatchObject({ code: 'BINDER' });
  await expect(db.rows('SELECT id::DOUBLE FROM t')).rejects.toMatchObject({ code: 'CONVERSION' });
});

test('Parquet keeps it, for DuckDB too', async () => {
  const folder = folderWith();
  const db = await openWithIds();
  const file = `'${join(folder, 't.parquet')}'`;
  await db.exec(`COPY t TO ${file}`);
  const theirs = await oracleTable(await oracleForTest(), file);
  expect(theirs).toEqual({ columns: ['id UUID'], rows: ROWS.map(Object.values) });
  expect(await arrays(db, `SELECT typeof(id), id FROM ${file} WHERE id > '${IDS[3]}'`)).toEqual([['UUID', IDS[4]]]);
});
