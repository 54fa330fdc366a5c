import { expect, test } from 'vitest';
import { ownTable } from '../../support/answers.js';
import { openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { openOracle, oracleTable } from '../../support/oracle.js';

const oracle = await openOracle();

// biome-ignore format: a table
test.each([
  ['1,2\n3,4\n', "columns = {a: 'VARCHAR', b: 'DECIMAL(4, 1)'}, header = false, auto_detect = false"],
  ['x,y\n3.10,4\n', "columns = {a: 'VARCHAR', b: 'SMALLINT'}"],
  ['a,b\n3.10,4\n', "types = {A: 'VARCHAR'}, sample_size = -1"],
  ['a,b\n3.10,4\n', "dtypes = ['DECIMAL(5, 2)']"],
  ['a,b\n1,2\n', "names = ['x']"],
  ['1,2\n3,4\n', "names = ['x', 'y']"],
  ['a,b\nNA,-\n1,2\n', "nullstr = ['NA', '-']"],
  ['a,b\n"",\nx,y\n', 'allow_quoted_nulls = false'],
  ['a,b,c\n1,2,3\n4\n5,6\n', 'null_padding = true'],
  ['a,b\n"say \\"x\\", \\\\",1\n', "escape = '\\'"],
  ['# made by "x\na,b\n1,2\n# gap, of, days\n3,4\n', "comment = '#'"],
  ['a,b\r\n1,2\r\n', "new_line = '\\r\\n'"],
  ['t,n\n25 March 2024 13h05,1\n', "timestampformat = '%d %B %Y %Hh%M'"],
  ['t,n\n2024032513,1\n', "timestampformat = '%Y%m%d%H', types = {t: 'TIMESTAMP'}"],
  ['a,b\n"1,234,567.50","-1,000"\n2.5,12\n', "thousands = ','"],
  ['t,n\n2024-03-25T10:00:00Z,1\n2024-03-25 10:00:00+00,2\n', 'header = true'],
  ['t,n\n09:30:00,1\n23:59:59.25,2\n', 'header = true'],
  [Buffer.from('a\ncafé\n', 'latin1'), "encoding = 'latin-1'"],
])('%j with %s reads as in DuckDB', async (content, options) => {
  const source = `read_csv('${folderWith({ 'data.csv': content })}/data.csv', ${options})`;
  const db = await openForTest();
  expect(await ownTable(db, source)).toEqual(await oracleTable(oracle, source));
});

test.each(['', '\n\n', '# a comment\n'])('%j has no rows, and the columns that its options name', async (content) => {
  const db = await openForTest();
  db.register('data.csv', Buffer.from(content));
  for (const naming of ["names = ['p', 'q']", "columns = {p: 'INTEGER', q: 'DATE'}"]) {
    for (const other of [
      'null_padding = true',
      'null_padding = false',
      'header = true',
      'header = false',
      'skip = 3',
    ]) {
      const { schema, numRows } = await db.query(`FROM read_csv('data.csv', comment = '#', ${naming}, ${other})`);
      expect([schema.names, numRows], `${naming}, ${other}`).toEqual([['p', 'q'], 0]);
    }
  }
});

test('a type for a column that is not there, or has one already, is refused', async () => {
  const db = await openForTest();
  db.register('data.csv', Buffer.from('price\n1\n'));
  await expect(db.rows("FROM read_csv('data.csv', types = {prize: 'INT'})")).rejects.toThrow(/"prize".*"price"/);
  const twice = "FROM read_csv('data.csv', columns = {price: 'INT'}, types = ['DATE'])";
  await expect(db.rows(twice)).rejects.toThrow(/columns gives the names and types/);
});

test('a declared TIMESTAMPTZ keeps its offset, and its date is spelled like any other', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (at_time TIMESTAMPTZ)');
  db.register('good.csv', Buffer.from('at_time\n25.03.2024 10:00:00+01\n'));
  db.register('short.csv', Buffer.from('at_time\n01/02/24 10:00:00\n'));
  await db.exec("COPY t FROM 'good.csv'");
  await expect(db.exec("COPY t FROM 'short.csv'")).rejects.toThrow(/dateformat/);
  expect(await db.rows('FROM t')).toEqual([{ at_time: new Date('2024-03-25T09:00Z') }]);
});

// biome-ignore format: a table
test.each([
  ['a;b;c\n1.234,5;1.000;12.34\n7;2.000.000;1.234\n', "thousands = '.'", ['DOUBLE', 'BIGINT', 'VARCHAR'], [['1234.5', '1000', '12.34'], ['7.0', '2000000', '1.234']]],
  ['a|b|c\n1,23|0,123|1,2345\n', "thousands = ','", ['VARCHAR', 'VARCHAR', 'VARCHAR'], [['1,23', '0,123', '1,2345']]],
  ['a, b, c\n1, , \n2, 2.5, \n', "delim = ','", ['BIGINT', 'DOUBLE', 'VARCHAR'], [['1', null, ' '], ['2', '2.5', ' ']]],
  ['t\n3/25/2024 12:05 AM\n3/25/2024 12:05:09 PM\n3/25/2024 1:30pm\n', 'header = true', ['TIMESTAMP'], [['2024-03-25 00:05:00'], ['2024-03-25 12:05:09'], ['2024-03-25 13:30:00']]],
  ['t,u,v\n3/25/2024 13:05 PM,9:30,09:30:00+01\n', 'header = true', ['VARCHAR', 'VARCHAR', 'VARCHAR'], [['3/25/2024 13:05 PM', '9:30', '09:30:00+01']]],
])('%j with %s', async (content, options, types, rows) => {
  const db = await openForTest();
  db.register('data.csv', Buffer.from(content));
  const table = await ownTable(db, `read_csv('data.csv', ${options})`);
  expect([table.columns.map((column) => column.split(' ')[1]), table.rows]).toEqual([types, rows]);
});
