import { expect, test } from 'vitest';
import { differencesOver } from '../support/differences.js';
import { of } from './samples.js';

const unsigned = (type, bits) => of(type, 0, 1, 2, 7, bits - 1n, bits, 2n ** (bits - 1n), 2n ** bits - 1n);
const UNSIGNED = [
  unsigned('UTINYINT', 8n),
  unsigned('USMALLINT', 16n),
  unsigned('UINTEGER', 32n),
  unsigned('UBIGINT', 64n),
];
const HUGE = of(
  'HUGEINT',
  0,
  1,
  -1,
  2,
  64,
  126,
  127,
  -15,
  2n ** 63n,
  -(2n ** 64n),
  2n ** 126n,
  2n ** 127n - 1n,
  -(2n ** 127n),
);
const ALL = [...UNSIGNED, HUGE];
const OPERATIONS = ['+', '-', '*', '//', '%', '&', '|', '<<', '>>', '<'].map((operator) => `a ${operator} b`);

test.each(ALL)('%s fails just where a result leaves it', async (...samples) => {
  expect(await differencesOver(OPERATIONS, [samples, samples])).toEqual([]);
  expect(
    await differencesOver(['-a', '~a', 'abs(a)', 'a + 1', 'a - 300', 'round(a, -1)', 'a * 1.5'], [samples]),
  ).toEqual([]);
});

test('signed and unsigned integers meet in a type that holds both', async () => {
  const signed = [of('TINYINT', -128, 127), of('BIGINT', -1, 2n ** 63n - 1n)];
  expect(
    await differencesOver(['a + b', 'a = b', 'coalesce(a, b)'], ...ALL.flatMap((a) => signed.map((b) => [a, b]))),
  ).toEqual([]);
});
