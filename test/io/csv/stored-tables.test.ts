// What the reader infers for the sake of files that people save must not cost a stored table any of its rows.

import { describe, expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';

const ROWS = 'item,cost\ntea,2\njam,3\nham,7\n';

async function openWith(content) {
  const db = await openForTest();
  db.register('t.csv', Buffer.from(content));
  return db;
}

describe('a file with no quotes to say that its odd row is data', () => {
  test.each([
    `${ROWS}Total,12\n`,
    `${ROWS}All,12\n`,
    `${ROWS}Total,12\n`.replaceAll('\n', '\r\n'),
    `${ROWS}"Grand Total",12\n`,
    'item,cost\nTotal,12\ntea,2\njam,3\nham,7\n',
    'year,cost\n2021,2\n2022,3\n2023,7\nTotal,12\n',
  ])('%j asks whether it is a total', async (content) => {
    const db = await openWith(content);
    await expect(db.rows("FROM 't.csv'")).rejects.toThrow(/total of other rows.*ignore_errors.*null_padding/);
    const read = (list, option) => arrays(db, `SELECT ${list} FROM read_csv('t.csv', ${option} = true)`);
    expect(await read('count(*), sum(cost)', 'ignore_errors')).toEqual([[3, 12]]);
    expect(await read('count(*), sum(cost)', 'null_padding')).toEqual([[4, 24]]);
    expect(await read('text', 'rejects')).toEqual([[expect.stringMatching(/,12$/)]]);
  });

  test.each([
    `${ROWS},12\n`,
    `${ROWS}Note: none,\n`,
    `${ROWS}Average,4\n`,
    'year,cost\n2021,2\n2022,3\n2023,7\nTotal,99\n',
    'year,cost\n2021,2\n2022,3\n2023,7\nwe do not know,\n',
    'item,kind,cost\ntea,a,2\njam,b,3\nham,c,7\nTotal,,99\n',
  ])('%j keeps it', async (content) => {
    expect(await arrays(await openWith(content), "SELECT count(*) FROM 't.csv'")).toEqual([[4]]);
  });
});

describe.each(['csv', 'json'])('written as %s', (format) => {
  async function written(query) {
    const db = await openForTest({}, `CREATE TABLE t AS ${query}`);
    const path = `'${folderWith()}/t.${format}'`;
    const rows = await arrays(db, 'FROM t');
    await db.exec(`COPY t TO ${path}; DELETE FROM t; COPY t FROM ${path}`);
    return { db, path, rows };
  }

  test.each([
    "('tea', 2), ('jam', 3), ('Total', 5)) v(item, cost",
    "('tea', 2), ('jam', 3), ('Grand Total', 5)) v(item, cost",
    "('tea', 2), ('jam', 3), ('All', 5)) v(item, \"2024\"",
    "('Total', 5), ('tea', 2), ('jam', 3)) v(item, cost",
    "('tea', 2), ('jam', 4), ('Total', 6), ('Average', 3)) v(item, cost",
    "('tea', 2), ('jam', 3), ('ham', 7), (NULL, 12)) v(item, cost",
    "('a', 1), ('b', 1), ('Total', 2), ('c', 2), ('d', 1), ('Total', 3)) v(item, cost",
    "('tea', 2), ('Source: a, b', NULL)) v(item, cost",
    "('1', 2), ('Note: x', NULL)) v(item, cost",
    "('x', ' y'), ('z', ' w')) v(a, \" b\"",
    `('x', 'low'), ('y', '7')) v("# of it", b`,
    "('a', 1), ('$5', 2), ('Average', 3), ('a long sentence', NULL)) v(a, b",
    '(7, 2), (3, 4)) v("1", "2"',
    "('NA', ' x', '#a', '007', 'March', '+49'), ('ZA', ' y', '#b', '1', 'May', '+1')) v(a, b, c, d, e, f",
  ])('(%s) comes back as it was', async (values) => {
    const { db, path, rows } = await written(`FROM (VALUES ${values})`);
    expect([await arrays(db, `FROM ${path}`), await arrays(db, 'FROM t')]).toEqual([rows, rows]);
  });

  test('text that reads as a value keeps its rows, and comes back as text where that is asked for', async () => {
    const texts = ['NA', '1,000', '$5', '(3)', ' 5', '5%', '+1.5', '１２', '-', 'Mar 2024', '2 Feb 2024', '1/2/24'];
    const row = (number) =>
      `(${number}, ${texts.map((text) => `'${number === 2 && !/\d\D+\d\d$/.test(text) ? '7' : text}'`)})`;
    const { db, path, rows } = await written(`FROM (VALUES ${row(1)}, ${row(2)})`);
    expect(await arrays(db, 'FROM t')).toEqual(rows);
    expect(await arrays(db, `SELECT count(*) FROM ${path}`)).toEqual([[2]]);
    const asText = format === 'csv' ? `read_csv(${path}, header = true, all_varchar = true)` : path;
    expect(await arrays(db, `SELECT * REPLACE (col0::INTEGER AS col0) FROM ${asText}`)).toEqual(rows);
  });
});
