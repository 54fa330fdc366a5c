import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { askOracle, openOracle } from '../../support/oracle.js';
import { checkProperty } from '../../support/property.js';

async function openWithPath() {
  return [await openForTest(), `${folderWith()}/t.csv`];
}

const FORMULAS = ['=', '=1+1', '@SUM(A1)', '-2+3', '+A1*2', "-cmd|' /C calc'!A0", "'=A1", "''-(1)", '--1', '-1e-5+A1'];
const HARMLESS = ['-5', '+4930123', '-1.5e-7', '@name', '- item', "'tis", "'-5", 'a=b', '1+1', '-', "'"];

test.each([...FORMULAS.map((text) => [text, `"'${text}"`]), ...HARMLESS.map((text) => [text, text])])(
  'the value and the name %s are written as %s',
  async (text, field) => {
    const [db, path] = await openWithPath();
    await db.exec(`COPY (SELECT ? AS "${text}", -1e-7 AS n) TO '${path}'`, [text]);
    expect(readFileSync(path, 'utf8')).toBe(`${field},n\n${field},-1e-07\n`);
    const rows = await db.rows(`FROM read_csv('${path}', header = true, all_varchar = true)`);
    expect(rows).toEqual([{ [text]: text, n: '-1e-07' }]);
  },
);

test('the reader drops an apostrophe only from a quoted formula, and only by default', async () => {
  const db = await openForTest();
  db.register('t.csv', Buffer.from(`a\n"'=1"\n'=1\n"'-1"\n"=1"\n`));
  expect((await arrays(db, "FROM 't.csv'")).flat()).toEqual(['=1', "'=1", "'-1", '=1']);
  expect((await arrays(db, "FROM read_csv('t.csv', escape_formulas = false)"))[0]).toEqual(["'=1"]);
});

test.each([
  ['', ''],
  [', escape_formulas false', ', escape_formulas = false'],
  [", quote ''''", ", quote = ''''"],
])('every text comes back (header%s)', async (writing, reading) => {
  const [db, path] = await openWithPath();
  const unit = fc.constantFrom(...`'''==+-@()1e.a ,;|"\t\r\n\ufeffé`);
  const text = fc.option(fc.string({ unit, minLength: 1, maxLength: 16 }), { freq: 4 });
  const table = fc
    .integer({ min: 1, max: 3 })
    .chain((width) => fc.array(fc.tuple(...Array(width).fill(text)), { minLength: 1, maxLength: 30 }));
  const property = fc.asyncProperty(table, async (rows) => {
    const values = rows.map((row) => `(${row.map(() => '?::VARCHAR')})`);
    await db.exec(`COPY (VALUES ${values}) TO '${path}' (header${writing})`, rows.flat());
    expect(await arrays(db, `FROM read_csv('${path}', header = true, all_varchar = true${reading})`)).toEqual(rows);
  });
  await checkProperty(property, 60);
});

test.each([
  ['(1), (NULL)', [[1], [null]]],
  ["('x;y'), ('z;w'), (' ')", [['x;y'], ['z;w'], [' ']]],
  [
    "(NULL, NULL), ('a', 1), (NULL, NULL)",
    [
      [null, null],
      ['a', 1],
      [null, null],
    ],
  ],
  [
    "('a', 'b', 'c'), (NULL, NULL, NULL), (' ', NULL, NULL)",
    [
      ['a', 'b', 'c'],
      [null, null, null],
      [' ', null, null],
    ],
  ],
])('no row of %s is taken for an empty one', async (values, rows) => {
  const [db, path] = await openWithPath();
  await db.exec(`COPY (VALUES ${values}) TO '${path}'`);
  expect(await arrays(db, `FROM '${path}'`)).toEqual(rows);
});

test('a row of NULLs is one for DuckDB too, and where quoted fields are text', async () => {
  const [[db, path], oracle] = [await openWithPath(), await openOracle()];
  await db.exec(`COPY (VALUES ('', 1), (NULL, NULL)) TO '${path}'`);
  expect((await askOracle(oracle, `FROM '${path}'`))[1]).toEqual([null, null]);
  expect(
    await arrays(db, `FROM read_csv('${path}', allow_quoted_nulls = false, types = ['VARCHAR', 'INTEGER'])`),
  ).toEqual([
    ['', 1],
    [null, null],
  ]);
  await db.exec(`COPY (VALUES (1, 2), (NULL, NULL)) TO '${path}' (NULL ' ')`);
  expect(await arrays(db, `FROM read_csv('${path}', nullstr = ' ')`)).toEqual([
    [1, 2],
    [null, null],
  ]);
});
