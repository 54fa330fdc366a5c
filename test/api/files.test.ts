import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

const folder = mkdtempSync(join(tmpdir(), 'morseldb-'));
afterAll(() => rmSync(folder, { recursive: true }));

function fileOf(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const manyRows = (count) => Array.from({ length: count }, (_, row) => `${row},name ${row}\n`).join('');

test('a file is a table, which a prepared statement reads afresh', async () => {
  const db = await openForTest({ threads: 2 });
  const path = fileOf('prices.csv', 'item,price\ntea,3\n');
  const statement = await db.prepare(`SELECT prices.item, price FROM '${path}'`);
  expect(await statement.rows()).toEqual([{ item: 'tea', price: 3 }]);
  fileOf('prices.csv', 'price;item\r\n2,5;tea\r\n');
  expect(await statement.rows()).toEqual([{ item: 'tea', price: 2.5 }]);
});

test('COPY fills the listed columns in file order, and reports progress', async () => {
  const db = await openForTest(
    { threads: 2 },
    "CREATE TABLE t (note VARCHAR DEFAULT 'none', name VARCHAR, id INTEGER)",
  );
  const text = `id,name\n${manyRows(100_000)}`;
  const progress = [];
  const result = await db.exec(`COPY t (id, name) FROM '${fileOf('many.csv', text)}' (HEADER)`, [], {
    onProgress: (step) => progress.push(step),
  });
  expect(result).toEqual({ changes: 100_000 });
  expect(await arrays(db, 'FROM t LIMIT 1 OFFSET 70000')).toEqual([['none', 'name 70000', 70_000]]);
  expect(progress.length).toBeGreaterThan(1);
  expect(progress.at(-1)).toMatchObject({ bytesRead: text.length, totalBytes: text.length });
});

test.each([
  ['seven,x', { code: 'CONVERSION', line: 100_002, message: expect.stringContaining('seven') }],
  ['5,again', { code: 'CONSTRAINT', message: expect.stringContaining('id = 5') }],
  ['-1,', { code: 'CONSTRAINT', message: expect.stringContaining('"name"') }],
])('the last line %j fails the whole COPY', async (line, error) => {
  const db = await openForTest(
    {},
    "CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL); INSERT INTO t VALUES (-5, 'old')",
  );
  const { used } = db.memory();
  await expect(
    db.exec(`COPY t FROM '${fileOf('bad.csv', `id,name\n${manyRows(100_000)}${line}\n`)}' (HEADER)`),
  ).rejects.toMatchObject(error);
  expect([await arrays(db, 'FROM t'), db.memory().used]).toEqual([[[-5, 'old']], used]);
});
