import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';
import { folderWith } from '../support/files.js';

const LONG = '0110'.repeat(9);
const SETUP = `CREATE TABLE t (b BIT); INSERT INTO t VALUES (B'001'), (NULL), ('${LONG}'); CREATE TABLE u (b BIT)`;
const DIGITS = ['001', null, LONG];

test('a BIT leaves and comes back as its digits', async () => {
  const db = await openForTest({}, SETUP);
  expect((await arrays(db, 'FROM t')).flat()).toEqual(DIGITS);
  const table = await db.query('FROM t');
  expect([...table.getChild('b')]).toEqual(DIGITS);
  await db.insert('u', table);
  await db.insert('u', await db.rows('FROM t'));
  expect((await arrays(db, 'FROM u')).flat()).toEqual([...DIGITS, ...DIGITS]);
  expect(await arrays(db, 'SELECT [b] FROM t WHERE b = ?', ['001'])).toEqual([[['001']]]);
  await expect(db.insert('u', [{ b: '012' }])).rejects.toMatchObject({ code: 'CONVERSION' });
});

test.each(['csv', 'json', 'parquet', 'arrow'])('it keeps its zeros through %s', async (format) => {
  const db = await openForTest({}, SETUP);
  const path = `${folderWith({})}/t.${format}`;
  await db.exec(`COPY t TO '${path}'; COPY u FROM '${path}'`);
  expect((await arrays(db, 'FROM u')).flat()).toEqual(DIGITS);
});
