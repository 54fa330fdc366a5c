import { describe, expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

describe('bad input', () => {
  test.each([
    ["lpad('a', 2)", 'BINDER', 'lpad(VARCHAR, INTEGER, VARCHAR)'],
    ['1.5 & 1', 'BINDER', '&(BIGINT, BIGINT)'],
    ["repeat('ab', 9223372036854775807)", 'LIMIT', 'longer than 64 MiB'],
    ["rpad('a', 2000000000, 'é')", 'LIMIT', "rpad('a', 2000000000, 'é')"],
    ["replace(repeat('a', 10000), 'a', repeat('b', 10000))", 'LIMIT', 'longer than'],
    ["regexp_replace(repeat('a', 30000), 'a', repeat('b', 30000), 'g')", 'LIMIT', 'longer than'],
    ["lpad('a', 2, '')", 'CONVERSION', 'the padding is empty'],
    ['1 << 31', 'CONVERSION', '1 << 31'],
    ['mod(1, 0)', 'CONVERSION', 'Division by zero in mod(1, 0)'],
    ["'a' ~ '(a'", 'CONVERSION', "Invalid regular expression '(a': missing closing )"],
    ["regexp_matches('a', 'a', 'g')", 'CONVERSION', "Invalid options 'g'"],
    ["regexp_extract('a', 'a', 10)", 'CONVERSION', 'from 0 to 9'],
    ['(1, 2) = (1, 2, 3)', 'BINDER', 'a row of as many values'],
    ['(1, 2) IN (SELECT 1, 2, 3)', 'BINDER', 'must give 2 columns'],
    ["'a' SIMILAR TO 'a' ESCAPE '!'", 'UNSUPPORTED', 'ESCAPE'],
  ])('%s', async (expression, code, words) => {
    const db = await openForTest();
    await expect(db.rows(`SELECT ${expression}`)).rejects.toMatchObject({
      code,
      message: expect.stringContaining(words),
    });
  });

  test('is no error in a branch that no row takes', async () => {
    const db = await openForTest();
    const failing = ["repeat('a', 1e10::BIGINT)", 'chr(-1)', "regexp_extract('a', '(')", '(1 << 40)::VARCHAR'];
    const branches = failing.map((expression) => `WHEN i < 0 THEN ${expression}`).join(' ');
    expect(await arrays(db, `SELECT CASE ${branches} ELSE 'fine' END FROM range(1) r(i)`)).toEqual([['fine']]);
  });
});
