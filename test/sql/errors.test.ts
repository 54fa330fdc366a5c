import { expect, test } from 'vitest';
import { errorAt } from '../../src/sql/source-error.js';
import { openOracle } from '../support/oracle.js';
import { errorOf } from './support.js';

const duckDb = await openOracle();

// `‸` marks the spot.
test.each([
  ['‸SELEC 1', 'Expected a statement, but found "SELEC"'],
  ['SELECT 1 +‸ \n', 'Expected an expression, but found the end of the text'],
  ['SELECT a b ‸c', 'Expected the end of the statement, but found "c"'],
  ['SELECT d + 1 ‸DAY', 'found "DAY"'],
  ['SELECT f(1 ‸2)', 'Expected "," or ")", but found "2"'],
  ['SELECT a < b ‸< c', 'AND or OR'],
  ['SELECT a IS ‸3', 'NULL, TRUE, FALSE or DISTINCT FROM'],
  ['SELECT CASE WHEN a THEN b ‸FROM t', 'Expected END'],
  ["SELECT ‸'abc", 'string is never closed'],
  ['SELECT ‸"abc', 'name is never closed'],
  ['SELECT ‸""', 'cannot be empty'],
  ['SELECT ‸/* /* */ 1', 'comment is never closed'],
  ['SELECT ‸\\ 1', 'the character'],
  ['SELECT ‸$0', 'numbered from 1'],
  ['FROM a JOIN b ‸WHERE x', 'Expected ON or USING'],
  ['FROM a ORDER BY x NULLS ‸LATE', 'FIRST or LAST'],
  ['VALUES (1), ‸(1, 2)', 'first row (1), but found 2'],
  ['CREATE TABLE t (‸order INT)', 'Expected a column name'],
  ['CREATE TABLE t (a INT PRIMARY KEY, ‸PRIMARY KEY (a))', 'only one primary key'],
  ['CREATE OR REPLACE TABLE ‸IF NOT EXISTS t (a INT)', 'cannot be used together'],
])('SYNTAX: %j', async (marked, message) => {
  const sql = marked.replace('‸', '');
  const column = marked.indexOf('‸') + 1;
  expect(errorOf(sql)).toMatchObject({ code: 'SYNTAX', line: 1, column, message: expect.stringContaining(message) });
  await expect(duckDb.run(sql)).rejects.toThrow('Parser Error');
});

test.each([
  ['SELECT 1::‸decmal(4, 1)', 'Unknown type "decmal". Did you mean "DECIMAL"?'],
  ['SELECT 1::DECIMAL(‸39)', 'from 1 to 38'],
  ['SELECT 1::DECIMAL(‸2, 3)', 'scale'],
  ["FROM read_csv('x', skip = 1, ‸SKIP = 2)", 'given twice'],
])('BINDER: %j', (marked, message) => {
  const column = marked.indexOf('‸') + 1;
  expect(errorOf(marked.replace('‸', ''))).toMatchObject({
    code: 'BINDER',
    column,
    message: expect.stringContaining(message),
  });
});

test('an error shows its line, with a caret under the spot', () => {
  const error = errorOf('SELECT a,\r\n\tb + * c\r\nFROM t');
  expect(error).toMatchObject({ line: 2, column: 6 });
  expect(error.message).toBe('Expected an expression, but found "*". (line 2, column 6)\n   b + * c\n       ^');
});

test('a long line is cut around the spot, between code points', () => {
  const error = errorAt('BINDER', 'No.', `${'𝑥'.repeat(500)}!${'y'.repeat(500)}`, 1000);
  expect(error.message.split('\n')).toEqual([
    'No. (line 1, column 501)',
    `  ...${'𝑥'.repeat(35)}!${'y'.repeat(34)}...`,
    `${' '.repeat(40)}^`,
  ]);
});

test('control characters reach neither the message nor the excerpt', () => {
  const { message } = errorOf("SELECT 1 '\x1b[2J\u009b\u202e'");
  expect(message.split("'\uFFFD[2J\uFFFD\uFFFD'")).toHaveLength(3);
});
