import { describe, expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

const SETUP = `
  CREATE TABLE ring (id INTEGER PRIMARY KEY, next INTEGER, label VARCHAR);
  INSERT INTO ring SELECT range, (range + 1) % 10, range FROM range(10);
  CREATE TABLE plain AS SELECT * FROM ring`;

function series(length, make, separator = ', ') {
  return Array.from({ length }, (_, index) => make(index)).join(separator);
}

describe.each([1, 2])('on %i threads', (threads) => {
  // Small morsels, so that the plan is sent to the worker too.
  const open = () => openForTest({ threads }, `${SETUP}; SET morsel_rows = 2`);

  test('an expression as deep as the parser allows', async () => {
    const db = await open();
    const chain = `id${' + 1'.repeat(990)}`;
    expect(await arrays(db, `SELECT ${chain} FROM ring WHERE ${chain} = 993 GROUP BY ${chain}`)).toEqual([[993]]);
    expect(await arrays(db, `SELECT count(*) FROM ring a JOIN ring b ON b.id = a.${chain} - 985`)).toEqual([[5]]);
    await expect(db.rows(`SELECT id${' + 1'.repeat(1001)} FROM ring`)).rejects.toMatchObject({ code: 'LIMIT' });
  });

  test('5,000 terms of AND and of OR', async () => {
    const db = await open();
    const count = (condition) => arrays(db, `SELECT count(*) FROM ring WHERE ${condition}`);
    expect(await count(series(5000, (index) => `next <> ${index + 3}`, ' AND '))).toEqual([[3]]);
    expect(await count(series(5000, (index) => `next = ${index + 3}`, ' OR '))).toEqual([[7]]);
  });

  test.each([
    [64, 'ring'],
    [64, 'plain'],
    [400, 'ring'],
  ])('a join of %i copies of %s', async (count, table) => {
    const db = await open();
    const from = series(count, (index) => `${table} t${(index * 37) % count}`);
    const links = series(count - 1, (index) => `t${index}.next = t${index + 1}.id`, ' AND ');
    const sql = `SELECT t${count - 1}.id FROM ${from} WHERE ${links} AND t0.id = 2`;
    expect(await arrays(db, sql)).toEqual([[(2 + count - 1) % 10]]);
  });

  test('80 subqueries, one inside another', async () => {
    const db = await open();
    const nested = `${'SELECT id + 1 AS id FROM ('.repeat(80)}SELECT id FROM ring${')'.repeat(80)}`;
    expect(await arrays(db, `SELECT * FROM (${nested}) WHERE id = 84`)).toEqual([[84]]);
  });

  test('a filter over columns that are each defined twice over by the one before', async () => {
    const db = await open();
    const nested = `${'SELECT n + n AS n FROM ('.repeat(50)}SELECT id::BIGINT AS n FROM ring${')'.repeat(50)}`;
    expect(await arrays(db, `SELECT * FROM (${nested}) WHERE n = ${2 ** 50}`)).toEqual([[2 ** 50]]);
  });

  test('IN lists of 50,000 items', async () => {
    const db = await open();
    const numbers = series(50_000, (index) => index * 3);
    expect(await arrays(db, `SELECT id FROM ring WHERE id IN (${numbers})`)).toEqual([[0], [3], [6], [9]]);
    const texts = series(50_000, (index) => `'${index + 2}'`);
    expect(await arrays(db, `SELECT id FROM ring WHERE label NOT IN (${texts})`)).toEqual([[0], [1]]);
  });

  test('VALUES of 20,000 rows', async () => {
    const db = await open();
    const rows = series(20_000, (index) => `(${index + 10}, ${index % 2 ? 'NULL' : -1}, 'row ${index}')`);
    expect(await arrays(db, `SELECT count(*), sum(col1) FROM (VALUES ${rows})`)).toEqual([[20_000, -10_000]]);
    expect(await db.exec(`INSERT INTO ring VALUES ${rows}`)).toEqual({ changes: 20_000 });
    expect(await arrays(db, 'SELECT label FROM ring WHERE id = 20009')).toEqual([['row 19999']]);
  });

  test('a select list of 2,000 expressions', async () => {
    const db = await open();
    const [row] = await arrays(
      db,
      `SELECT ${series(2000, (index) => `id + ${index} AS c${index}`)} FROM ring WHERE id = 1`,
    );
    expect(row).toEqual(Array.from({ length: 2000 }, (_, index) => index + 1));
  });
});
