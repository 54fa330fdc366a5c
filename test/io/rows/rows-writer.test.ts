import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RowsWriter } from '../../../src/io/rows/rows-writer.js';
import { BIGINT, DATE, decimal, INTEGER, TIMESTAMP, TIMESTAMPTZ, VARCHAR } from '../../../src/types/sql-type.js';
import { inZone } from '../../../src/types/time-zone.js';
import { checkProperty } from '../../support/property.js';
import { appendPieces, failure, heap, randomTable } from '../random-tables.js';

const write = (columns, pieces, options = {}) =>
  appendPieces(new RowsWriter(heap, columns, options), columns, pieces).finish();
const convert = (type, values, options) =>
  write([{ name: 'v', type }], [values.map((value) => [value])], options).map(({ v }) => v);

function jsValue(type, value) {
  if (value === null) return null;
  if (type.name === 'BOOLEAN') return value === 1;
  if (type.name === 'BIGINT' || (type.name === 'DECIMAL' && type.scale === 0))
    return value > -(2n ** 53n) && value < 2n ** 53n ? Number(value) : value;
  if (type.name === 'DECIMAL') return Number(`${value}e-${type.scale}`);
  if (type.name === 'DATE') return new Date(value * 86_400_000);
  if (type.name === 'TIMESTAMP') return new Date(Number((value - (((value % 1000n) + 1000n) % 1000n)) / 1000n));
  return value;
}

test('every type becomes its JavaScript value, in objects and in arrays', () => {
  checkProperty(
    fc.property(randomTable, ({ columns, pieces }) => {
      const arrays = pieces.flat().map((row) => row.map((value, index) => jsValue(columns[index].type, value)));
      const objects = arrays.map((row) => Object.fromEntries(row.map((value, index) => [`c${index}`, value])));
      expect(write(columns, pieces, { rowMode: 'array' })).toStrictEqual(arrays);
      expect(write(columns, pieces)).toStrictEqual(objects);
    }),
  );
});

test('a BIGINT is a number while that is safe', () => {
  const edge = 2n ** 53n;
  const values = [edge - 1n, edge, edge + 1n, 1n - edge, -edge, -1n, 2n ** 31n];
  expect(convert(BIGINT, values)).toEqual([2 ** 53 - 1, edge, edge + 1n, 1 - 2 ** 53, -edge, -1, 2 ** 31]);
  expect(convert(BIGINT, values, { bigints: 'always' })).toEqual(values);
  expect(convert(BIGINT, values, { bigints: 'string' })).toEqual(values.map(String));
});

test.each([18, 20, 38])('a DECIMAL(%i, 0) is given as a BIGINT is', (precision) => {
  const type = decimal(precision, 0);
  const edge = 2n ** 53n;
  const values = [edge - 1n, edge, edge + 1n, 1n - edge, -edge - 1n, -1n, 0n];
  expect(convert(type, values)).toEqual([2 ** 53 - 1, edge, edge + 1n, 1 - 2 ** 53, -edge - 1n, -1, 0]);
  expect(convert(type, values, { bigints: 'always' })).toEqual(values);
  for (const options of [{ bigints: 'string' }, { decimals: 'string' }, { decimals: 'string', bigints: 'always' }])
    expect(convert(type, values, options)).toEqual(values.map(String));
});

test('a wide decimal is not mistaken for its low half', () => {
  const values = [2n ** 64n + 5n, 2n ** 64n - 5n, 5n - 2n ** 64n];
  expect(convert(decimal(38, 0), values)).toEqual(values);
  expect(convert(decimal(38, 1), values)).toEqual([2 ** 64 / 10, 2 ** 64 / 10, -(2 ** 64) / 10]);
});

test('strings keep decimals, dates and timestamps exact', () => {
  expect(convert(decimal(20, 2), [-5n, 12345678901234567890n, null], { decimals: 'string' })).toEqual([
    '-0.05',
    '123456789012345678.90',
    null,
  ]);
  expect(convert(DATE, [-1], { timestamps: 'string' })).toEqual(['1969-12-31']);
  expect(convert(TIMESTAMP, [-1n], { timestamps: 'string' })).toEqual(['1969-12-31 23:59:59.999999']);
});

test('an instant is in the zone of the session, unless its year there has other than four digits', () => {
  const instants = ['0001-01-01', '2024-07-01', '9999-12-31T23:00Z'].map((text) => BigInt(Date.parse(text)) * 1000n);
  const textsIn = (zone) => inZone(zone, () => convert(TIMESTAMPTZ, instants, { timestamps: 'string' }));
  expect(textsIn('Etc/GMT+5')).toEqual(['0001-01-01 00:00:00+00', '2024-06-30 19:00:00-05', '9999-12-31 18:00:00-05']);
  expect(textsIn('Etc/GMT-9')).toEqual(['0001-01-01 09:00:00+09', '2024-07-01 09:00:00+09', '9999-12-31 23:00:00+00']);
});

test('a date beyond the range of Date is an error that names the way out', () => {
  const error = expect.objectContaining(failure('CONVERSION', expect.stringContaining("timestamps: 'string'")));
  expect(() => convert(DATE, [100_000_001])).toThrow(error);
  expect(() => convert(TIMESTAMP, [-9n * 10n ** 18n])).toThrow(error);
});

test('very long strings are decoded one by one', () => {
  const values = ['é'.repeat(3_000_000), null, 'x'];
  expect(convert(VARCHAR, values)).toEqual(values);
});

test('any name is just a name, and a repeated one gets a free suffix', () => {
  const columns = ['a', '__proto__', 'a', 'a_1', 'constructor', 'a'].map((name) => ({ name, type: INTEGER }));
  const [row] = write(columns, [[[1, 2, 3, 4, null, 6]]]);
  expect(JSON.stringify(row)).toBe('{"a":1,"__proto__":2,"a_2":3,"a_1":4,"constructor":null,"a_3":6}');
  const [dated] = write([{ name: '__proto__', type: DATE }], [[[0]]]);
  expect(Object.getPrototypeOf(dated)).toBe(Object.prototype);
});
