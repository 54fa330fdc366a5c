import { expect, test } from 'vitest';
import { openForTest } from '../support/database.js';
import { folderWith } from '../support/files.js';
import { oracleTable, ownTable } from './oracle.js';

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
  ['t,n\n09:30:00,1\n23:59:59.25,2\n', 'header = true'],
  [Buffer.from('a\ncafé\n', 'latin1'), "encoding = 'latin-1'"],
])('%j with %s reads as in DuckDB', async (content, options) => {
  const source = `read_csv('${folderWith({ 'data.csv': content })}/data.csv', ${options})`;
  const db = await openForTest();
  expect(await ownTable(db, source)).toEqual(await oracleTable(source));
});

test('a type for a column that is not there is refused', async () => {
  const db = await openForTest();
  db.register('data.csv', Buffer.from('price\n1\n'));
  await expect(db.rows("FROM read_csv('data.csv', types = {prize: 'INT'})")).rejects.toThrow(/"prize".*"price"/);
});

test('a declared TIMESTAMPTZ keeps its offset, and its date is spelled like any other', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (at_time TIMESTAMPTZ)');
  db.register('good.csv', Buffer.from('at_time\n25.03.2024 10:00:00+01\n'));
  db.register('short.csv', Buffer.from('at_time\n01/02/24 10:00:00\n'));
  await db.exec("COPY t FROM 'good.csv'");
  await expect(db.exec("COPY t FROM 'short.csv'")).rejects.toThrow(/dateformat/);
  expect(await db.rows('FROM t')).toEqual([{ at_time: new Date('2024-03-25T09:00Z') }]);
});
