// Random columns of every physical type, and SQL's order of their values.

import fc from 'fast-check';
import { BIGINT, DOUBLE, decimal, INTEGER, VARCHAR } from '../../src/types/sql-type.js';

export const HUGE = decimal(38, 0);
export const MIN_I64 = -(2n ** 63n);
export const MAX_I64 = 2n ** 63n - 1n;

/** The last and first distances that need each stored width. */
const SPANS = [0n, 3n, 255n, 256n, 65_535n, 65_536n, 2n ** 32n - 1n, 2n ** 32n, 2n ** 63n, 2n ** 64n - 1n, 2n ** 126n];

/** Lists of whole numbers that fill one of the spans exactly, often at an end of the type's range. */
function wholeNumbers(min, max) {
  return fc.constantFrom(...SPANS.filter((span) => span <= max - min)).chain((span) => {
    const starts = [min, max - span, -span / 2n - 1n, MIN_I64, MAX_I64 - span];
    return fc.constantFrom(...starts.filter((low) => low >= min && low + span <= max)).chain((low) => {
      const between = fc.array(fc.bigInt(low, low + span), { maxLength: 40, size: 'max' });
      return between.map((values) => [low, low + span, ...values]);
    });
  });
}

const EDGE_DOUBLES = [Number.NaN, -0, 0, Infinity, -Infinity, Number.MIN_VALUE, -Number.MIN_VALUE, Number.MAX_VALUE];
const doubles = fc.oneof(fc.constantFrom(...EDGE_DOUBLES), fc.double());

/** With the bytes that keys escape, and with prefixes that outlast a key's first word and a view's inline bytes. */
export const strings = fc
  .tuple(
    fc.constantFrom('', '', 'prefix', 'a long shared prefix'),
    fc.string({ unit: fc.constantFrom('\0', '\x01', '\x02', 'a', 'b', 'é', '😀'), maxLength: 7 }),
  )
  .map((parts) => parts.join(''));

const some = (values) => fc.array(values, { minLength: 1, maxLength: 40, size: 'max' });
const domain = (type, pools) => pools.map((pool) => ({ type, pool }));

export const integerDomains = domain(
  INTEGER,
  wholeNumbers(-(2n ** 31n), 2n ** 31n - 1n).map((pool) => pool.map(Number)),
);
export const bigintDomains = domain(BIGINT, wholeNumbers(MIN_I64, MAX_I64));
export const hugeDomains = domain(HUGE, wholeNumbers(1n - 10n ** 38n, 10n ** 38n - 1n));
export const doubleDomains = domain(DOUBLE, some(doubles));
export const stringDomains = domain(VARCHAR, some(strings));

/** A type, and a pool of its values to draw rows from. */
export const domains = fc.oneof(integerDomains, bigintDomains, hugeDomains, doubleDomains, stringDomains);

export function withNulls(anyDomains) {
  return fc
    .tuple(anyDomains, fc.constantFrom(0, 0, 0, 0.1, 0.1, 0.6, 1))
    .map(([drawn, nullShare]) => ({ ...drawn, nullShare }));
}

/** Sources of numbers from 0 to below 1. Long columns come from these, since fast-check is slow to make them. */
export const randoms = fc.integer({ min: 1, max: 2 ** 31 - 2 }).map((seed) => ({
  seed,
  start() {
    let state = seed;
    const next = () => {
      state = (state * 48_271) % (2 ** 31 - 1);
      return state / (2 ** 31 - 1);
    };
    return Object.assign(next, {
      below: (end) => Math.floor(next() * end),
      of: (items) => items[Math.floor(next() * items.length)],
    });
  },
}));

export function draw({ pool, nullShare = 0 }, count, random) {
  return Array.from({ length: count }, () => (random() < nullShare ? null : random.of(pool)));
}

export function sequence(count, first = 0) {
  return Array.from({ length: count }, (_, index) => first + index);
}

/** NaN is greatest, the two zeros are equal, and strings go by their UTF-8 bytes. */
export function compareValues(left, right) {
  if (typeof left === 'string') return left === right ? 0 : Buffer.compare(Buffer.from(left), Buffer.from(right));
  if (Number.isNaN(left) || Number.isNaN(right)) return Number(Number.isNaN(left)) - Number(Number.isNaN(right));
  return Number(left > right) - Number(left < right);
}

export function compareNullable(left, right, { descending = false, nullsFirst = false } = {}) {
  if (left === null || right === null) return (Number(left === null) - Number(right === null)) * (nullsFirst ? -1 : 1);
  return compareValues(left, right) * (descending ? -1 : 1);
}

/** The row numbers of the columns in key order. Equal rows keep their order. */
export function rowsInOrder(columns, key = []) {
  return sequence(columns[0].length).sort((left, right) =>
    columns.reduce((order, values, column) => order || compareNullable(values[left], values[right], key[column]), 0),
  );
}
