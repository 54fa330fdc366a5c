import { describe, expect, test } from 'vitest';
import { BIGINT, DOUBLE, decimal, INTEGER, TIMESTAMP, VARCHAR } from '../../../src/types/sql-type.js';
import { aggregate } from './harness.js';

const MAX = 2n ** 63n - 1n;
const MIN = -(2n ** 63n);
const NINES = 10n ** 38n - 1n;
const repeat = (value, count) => Array(count).fill(value);

describe.each([
  { keys: [], dop: 1, chunkRows: 2048 },
  { keys: [], dop: 3, chunkRows: 1 },
  { keys: [0], dop: 1, chunkRows: 2048 },
  { keys: [0], dop: 2, chunkRows: 9 },
])('one group with %j', ({ keys, ...options }) => {
  const resultOf = (name, type, values) =>
    aggregate(
      [INTEGER, type],
      values.map((value) => [1, value]),
      keys,
      [[name, 1]],
      options,
    )[0].at(-1);
  const overflow = expect.objectContaining({ code: 'CONVERSION' });

  test('a sum of integers may fill a BIGINT, and no more', () => {
    expect(resultOf('sum', BIGINT, [MAX - 1n, 1n])).toBe(MAX);
    expect(resultOf('sum', BIGINT, [MIN + 1n, -1n])).toBe(MIN);
    expect(() => resultOf('sum', BIGINT, [MAX, 1n])).toThrow(overflow);
    expect(() => resultOf('sum', BIGINT, [MIN, -1n])).toThrow(overflow);
    expect(() => resultOf('sum', BIGINT, [MIN, MIN])).toThrow(overflow);
  });

  test('a sum of decimals may have 38 digits, and no more', () => {
    const type = decimal(38, 0);
    expect(resultOf('sum', type, [NINES - 1n, 1n])).toBe(NINES);
    expect(resultOf('sum', type, [1n - NINES, -1n])).toBe(-NINES);
    expect(() => resultOf('sum', type, [NINES, 1n])).toThrow(overflow);
    expect(() => resultOf('sum', type, [-NINES, -1n])).toThrow(overflow);
    expect(() => resultOf('sum', type, repeat(2n ** 126n, 4))).toThrow(overflow);
    expect(resultOf('sum', decimal(18, 0), repeat(1n - 10n ** 18n, 100))).toBe(100n - 10n ** 20n);
  });

  test('an overflow that cancels out is no error', () => {
    expect(resultOf('sum', BIGINT, [...repeat(MAX, 9), ...repeat(MIN, 9)])).toBe(-9n);
    expect(resultOf('sum', decimal(38, 0), [...repeat(NINES, 9), ...repeat(-NINES, 9), 5n])).toBe(5n);
  });

  test('an average comes from the exact sum', () => {
    expect(resultOf('avg', BIGINT, [MAX, 6n, -MAX])).toBe(2);
    expect(resultOf('avg', BIGINT, repeat(MIN, 8))).toBe(-(2 ** 63));
    expect(resultOf('avg', decimal(38, 0), repeat(2n ** 126n, 32))).toBe(2 ** 126);
    expect(resultOf('avg', TIMESTAMP, [MAX - 1n, MAX - 3n])).toBe(MAX - 2n);
  });

  test('the ends of a range can be the least and the greatest value', () => {
    expect([resultOf('max', BIGINT, [MIN]), resultOf('min', BIGINT, [MAX])]).toEqual([MIN, MAX]);
    expect(resultOf('max', DOUBLE, [Infinity, NaN, 1])).toBe(NaN);
    expect(resultOf('min', DOUBLE, [NaN, Infinity])).toBe(Infinity);
    expect(resultOf('min', DOUBLE, [-0, 1])).toBe(-0);
    expect(resultOf('min', VARCHAR, [null, 'a', ''])).toBe('');
  });
});

test('no input gives one row without keys, and none with them', () => {
  const calls = [['count'], ['count', 0, true], ['sum', 0], ['avg', 0], ['min', 1]];
  expect(aggregate([INTEGER, VARCHAR], [], [], calls, { dop: 2 })).toEqual([[0n, 0n, null, null, null]]);
  expect(aggregate([INTEGER, VARCHAR], [], [0], calls, { dop: 2 })).toEqual([]);
  expect(aggregate([], [], [], [])).toEqual([[]]);
});

test('count(*) needs no column', () => {
  expect(aggregate([], repeat([], 5000), [], [['count']], { dop: 2 })).toEqual([[5000n]]);
});
