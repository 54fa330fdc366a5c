import * as arrow from 'apache-arrow';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseText } from '../../src/expr/text-conversion.js';
import { openData } from '../../src/io/data-input.js';
import { RowsWriter } from '../../src/io/rows/rows-writer.js';
import { BIGINT, DATE, DOUBLE, decimal, sameType, TIMESTAMP, typeText, VARCHAR } from '../../src/types/sql-type.js';
import { readValue, vectorOf } from '../../src/wasm/values.js';
import { checkProperty } from '../support/property.js';
import { appendPieces, digits, failure, heap, randomTable, readInput, scratch, signed, text } from './random-tables.js';

const refusal = (message) => failure('CONVERSION', expect.stringContaining(message));

async function column(values, type) {
  const input = await openData({ v: values }, heap, type && [{ name: 'V', type }]);
  return [typeText(input.columns[0].type), readInput(input, 3).flat()];
}

test('objects may lack keys, and have them in any order', async () => {
  const rows = [{ a: 1, b: 'x' }, { b: undefined, a: 2 }, {}, JSON.parse('{"__proto__":true,"constructor":0.5}')];
  const input = await openData(rows, heap);
  expect(input.columns.map(({ name, type }) => `${name} ${type.name}`)).toEqual([
    'a BIGINT',
    'b VARCHAR',
    '__proto__ BOOLEAN',
    'constructor DOUBLE',
  ]);
  expect(input.estimatedRows).toBe(4);
  expect(readInput(input)).toEqual([
    [1n, 'x', null, null],
    [2n, null, null, null],
    [null, null, null, null],
    [null, null, 1, 0.5],
  ]);
  expect(readInput(input, 1, [1, 0])).toEqual([
    ['x', 1n],
    [null, 2n],
    [null, null],
    [null, null],
  ]);
  expect(readInput(input, 3, [])).toEqual([[], [], [], []]);
});

test('columns may be arrays, typed arrays and Arrow vectors, each cut in its own way', async () => {
  const data = {
    schema: ['a', 'b', 'c'],
    batches: Uint8ClampedArray.of(9, 255, 1, 2).subarray(1),
    data: arrow.makeVector(Float32Array.of(0.5)).concat(arrow.makeVector(Float32Array.of(1, 2))),
    wide: BigUint64Array.of(2n ** 64n - 1n, 0n, 1n),
  };
  const input = await openData(data, heap);
  data.schema[0] = 7;
  expect(readInput(input)).toEqual([
    ['a', 255, 0.5, 2n ** 64n - 1n],
    ['b', 1, 1, 0n],
    ['c', 2, 2, 1n],
  ]);
});

test('no data is no rows', async () => {
  for (const data of [[], {}, { a: [] }, new arrow.Table()]) expect(readInput(await openData(data, heap))).toEqual([]);
});

test.each([
  ['BIGINT', fc.oneof(fc.maxSafeInteger(), fc.integer(), signed(64)), 0, BigInt],
  ['DECIMAL(38,0)', fc.oneof(fc.maxSafeInteger(), digits(38)), 2n ** 63n, BigInt],
  ['DOUBLE', fc.oneof(fc.double(), fc.integer(), signed(53)), 0.5, Number],
  ['BOOLEAN', fc.boolean(), true, Number],
  ['VARCHAR', text, '', String],
  ['TIMESTAMP', fc.date({ noInvalidDate: true }), new Date(0), (date) => BigInt(date.getTime()) * 1000n],
])('%s is inferred over all the values', (type, value, last, toSql) =>
  checkProperty(
    fc.asyncProperty(fc.array(fc.option(value), { maxLength: 30 }), async (values) => {
      const all = [...values, last];
      expect(await column(all)).toEqual([type, all.map((each) => (each === null ? null : toSql(each)))]);
    }),
  ),
);

test('very long strings go in whole', async () => {
  const values = ['é'.repeat(5_000_000), null];
  expect(await column(values)).toEqual(['VARCHAR', values]);
});

test.each([
  [[null, undefined], undefined, 'VARCHAR', [null, null]],
  [[null], DATE, 'DATE', [null]],
  [[1, -0], undefined, 'DOUBLE', [1, -0]],
  [[1, 2n ** 60n + 1n], BIGINT, 'BIGINT', [1n, 2n ** 60n + 1n]],
  [[2 ** 60, 2n ** 60n + 1n, '3', -0], BIGINT, 'VARCHAR', ['1152921504606846976', '1152921504606846977', '3', '0']],
  [[0.07, -1.1, 3, null], decimal(4, 2), 'DECIMAL(4,2)', [7n, -110n, 300n, null]],
  [[-0.07], decimal(30, 2), 'DECIMAL(30,2)', [-7n]],
  [[0.3, 1.005], decimal(4, 2), 'VARCHAR', ['0.3', '1.005']],
  [[100.5], decimal(4, 2), 'VARCHAR', ['100.5']],
  [[0.3], decimal(38, 30), 'VARCHAR', ['0.3']],
  [[0.5, '12345678901234567.89', 5n], decimal(20, 2), 'VARCHAR', ['0.5', '12345678901234567.89', '5']],
  [[new Date(-1), '2024-03-25'], DATE, 'VARCHAR', ['1969-12-31', '2024-03-25']],
  [
    [new Date(1), '2024-03-25 00:00:00.000001'],
    TIMESTAMP,
    'VARCHAR',
    ['1970-01-01 00:00:00.001', '2024-03-25 00:00:00.000001'],
  ],
  [[-0, '1e3'], DOUBLE, 'VARCHAR', ['-0', '1e3']],
  [[1, 1.5, true], VARCHAR, 'VARCHAR', ['1', '1.5', 'true']],
])('the declared type guides the form of mix %#', async (values, declared, type, expected) => {
  expect(await column(values, declared)).toEqual([type, expected]);
});

test('a decimal of up to 15 digits comes back from its number', () =>
  checkProperty(
    fc.asyncProperty(digits(15), fc.nat(22), async (value, scale) => {
      expect(await column([Number(`${value}e-${scale}`), Number(`1e-${scale}`), -0], decimal(38, scale))).toEqual([
        `DECIMAL(38,${scale})`,
        [value, 1n, 0n],
      ]);
    }),
  ));

/** The values of an input's column, after the cast that an insert adds. */
function castColumn(input, index, type) {
  const values = readInput(input, 50, [index]).flat();
  const from = input.columns[index].type;
  if (sameType(from, type)) return values;
  if (from === BIGINT) return values.map((value) => (value === null ? null : Number(value)));
  const { vector } = parseText(vectorOf(scratch, VARCHAR, values), values.length, type, scratch, true);
  return values.map((_, row) => readValue(heap, vector, row));
}

test.each(['auto', 'always', 'string'])('exact rows go back in unchanged, with bigints: %s', (bigints) =>
  checkProperty(
    fc.asyncProperty(randomTable, async ({ columns, pieces }) => {
      const writer = new RowsWriter(heap, columns, { bigints, decimals: 'string', timestamps: 'string' });
      const input = await openData(appendPieces(writer, columns, pieces).finish(), heap, columns);
      for (const index of input.columns.keys()) {
        expect(castColumn(input, index, columns[index].type)).toEqual(pieces.flat().map((row) => row[index]));
      }
    }),
    40,
  ),
);

test.each([
  [[1e-7, 1e21, '1'], decimal(38, 8), [10n, 10n ** 29n, 10n ** 8n]],
  [[Number.NaN, -Infinity, -0, '1'], DOUBLE, [Number.NaN, -Infinity, -0, 1]],
  [[new Date(-8.64e15), '1970-01-02'], DATE, [-1e8, 1]],
  [[new Date(1 - 8.64e15), '1970-01-01'], TIMESTAMP, [1000n - 864n * 10n ** 16n, 0n]],
])('the text of mix %# casts to its values', async (values, type, expected) => {
  expect(castColumn(await openData({ v: values }, heap, [{ name: 'v', type }]), 0, type)).toEqual(expected);
});

test.each([
  [{ v: [null, 1, 2n, 'x'] }, 'Row 4 of column "v" is a string, but row 2 is a number'],
  [{ v: [new Date(0), true] }, 'Row 2 of column "v" is a boolean, but row 1 is a Date'],
  [{ v: [0.5, 2n ** 53n + 1n] }, 'Row 2 of column "v" is a bigint that would be rounded'],
  [{ v: [2n ** 128n] }, 'Row 1 of column "v" is a bigint of more than 128 bits'],
  [{ v: ['\ud83d', '\ude00'] }, 'Row 1 of column "v" is a string with a lone surrogate'],
  [[{ v: 1 }, { v: new Date(Number.NaN) }], 'Row 2 of column "v" is an invalid Date'],
  [[{ v: new Set([1]) }], 'Row 1 of column "v" is of type Set'],
  [[{ v: 1 }, null], 'Row 2 must be an object'],
  [[[1, 2]], 'Row 1 must be an object'],
  [[new Map([['v', 1]])], 'Row 1 must be an object'],
  [{ a: [1, 2], b: new Int8Array(3) }, 'Column "b" has a length of 3, where 2 is expected'],
  [{ a: new DataView(new ArrayBuffer(1)) }, 'Row 1 of column "a"'],
  [null, 'The data must be'],
  ['a,b', 'The data must be'],
  [new Map(), 'The data must be'],
  [new Float64Array(1), 'The data must be'],
])('bad data %# is refused', async (data, message) => {
  await expect(openData(data, heap)).rejects.toMatchObject(refusal(message));
});
