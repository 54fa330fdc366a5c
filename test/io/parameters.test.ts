import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { toTypedValue } from '../../src/io/parameters.js';
import { BIGINT, BOOLEAN, DOUBLE, decimal, INTEGER, NULL_TYPE, TIMESTAMP, VARCHAR } from '../../src/types/sql-type.js';

test.each([
  [null, NULL_TYPE, null],
  [true, BOOLEAN, 1],
  [false, BOOLEAN, 0],
  [0, INTEGER, 0],
  [-(2 ** 31), INTEGER, -(2 ** 31)],
  [2 ** 31, BIGINT, 2n ** 31n],
  [2 ** 53 - 1, BIGINT, 2n ** 53n - 1n],
  [2 ** 53, DOUBLE, 2 ** 53],
  [-0, DOUBLE, -0],
  [0.5, DOUBLE, 0.5],
  [Number.NaN, DOUBLE, Number.NaN],
  [1n, BIGINT, 1n],
  [-(2n ** 63n), BIGINT, -(2n ** 63n)],
  ['a😀', VARCHAR, 'a😀'],
  [new Date(-1), TIMESTAMP, -1000n],
  [runInNewContext('new Date(5)'), TIMESTAMP, 5000n],
])('%s has its type', (given, type, value) => {
  expect(toTypedValue(given, 1).type).toBe(type);
  expect(toTypedValue(given, 1).value).toBe(value);
});

test('a bigint beyond 64 bits is a DECIMAL', () => {
  for (const value of [2n ** 63n, 1n - 10n ** 38n])
    expect(toTypedValue(value, 1)).toEqual({ type: decimal(38, 0), value });
});

test.each([
  [undefined, 'undefined'],
  [new Date(Number.NaN), 'an invalid Date'],
  ['a\ud800', 'a string with a lone surrogate'],
  [2n ** 128n, 'a bigint of more than 128 bits'],
  [new Set([1]), 'of type Set'],
  [new (class {})(), 'of type Object'],
  [Symbol('s'), 'of type Symbol'],
])('bad parameter %# is named', (given, flaw) => {
  expect(() => toTypedValue(given, 3)).toThrow(
    expect.objectContaining({ code: 'CONVERSION', message: expect.stringContaining(`Parameter $3 is ${flaw}`) }),
  );
});
