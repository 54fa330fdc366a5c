import { expect, test } from 'vitest';
import { ownTable } from '../../support/answers.js';
import { openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { oracleForTest, oracleTable } from '../../support/oracle.js';

const COLUMNS = {
  word: 'VARCHAR',
  l: 'DECIMAL(2,1)[]',
  s: 'STRUCT(a VARCHAR, b DATE[2])',
  m: 'MAP(VARCHAR, INTEGER[])',
};
const TABLE = `CREATE TABLE t (${Object.entries(COLUMNS).map((column) => column.join(' '))})`;
const ROWS = `INSERT INTO t VALUES ('w', [1.5, NULL], {a: 'x, "y"', b: ['2020-01-02', NULL]}, MAP {'a=b': [1], 'NULL': NULL}),
  (NULL, NULL, NULL, NULL), ('v', [], {a: NULL, b: NULL}, MAP {})`;

test('nested values are written as text, and read by their declared types', async () => {
  const [db, oracle] = [await openForTest({}, `${TABLE}; ${ROWS}`), await oracleForTest(`${TABLE}; ${ROWS}`)];
  const file = `'${folderWith()}/t.csv'`;
  const expected = await oracleTable(oracle, 't');
  await db.exec(`COPY t TO ${file}; DELETE FROM t; COPY t FROM ${file}`);
  const declared = `read_csv(${file}, header = true, columns = {${Object.entries(COLUMNS).map(([name, type]) => `${name}: '${type}'`)}})`;
  for (const source of ['t', declared]) expect(await ownTable(db, source)).toEqual(expected);
  expect((await oracleTable(oracle, declared)).rows[0]).toEqual(expected.rows[0]);
});

test.each(['[x]', '[1', '[1, 2]'])('the line of a field such as %s is named', async (field) => {
  const db = await openForTest();
  db.register('t.csv', Buffer.from(`a;b\n[1];1\n;2\n${field};3\n`));
  await expect(db.rows("FROM read_csv('t.csv', delim = ';', types = {a: 'INTEGER[1]'})")).rejects.toMatchObject({
    code: 'CONVERSION',
    line: 4,
  });
});
