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
const UHUGE = unsigned('UHUGEINT', 128n);
const OPERATIONS = ['+', '-', '*', '//', '%', '&', '|', '<<', '>>', '<'].map((operator) => `a ${operator} b`);

// DuckDB misses the overflow of subtracting the very greatest values.
const SUBTRACTED = of('UHUGEINT', ...UHUGE[1].slice(0, -1), 2n ** 128n - 2n ** 64n - 1n);

test.each([...ALL, SUBTRACTED])('%s fails just where a result leaves it', async (...samples) => {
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

test('a UHUGEINT converts to and from every kind of number', async () => {
  const types = 'BOOLEAN TINYINT UINTEGER UBIGINT HUGEINT DECIMAL(4,2) DECIMAL(38,0) DOUBLE VARCHAR JSON BIT UUID';
  const casts = types.split(' ').map((type) => `a::${type}`);
  const others = ['a::UUID::UHUGEINT', 'a::BIT::UHUGEINT', 'a::JSON::UHUGEINT', '(a // 2)::FLOAT', 'hex(a)', 'sign(a)'];
  expect(await differencesOver([...casts, ...others, 'trunc(a, -20)', 'xor(a, 5)'], [UHUGE])).toEqual([]);
  const texts = of(
    'VARCHAR',
    ...['0x1_F', '0b11', '1_000', '1__0', '1_e1', ' +1.5e1 ', '-0', '-1', '.5', '1.', '.', '', '1e', '1e-9', '0049e-2'],
    ...['3e38', '4e38', '1e999', 2n ** 128n - 1n, 2n ** 128n, `${2n ** 128n - 1n}.4`, `${2n ** 128n - 1n}.5`],
  );
  const sources = [
    ...ALL,
    texts,
    of('BOOLEAN', true, false),
    of('DECIMAL(4,1)', 2.5, 2.4, -0.4, -0.5),
    of('DOUBLE', 2.5, 3.5, 0.4, -1, 2 ** 127, 3e38, 2 ** 128, 'nan', 'inf'),
  ];
  expect(await differencesOver(['a::UHUGEINT'], ...sources.map((source) => [source]))).toEqual([]);
});

test('a UHUGEINT meets the other integers', async () => {
  const unsignedPairs = UNSIGNED.map((other) => [UHUGE, other]);
  expect(await differencesOver(['a + b', 'a < b', 'coalesce(a, b)'], ...unsignedPairs)).toEqual([]);
  expect(await differencesOver(['a + b', 'a < b', '[a, b]'], [UHUGE, of('BIGINT', -1, 7)])).toEqual([]);
  expect(await differencesOver(['a + b', '[a, b]'], [UHUGE, of('HUGEINT', -1, 7)])).toEqual([]);
});
