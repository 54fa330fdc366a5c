import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runFile } from '../../../scripts/sqllogic/run-file.js';
import { openForTest } from '../../support/database.js';

const SAMPLE = readFileSync(new URL('sample.test', import.meta.url), 'utf8');

test.each(['\n', '\r\n'])('the sample passes, with lines that end in %j', async (newline) => {
  const outcome = await runFile(SAMPLE.replaceAll('\n', newline), await openForTest());
  expect(outcome).toEqual({ passed: 8, excused: [], failed: [] });
});

test.each([
  ['a wrong value', 'legs / 4', 'legs / 2', /but got \["10","20","50"\]/],
  ['a wrong order', 'ORDER BY legs', 'ORDER BY legs DESC', /but got \["20","10","0"\]/],
  ['a wrong hash', 'range(5)', 'range(1, 6)', /but got \["5 values hashing/],
  ['a row too many', 'legs > 10', 'legs > 9', /Expected \[\]/],
  ['a column too few', 'SELECT legs, kilos', 'SELECT legs', /Expected 2 columns/],
  ['a missing error', 'INSERT INTO pets VALUES (1)', 'SELECT 1', /Expected an error/],
  ['an error', 'SELECT range', 'SELECT nothing', /Unknown column/],
])('%s fails the record, unless DuckDB has it too', async (_, right, wrong, fault) => {
  const db = await openForTest();
  const faulty = { exec: (sql) => db.exec(sql), rows: (sql, ...rest) => db.rows(sql.replace(right, wrong), ...rest) };
  const found = [{ fault: expect.stringMatching(fault) }];
  expect(await runFile(SAMPLE, faulty)).toMatchObject({ passed: 7, excused: [], failed: found });
  const spoilt = SAMPLE.replace(right, wrong);
  expect(await runFile(spoilt, await openForTest())).toMatchObject({ passed: 7, excused: found, failed: [] });
});

test('a record of an unknown kind is not passed over', async () => {
  await expect(runFile('\nqeury I\nSELECT 1', await openForTest())).rejects.toThrow('Line 2');
});
