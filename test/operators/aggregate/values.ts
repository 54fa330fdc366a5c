import fc from 'fast-check';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  INTEGER,
  NULL_TYPE,
  SMALLINT,
  TIMESTAMP,
  TINYINT,
  VARCHAR,
} from '../../../src/types/sql-type.js';

const digits = (count) => fc.bigInt({ min: 1n - 10n ** count, max: 10n ** count - 1n });
const otherNaN = new Float64Array(BigUint64Array.of(0xfff8000000000123n).buffer)[0];
const text = fc
  .tuple(
    fc.constantFrom('', 'abcd', 'twelve bytes', 'a long shared beginning, '),
    fc.string({ unit: fc.constantFrom('a', 'b', 'é', '😀', '\uffee') }),
  )
  .map((parts) => parts.join(''));

/** Each type with its values. The doubles add up exactly in any order. */
export const DOMAINS = [
  [NULL_TYPE, fc.constant(null)],
  [BOOLEAN, fc.constantFrom(0, 1)],
  [TINYINT, fc.integer({ min: -128, max: 127 })],
  [SMALLINT, fc.integer({ min: -32768, max: 32767 })],
  [INTEGER, fc.integer()],
  [BIGINT, fc.oneof(digits(15n), fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }))],
  [decimal(18, 2), digits(18n)],
  [decimal(38, 10), fc.oneof(digits(3n), digits(20n), digits(36n))],
  [
    DOUBLE,
    fc.oneof(
      fc.integer().map((value) => value / 8),
      fc.constantFrom(0, -0, NaN, otherNaN, Infinity, -Infinity),
    ),
  ],
  [VARCHAR, text],
  [DATE, fc.integer({ min: -100_000, max: 100_000 })],
  [TIMESTAMP, digits(18n)],
];

/** Draws from a few values, so that they repeat, with or without NULLs. */
export function columnOf(values, length) {
  return fc
    .tuple(fc.array(values, { minLength: 1, maxLength: 12 }), fc.boolean())
    .chain(([pool, hasNulls]) =>
      fc.array(fc.constantFrom(...pool, ...(hasNulls ? [null] : [])), { minLength: length, maxLength: length }),
    );
}

/** The same for values that are not distinct in SQL. */
export function identityOf(values) {
  return JSON.stringify(values.map((value) => (value === null ? null : String(value))));
}

/** Which zero stands for a group is open. */
export function byKeys(rows, keyCount) {
  const keyOf = (row) => identityOf(row.slice(0, keyCount));
  return rows
    .map((row) => row.map((value) => (value === 0 ? 0 : value)))
    .sort((left, right) => (keyOf(left) < keyOf(right) ? -1 : 1));
}

/** `actual`, with each average that is within a few roundings of the expected one replaced by it. */
export function snapAverages(actual, expected, keyCount, calls) {
  return actual.map((row, index) =>
    row.map((value, column) => {
      const wanted = expected[index]?.[column];
      const isAverage = calls[column - keyCount]?.[0] === 'avg' && typeof value === 'number' && Number.isFinite(wanted);
      return isAverage && Math.abs(value - wanted) <= Math.abs(wanted) * 1e-15 ? wanted : value;
    }),
  );
}
