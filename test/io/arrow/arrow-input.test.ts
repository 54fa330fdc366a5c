import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import * as arrow from 'apache-arrow';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ArrowWriter } from '../../../src/io/arrow/arrow-writer.js';
import { openData } from '../../../src/io/data-input.js';
import { DATE, TIMESTAMP, typeText } from '../../../src/types/sql-type.js';
import { checkProperty } from '../../support/property.js';
import { appendPieces, digits, failure, heap, randomTable, readInput, signed, text } from '../random-tables.js';

const { makeData, makeVector, vectorFromArray, Table, Vector } = arrow;
const read = async (data, declared, maxRows) => readInput(await openData(data, heap, declared), maxRows);
const readColumn = async (data, declared) => (await read({ v: makeVector(data) }, declared)).flat();
const refusal = (code, message) => failure(code, expect.stringContaining(message));
const unsigned = (bits) => fc.bigInt({ min: 0n, max: 2n ** BigInt(bits) - 1n });
const same = (value) => value;

function bitmapOf(values) {
  const nullBitmap = new Uint8Array(Math.ceil(values.length / 8));
  for (const [row, value] of values.entries()) if (value !== null) nullBitmap[row >> 3] |= 1 << (row & 7);
  return values.includes(null) ? { nullBitmap } : {};
}

/** Integers laid out by hand, with a value in NULL rows that no check would pass. */
function integerData(type, width, values, more = {}) {
  const bytes = values.flatMap((value) =>
    Array.from({ length: width }, (_, byte) => (value === null ? 0x7f : Number((value >> BigInt(8 * byte)) & 255n))),
  );
  return makeData({ type, length: values.length, data: Uint8Array.from(bytes), ...bitmapOf(values), ...more });
}

const laidOut = (type, width) => (values) => integerData(type, width, values);
const built = (type) => (values) => vectorFromArray(values, type).data[0];
const floorThousandth = (value) => (value - (((value % 1000n) + 1000n) % 1000n)) / 1000n;

describe.each([
  ['Int8', 'TINYINT', laidOut(new arrow.Int8(), 1), signed(8), Number],
  ['Int16', 'SMALLINT', laidOut(new arrow.Int16(), 2), signed(16), Number],
  ['Int32', 'INTEGER', laidOut(new arrow.Int32(), 4), signed(32), Number],
  ['Int64', 'BIGINT', laidOut(new arrow.Int64(), 8), signed(64), same],
  ['Uint8', 'SMALLINT', laidOut(new arrow.Uint8(), 1), unsigned(8), Number],
  ['Uint16', 'INTEGER', laidOut(new arrow.Uint16(), 2), unsigned(16), Number],
  ['Uint32', 'BIGINT', laidOut(new arrow.Uint32(), 4), unsigned(32), same],
  ['Uint64', 'DECIMAL(20,0)', laidOut(new arrow.Uint64(), 8), unsigned(64), same],
  ['Float32', 'FLOAT', built(new arrow.Float32()), fc.float(), same],
  ['Float64', 'DOUBLE', built(new arrow.Float64()), fc.double(), same],
  ['Bool', 'BOOLEAN', built(new arrow.Bool()), fc.boolean(), Number],
  ['Utf8', 'VARCHAR', built(new arrow.Utf8()), text, same],
  ['LargeUtf8', 'VARCHAR', built(new arrow.LargeUtf8()), text, same],
  ['Utf8View', 'VARCHAR', built(new arrow.Utf8View()), text, same],
  ['Null', 'VARCHAR', built(new arrow.Null()), fc.constant(null), same],
  ['Date32', 'DATE', laidOut(new arrow.DateDay(), 4), signed(32), Number],
  [
    'Date64',
    'DATE',
    laidOut(new arrow.DateMillisecond(), 8),
    signed(32).map((days) => days * 86_400_000n),
    (ms) => Number(ms / 86_400_000n),
  ],
  ['seconds', 'TIMESTAMP', laidOut(new arrow.TimestampSecond(), 8), signed(44), (s) => s * 1_000_000n],
  ['milliseconds', 'TIMESTAMP', laidOut(new arrow.TimestampMillisecond(), 8), signed(54), (ms) => ms * 1000n],
  ['microseconds', 'TIMESTAMP WITH TIME ZONE', laidOut(new arrow.TimestampMicrosecond('UTC'), 8), signed(64), same],
  ['nanoseconds', 'TIMESTAMP_NS', laidOut(new arrow.TimestampNanosecond(), 8), signed(64), same],
  [
    'zoned nanoseconds',
    'TIMESTAMP WITH TIME ZONE',
    laidOut(new arrow.TimestampNanosecond('UTC'), 8),
    signed(64),
    floorThousandth,
  ],
  ['Time32', 'TIME', laidOut(new arrow.TimeSecond(), 4), unsigned(16), (s) => s * 1_000_000n],
  ['Time64', 'TIME', laidOut(new arrow.TimeNanosecond(), 8), unsigned(46), floorThousandth],
  ['Binary', 'BLOB', built(new arrow.Binary()), fc.uint8Array(), (bytes) => Buffer.from(bytes).toString('latin1')],
  ['narrow Decimal', 'DECIMAL(18,3)', laidOut(new arrow.Decimal(3, 18), 16), digits(18), same],
  ['wide Decimal', 'DECIMAL(38,10)', laidOut(new arrow.Decimal(10, 38), 16), digits(38), same],
])('%s', (_, sqlType, dataOf, value, toSql) => {
  const list = (element) => fc.array(element, { minLength: 1, maxLength: 90, size: 'max' });
  const pieces = fc.array(fc.oneof(list(value), list(fc.option(value))), { minLength: 1, maxLength: 3 });
  const expected = (values) => values.map((each) => [each === null ? null : toSql(each)]);
  const maxRows = fc.constantFrom(1, 3, 67, 2048);

  test('in sliced batches, with and without NULLs, and through IPC', () =>
    checkProperty(
      fc.asyncProperty(pieces, fc.nat(), maxRows, async (pieces, skip, maxRows) => {
        const all = expected(pieces.flat());
        const table = new Table({ v: new Vector(pieces.map(dataOf)) });
        const input = await openData(table.slice(skip % all.length), heap);
        expect(typeText(input.columns[0].type)).toBe(sqlType);
        expect(readInput(input, maxRows)).toEqual(all.slice(skip % all.length));
        expect(await read(arrow.tableToIPC(table, skip % 2 ? 'file' : 'stream'))).toEqual(all);
      }),
      25,
    ));

  test('in a dictionary that grows and is replaced', () =>
    checkProperty(
      fc.asyncProperty(pieces, list(fc.option(fc.nat())), maxRows, async (pieces, picks, maxRows) => {
        const parts = pieces.map(dataOf);
        const type = new arrow.Dictionary(parts[0].type, new arrow.Int16());
        const ranges = [
          [0, 1],
          [0, 1],
          [0, 2],
          [0, 3],
          [-1, 3],
          [0, 2],
        ];
        const batches = ranges.map((range) => {
          const entries = pieces.slice(...range).flat();
          const codes = picks.map((pick) => (pick === null ? null : BigInt(pick % entries.length)));
          const data = integerData(type, 2, codes, { dictionary: new Vector(parts.slice(...range)) });
          return { data, values: codes.map((code) => (code === null ? null : entries[code])) };
        });
        const rows = await read({ v: new Vector(batches.map(({ data }) => data)) }, [], maxRows);
        expect(rows).toEqual(expected(batches.flatMap(({ values }) => values)));
      }),
      15,
    ));
});

test('a result goes back in unchanged', () =>
  checkProperty(
    fc.asyncProperty(randomTable, async ({ columns, pieces }) => {
      const table = appendPieces(new ArrowWriter(arrow, heap, columns), columns, pieces).finish();
      expect(await read(table)).toEqual(pieces.flat());
    }),
    50,
  ));

test('a large dictionary is loaded in steps', async () => {
  const dictionary = makeVector(Int32Array.from({ length: 100_000 }, (_, index) => -index));
  const type = new arrow.Dictionary(new arrow.Int32(), new arrow.Uint32());
  const data = integerData(type, 4, [99_999n, 32_768n, 32_767n], { dictionary });
  expect(await readColumn(data)).toEqual([-99_999, -32_768, -32_767]);
});

test('tables and batches of another copy of apache-arrow are recognised', async () => {
  const other = createRequire(import.meta.url)('apache-arrow');
  expect(other.Table).not.toBe(Table);
  const table = other.tableFromArrays({ n: Int8Array.of(1, 2), s: ['a', null] });
  const beforeVersion7 = { schema: table.schema, serialize: () => other.tableToIPC(table) };
  for (const data of [table, beforeVersion7, table.batches[0], other.tableToIPC(table).slice().buffer]) {
    expect(await read(data)).toEqual([
      [1, 'a'],
      [2, null],
    ]);
  }
});

test.each(['stream', 'file'])('an IPC %s without rows keeps its columns', async (format) => {
  const writer = format === 'file' ? new arrow.RecordBatchFileWriter() : new arrow.RecordBatchStreamWriter();
  writer.reset(undefined, new arrow.Schema([new arrow.Field('day', new arrow.DateDay())]));
  const input = await openData(writer.finish().toUint8Array(true), heap);
  expect(input.columns).toEqual([{ name: 'day', type: DATE }]);
  expect(readInput(input)).toEqual([]);
});

test('IPC streams that follow each other are all read, if they agree', async () => {
  const stream = (columns) => arrow.tableToIPC(arrow.tableFromArrays(columns));
  const first = stream({ a: Int8Array.of(1) });
  expect(await read(Buffer.concat([first, stream({ a: Int8Array.of(2) })]))).toEqual([[1], [2]]);
  await expect(read(Buffer.concat([first, stream({ b: Int8Array.of(2) })]))).rejects.toMatchObject(
    refusal('IO', 'two different schemas'),
  );
});

test('bytes that are not whole Arrow IPC are refused', async () => {
  const table = arrow.tableFromArrays({ a: new Float64Array(100) });
  const cut = ['stream', 'file'].map((format) => arrow.tableToIPC(table, format).slice(0, 600));
  for (const bytes of [new Uint8Array(0), Buffer.from('a,b\n1,2\n'), ...cut]) {
    await expect(read(bytes)).rejects.toMatchObject(refusal('IO', 'Arrow IPC'));
  }
});

test.each(['stream', 'file'])('no wrong byte in an IPC %s brings the process down', async (format) => {
  const bytes = arrow.tableToIPC(arrow.tableFromArrays({ n: Int32Array.of(1, 2), s: ['a', null] }), format);
  const outcomes = new Set();
  for (let index = 0; index < bytes.length; index++) {
    for (const wrong of [0, 0x7f, 0xff]) {
      const damaged = bytes.with(index, wrong);
      outcomes.add(
        await read(damaged).then(
          () => 'read',
          (error) => (error.name === 'MorselError' ? error.code : error),
        ),
      );
    }
  }
  expect([...outcomes].sort()).toEqual(['CONVERSION', 'IO', 'UNSUPPORTED', 'read']);
});

test('a Date64 keeps its time of day, as a TIMESTAMP', async () => {
  const data = integerData(new arrow.DateMillisecond(), 8, [0n, 1500n]);
  expect(await readColumn(data, [{ name: 'V', type: TIMESTAMP }])).toEqual([0n, 1_500_000n]);
  expect(await readColumn(data)).toEqual([0n, 1_500_000n]);
  expect(await readColumn(data.slice(0, 1))).toEqual([0]);
});

test.each([
  new arrow.Decimal(2, 40, 256),
  new arrow.Decimal(-2, 10),
  new arrow.List(new arrow.Field('item', new arrow.Decimal(-2, 10))),
  new arrow.Dictionary(new arrow.SparseUnion([], []), new arrow.Int8()),
])('%s is unsupported, by name', async (type) => {
  await expect(readColumn(makeData({ type }))).rejects.toMatchObject(refusal('UNSUPPORTED', 'Column "v"'));
});

const strings = (offsets, bytes) =>
  makeData({ type: new arrow.Utf8(), valueOffsets: Int32Array.from(offsets), data: Uint8Array.from(bytes) });
const views = (...words) =>
  makeData({
    type: new arrow.Utf8View(),
    length: 1,
    views: new Uint8Array(Int32Array.from(words).buffer),
    variadicBuffers: [new Uint8Array(20)],
  });
const coded = (codes, dictionary) =>
  integerData(new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8()), 1, codes, {
    dictionary: makeVector(dictionary),
  });

test.each([
  ['short values', makeData({ type: new arrow.Int32(), length: 3, data: Int32Array.of(1, 2) }), 'outside its buffer'],
  ['short booleans', makeData({ type: new arrow.Bool(), length: 9, data: Uint8Array.of(1) }), 'outside its buffer'],
  [
    'a short bitmap',
    makeData({ type: new arrow.Int8(), data: new Int8Array(9), nullCount: 1, nullBitmap: Uint8Array.of(1) }),
    'outside its buffer',
  ],
  ['short offsets', strings([0, 1], [65]).clone(undefined, 0, 2), 'outside its buffer'],
  ['an offset past the end', strings([0, 2], [65]), 'outside its buffer'],
  ['a negative offset', strings([-1, 1], [65]), 'outside its buffer'],
  ['an offset that goes back', strings([0, 2, 1, 2], [65, 66]), 'Row 2 of column "v" lies outside'],
  ['an offset that overshoots', strings([0, 2 ** 30, 2], [65, 66]), 'Row 1 of column "v" lies outside'],
  ['a character split between rows', strings([0, 1, 2], [0xc3, 0xa9]), 'Row 1 of column "v" is not UTF-8'],
  ['a view of a missing buffer', views(13, 0, 1, 0), 'outside its buffer'],
  ['a view past the end', views(13, 0, 0, 8), 'outside its buffer'],
  ['a view at a negative offset', views(13, 0, 0, -1), 'outside its buffer'],
  ['a view of bad text', views(1, 0xff, 0, 0), 'not UTF-8'],
  ['a code past the end', coded([0n, 1n], strings([0, 1], [65])), 'Row 2 of column "v" has a code outside'],
  ['a negative code', coded([-1n], strings([0, 1], [65])), 'has a code outside'],
  ['bad text in a dictionary', coded([0n], strings([0, 1], [255])), 'Dictionary entry 1 of column "v" is not UTF-8'],
  ['a dictionary of another type', coded([0n], Int8Array.of(1)), 'does not match its type'],
  ['too many seconds', integerData(new arrow.TimestampSecond(), 8, [-(2n ** 44n)]), 'out of range'],
  ['too many days', integerData(new arrow.DateMillisecond(), 8, [2n ** 31n * 86_400_000n]), 'no DATE holds'],
])('refuses %s', async (_, data, message) => {
  await expect(readColumn(data)).rejects.toMatchObject(refusal('CONVERSION', message));
});

test('a decimal has at most its precision in digits', async () => {
  for (let precision = 1; precision <= 38; precision++) {
    const limit = 10n ** BigInt(precision);
    const column = (...values) => readColumn(integerData(new arrow.Decimal(0, precision), 16, values));
    expect(await column(limit - 1n, 1n - limit)).toEqual([limit - 1n, 1n - limit]);
    for (const value of [limit, -limit, -(2n ** 127n)]) {
      await expect(column(0n, value)).rejects.toMatchObject(refusal('CONVERSION', 'Row 2 of column "v" has more than'));
    }
  }
});

test('text is refused exactly when it is not UTF-8', () => {
  const lead = fc.constantFrom(0x80, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xed, 0xef, 0xf0, 0xf1, 0xf4, 0xf5, 0xff);
  const trail = fc.constantFrom(0x41, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf);
  return checkProperty(
    fc.asyncProperty(fc.nat(35), lead, fc.array(trail, { maxLength: 4 }), async (ascii, first, rest) => {
      const bytes = Uint8Array.of(...Array(ascii).fill(65), first, ...rest);
      const outcome = await readColumn(strings([0, bytes.length], bytes)).catch(({ code }) => code);
      expect(outcome).toEqual(isUtf8(bytes) ? [Buffer.from(bytes).toString()] : 'CONVERSION');
    }),
    3000,
  );
});
