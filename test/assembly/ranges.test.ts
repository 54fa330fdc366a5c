import fc from 'fast-check';
import { expect, test } from 'vitest';
import { INTEGER, physicalOf } from '../../src/types/sql-type.js';
import { vectorOf } from '../../src/wasm/values.js';
import { forAll, kernels, longsAt, putLongs, putWords, wordsAt } from './memory.js';

const integer = fc.oneof(fc.integer({ min: -5, max: 5 }), fc.constantFrom(-(2 ** 31), 2 ** 31 - 1));
const bound = fc.oneof(integer.map(BigInt), fc.constantFrom(-(2n ** 63n), -(2n ** 32n), 2n ** 32n, 2n ** 63n - 1n));
const many = (value) => fc.array(value, { maxLength: 150, size: 'max' });

test('the INTEGERs within bounds of any width are listed, with or without the NULLs', () => {
  forAll(
    { values: fc.oneof(many(integer), many(fc.option(integer))), low: bound, high: bound, keepsNulls: fc.boolean() },
    ({ values, low, high, keepsNulls }, scratch) => {
      const { data, validity } = vectorOf(scratch, INTEGER, values);
      const rows = scratch.allocate(values.length * 4 + 4);
      const count = kernels.selectContenders(
        physicalOf(INTEGER),
        data,
        validity,
        values.length,
        low,
        high,
        keepsNulls,
        rows,
      );
      const passes = (value) => (value === null ? keepsNulls : value >= low && value <= high);
      expect(wordsAt(rows, count)).toEqual(values.flatMap((value, row) => (passes(value) ? row : [])));
    },
  );
});

test('the first value beyond a limit is found, even at the ends of 64 bits', () => {
  const limit = 10n ** 18n - 1n;
  const within = fc.constantFrom(0n, limit, -limit);
  const beyond = fc.constantFrom(limit + 1n, -limit - 1n, 2n ** 63n - 1n, -(2n ** 63n));
  forAll(
    { before: many(within), rest: fc.array(fc.oneof(within, beyond), { maxLength: 3 }) },
    ({ before, rest }, scratch) => {
      const values = [...before, ...rest];
      const expected = values.findIndex((value) => value > limit || value < -limit);
      expect(kernels.findBeyond(putLongs(scratch, values), values.length, limit)).toBe(expected);
    },
  );
});

test('INTEGERs keep their signs in 64 bits', () => {
  forAll({ values: many(integer) }, ({ values }, scratch) => {
    const out = scratch.allocate(values.length * 8 + 8);
    kernels.resizeIntegers(putWords(scratch, values), 4, true, values.length, out, 8);
    expect(longsAt(out, values.length)).toEqual(values.map((value) => BigInt.asUintN(64, BigInt(value))));
  });
});
