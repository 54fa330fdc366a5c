import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WideKeyLayout } from '../../src/bindings/generated.js';
import { sortKeys } from '../../src/storage/sort-keys.js';
import { BIGINT, DOUBLE, INTEGER, VARCHAR } from '../../src/types/sql-type.js';
import { encodeKeys, sortKeyColumns } from '../assembly/keys.js';
import { forAll, heap, inScratch, longsAt, putLongs, wordsAt } from '../assembly/memory.js';
import {
  compareNullable,
  compareValues,
  draw,
  HUGE,
  MAX_I64,
  MIN_I64,
  randoms,
  rowsInOrder,
  sequence,
} from '../assembly/values.js';

/** A packed key as its number, and a wide one as its bytes in hexadecimal. */
function readKey({ isWide, keyBytes }, keys, row) {
  const key = keys + row * keyBytes;
  const [word] = longsAt(key, 1);
  expect(word, 'all ones stand for the end of a run').toBeLessThan(2n ** 64n - 1n);
  if (!isWide) return word;
  const start = heap.get(key + WideKeyLayout.bytes);
  const bytes = Buffer.from(heap.u8.slice(start, start + heap.get(key + WideKeyLayout.length))).toString('hex');
  expect(word).toBe(BigInt(`0x${bytes.padEnd(16, '0').slice(0, 16)}`));
  return bytes;
}

test('keys compare as their columns do, in either direction and with NULLs at either end', () => {
  const forms = new Set();
  forAll(
    { key: sortKeyColumns, random: randoms },
    ({ key, random }, scratch) => {
      const columns = key.map((domain) => draw(domain, 24, random));
      const { codec, keys } = encodeKeys(scratch, key, columns);
      forms.add(codec.isWide);
      const encoded = sequence(24).map((row) => readKey(codec, keys, row));
      const compareRows = (left, right) =>
        columns.reduce((order, values, at) => order || compareNullable(values[left], values[right], key[at]), 0) || 0;
      const table = (compare) => sequence(24).map((left) => sequence(24).map((right) => compare(left, right)));
      expect(String(table((left, right) => compareValues(encoded[left], encoded[right])))).toBe(
        String(table(compareRows)),
      );
    },
    400,
  );
  expect(forms.size).toBe(2);
});

test.each([
  ['three integers of a million values', [INTEGER, INTEGER, INTEGER], [0, 999_999], false],
  ['two integers of every value', [INTEGER, INTEGER], [-(2 ** 31), 2 ** 31 - 1], true],
  ['every BIGINT but three, and NULL', [BIGINT], [MIN_I64 + 2n, MAX_I64 - 1n, null], false],
  ['every BIGINT but two, and NULL', [BIGINT], [MIN_I64 + 1n, MAX_I64 - 1n, null], true],
  ['every BIGINT', [BIGINT], [MIN_I64, MAX_I64], true],
  ['every double, and NULL', [DOUBLE], [-Infinity, Number.NaN, null], false],
  ['128-bit decimals that are small', [HUGE], [-5n, 10n ** 18n], false],
  ['128-bit decimals that are large', [HUGE], [10n ** 30n, 10n ** 30n + 1n], true],
  ['text', [VARCHAR], ['a', 'b'], true],
])('a key of %s is packed only if it fits a word', (_, types, values, isWide) => {
  inScratch((scratch) => {
    const key = types.map((type, column) => ({ column, type }));
    expect(
      encodeKeys(
        scratch,
        key,
        types.map(() => values),
      ).codec.isWide,
    ).toBe(isWide);
  });
});

test('the sort is stable for keys of any type', () => {
  const count = fc.oneof(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 120, max: 400 }));
  forAll({ key: sortKeyColumns, count, random: randoms }, ({ key, count, random }, scratch) => {
    const columns = key.map((domain) => draw(domain, count, random));
    const { codec, keys } = encodeKeys(scratch, key, columns);
    const expected = rowsInOrder(columns, key);
    expect(wordsAt(sortKeys(scratch, codec.isWide, keys, count), count)).toEqual(expected);
  });
});

test('texts that share long prefixes are sorted, and keep their first words', () => {
  forAll(
    { random: randoms },
    ({ random }, scratch) => {
      const text = () =>
        `${'x'.repeat([20, 37, 300][random.below(3)])}${['', '\0', 'a', 'b'][random.below(4)]}${random.below(9) || ''}`;
      const texts = sequence(400).map(text);
      const { keys } = encodeKeys(scratch, [{ column: 0, type: VARCHAR }], [texts]);
      const [firstWord] = longsAt(keys, 1);
      expect(wordsAt(sortKeys(scratch, true, keys, 400), 400)).toEqual(rowsInOrder([texts]));
      expect(longsAt(keys, 800).every((word, at) => at % 2 === 1 || word === firstWord)).toBe(true);
    },
    10,
  );
});

test('words are sorted whichever of their bytes vary, and however they arrive', () => {
  const arbitraries = {
    varying: fc.subarray(sequence(8)),
    count: fc.constantFrom(0, 1, 63, 64, 65, 300),
    arrival: fc.constantFrom('shuffled', 'shuffled', 'sorted', 'reversed', 'sorted but for the last'),
    random: randoms,
  };
  forAll(arbitraries, ({ varying, count, arrival, random }, scratch) => {
    const word = () => varying.reduce((sum, byte) => sum + (BigInt(random.below(256)) << BigInt(8 * byte)), 0n);
    const words = sequence(count).map(word);
    if (arrival !== 'shuffled') words.sort(compareValues);
    if (arrival === 'reversed') words.reverse();
    if (arrival === 'sorted but for the last') words.push(0n);
    const keys = putLongs(scratch, words);
    expect(wordsAt(sortKeys(scratch, false, keys, words.length), words.length)).toEqual(rowsInOrder([words]));
    expect(longsAt(keys, words.length)).toEqual(words.toSorted(compareValues));
  });
});
