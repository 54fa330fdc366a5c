import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BIGINT, DOUBLE, INTEGER, physicalOf, VARCHAR } from '../../../src/types/sql-type.js';
import { testScratch } from '../../support/heap.js';
import { checkProperty } from '../../support/property.js';
import { aggregate, dirtyVector } from './harness.js';
import { byKeys, columnOf, DOMAINS, identityOf } from './values.js';

const scratch = testScratch();
const { heap } = scratch;

function hashesOf(type, ...columns) {
  scratch.reset();
  const count = columns[0].length;
  const out = scratch.allocate(count * 4);
  columns.forEach((values, index) => {
    const { data, validity } = dirtyVector(scratch, type, values);
    heap.kernels.hashValues(physicalOf(type), data, validity, count, index && out, out);
  });
  return [...heap.u32.subarray(out / 4, out / 4 + count)];
}

const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test('rows get the same hash just when their values are not distinct', () => {
  const cases = fc
    .constantFrom(...DOMAINS)
    .chain(([type, values]) => fc.tuple(fc.constant(type), columnOf(values, 40), columnOf(values, 40)));
  checkProperty(
    fc.property(cases, ([type, left, right]) => {
      const identities = left.map((value, row) => identityOf([value, right[row]]));
      const hashes = hashesOf(type, left, right);
      expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual(identities.map((one) => identities.indexOf(one)));
      expect(hashesOf(type, left.toReversed(), right.toReversed())).toEqual(hashes.toReversed());
    }),
  );
});

test.each([
  ['a sequence', INTEGER, [(row) => row]],
  ['multiples of 2^48', BIGINT, [(row) => BigInt(row) << 48n]],
  ['whole doubles', DOUBLE, [(row) => row]],
  ['short names', VARCHAR, [(row) => `name ${row}`]],
  ['long names', VARCHAR, [(row) => `Customer#${String(row).padStart(9, '0')}`]],
  ['a grid', INTEGER, [(row) => row >> 7, (row) => row & 127]],
])('the high bits of the hashes of %s spread out', (_, type, columns) => {
  const hashes = hashesOf(type, ...columns.map((make) => range(2 ** 14, make)));
  // Random numbers would fill 1 - 1/e, or 63%, of as many buckets.
  expect(new Set(hashes.map((hash) => hash >>> 18)).size).toBeGreaterThan(0.6 * 2 ** 14);
});

test.each([
  [BIGINT, (row) => BigInt(row) ** 3n],
  [DOUBLE, (row) => Math.sqrt(row)],
  [VARCHAR, (row) => `a long shared beginning, ${row * row}`],
])('keys of type %j that share a hash stay apart', (type, make) => {
  const values = range(250_000, make);
  const seen = new Map();
  const equalPairs = hashesOf(type, values).flatMap((hash, row) => {
    const colliding = seen.get(hash);
    seen.set(hash, values[row]);
    return colliding === undefined ? [] : [colliding, values[row]];
  });
  expect(equalPairs.length).toBeGreaterThan(0);
  const rows = [...equalPairs, ...equalPairs.toReversed(), ...equalPairs].map((value) => [value]);
  for (const options of [{}, { dop: 3, chunkRows: 1 }]) {
    const expected = equalPairs.map((value) => [value, 3n]);
    expect(byKeys(aggregate([type], rows, [0], [['count']], options), 1)).toEqual(byKeys(expected, 1));
    expect(aggregate([type], rows, [], [['count', 0, true]], options)).toEqual([[BigInt(equalPairs.length)]]);
  }
});

test('many keys with one hash stay apart', () => {
  // Runs the hash of a BIGINT backwards, from products that differ only in the half that is dropped.
  const inverse = 0xf1de83e19937733dn;
  const values = range(40, (row) => {
    const state = BigInt.asUintN(64, ((7n << 32n) | BigInt(row)) * inverse);
    return BigInt.asIntN(64, (state ^ (state >> 32n)) * inverse);
  });
  expect(new Set(hashesOf(BIGINT, values)).size).toBe(1);
  const rows = [...values, 1n, ...values.toReversed(), 1n].map((value) => [value]);
  const expected = [...values, 1n].map((value) => [value, 2n]);
  expect(byKeys(aggregate([BIGINT], rows, [0], [['count']], { dop: 2, chunkRows: 30 }), 1)).toEqual(
    byKeys(expected, 1),
  );
});
