import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatText, parseText } from '../../src/expr/text-conversion.js';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  formatValue,
  INTEGER,
  SMALLINT,
  TIMESTAMP,
  TINYINT,
  typeText,
  VARCHAR,
} from '../../src/types/sql-type.js';
import { readValue, vectorOf } from '../../src/wasm/values.js';
import { testScratch } from '../support/heap.js';
import { openOracle } from '../support/oracle.js';
import { checkProperty } from '../support/property.js';

const oracle = await openOracle();
const scratch = testScratch();
const valuesOf = (vector, count) => Array.from({ length: count }, (_, row) => readValue(scratch.heap, vector, row));
const sample = (arbitrary, numRuns = 1500) => fc.sample(arbitrary, { seed: 7, numRuns });

function tryParse(texts, type, spelling?) {
  scratch.reset();
  return parseText(vectorOf(scratch, VARCHAR, texts), texts.length, type, scratch, true, spelling).vector;
}
const parsed = (texts, type, spelling?) => valuesOf(tryParse(texts, type, spelling), texts.length);

async function expectCastsLikeOracle(texts, type) {
  const list = texts.map((text) => `'${text}'`).join(',');
  const result = await oracle.runAndReadAll(
    `SELECT t, try_cast(t AS ${typeText(type)})::VARCHAR FROM unnest([${list}]) AS u(t)`,
  );
  const ours = valuesOf(formatText(tryParse(texts, type), texts.length, scratch), texts.length);
  expect(texts.map((text, row) => [text, ours[row]])).toEqual(result.getRows());
}

const NUMBERS =
  `| 1 |+1|-|+|1.|.5|.|-.5|2.5|-2.5|1.49|1.005|-0|-0.001|007|1e2|1E-1|5e-1|15e-1|1.5e1|1e|1e+|1e+2|1.e1|.e1|1e1.5|1e 2
|1_000|1__0|_1|1_|1._5|1.5_5|1e0_1|- 1|1 2|--1|\t1\t|1,5|1f|１|127|127.5|128|-128|-128.5|-129|32767|32768|-32768|-32769|999.994|999.995
|2147483647|2147483648|-2147483648|-2147483649|9223372036854775807|9223372036854775808|-9223372036854775808|-9223372036854775809
|18446744073709551616|-18446744073709551616|0x1F|0X1f|-0x1|0b101|0b102|0x|0xg|0x_1|0x7f_ff|0xFFFFFFFF|0x10000000000000001|0o7
|${'9'.repeat(38)}|-${'9'.repeat(38)}|${'9'.repeat(38)}.5|${'9'.repeat(39)}|0.${'3'.repeat(50)}|${'0'.repeat(50)}1`.split(
    /\n?\|/,
  );

const MOMENTS =
  `|2024-03-25| 2024-1-2|2024/01/02|2024 01 02|2024.01.02|2024-01/02|24-01-02|0000-01-01|-0001-01-01|+2024-01-01|20240102
|0001-01-01 (BC)|0000-01-01 (BC)|2024-02-29|2023-02-29|1900-02-29|2000-02-29|2024-04-31|2024-13-01|2024-00-10|2024-01-023|2024-01-02x
|infinity|-infinity|inf|epoch|5881580-07-10|5881580-07-11|5877642-06-25 (BC)|5877642-06-24 (BC)|2024-01-02T|2024-01-02 10|2024-01-02Z
|2024-01-02T10:05|2024-01-02 1:2:3|2024-01-02  10:00:00|2024-01-02 10:00:00.|2024-01-02 10:00:00.9999999|2024-01-02 10:00:00.12Z
|2024-01-02 23:00:00-05|2024-01-02 10:00:00+0130|2024-01-02 10:00:00 +01:30|2024-01-02 10:00:00+1|2024-01-02 10:00:00 UTC
|2024-01-02 24:00:00|2024-01-02 24:00:01|2024-01-02 23:59:60|2024-01-02 23:60:00|2024-01-02 10:00.5|1969-12-31 23:59:59.999999
|294247-01-10 04:00:54.775806|294247-01-10 04:00:54.775807|294247-01-10 05:00:00|290309-12-22 (BC) 00:00:00|290309-12-21 (BC) 23:00:00`.split(
    /\n?\|/,
  );

describe('casts from and to text agree with DuckDB', () => {
  test('BOOLEAN', () =>
    expectCastsLikeOracle('t|T|true|TRUE|f|False|yes|no|y|N|1|0|on| true|2|1.0|tru|'.split('|'), BOOLEAN));

  const numerals = sample(fc.stringMatching(/^-?\d{1,24}(\.\d{0,24})?$/));
  const exactTypes = [
    TINYINT,
    SMALLINT,
    INTEGER,
    BIGINT,
    decimal(5, 2),
    decimal(18, 4),
    decimal(38, 0),
    decimal(38, 20),
  ];
  for (const type of exactTypes) test(typeText(type), () => expectCastsLikeOracle([...NUMBERS, ...numerals], type));
  test('a DECIMAL with no whole digits', () =>
    expectCastsLikeOracle(['0.5', '-0.05', '0', '1', '.995'], decimal(2, 2)));

  test('DOUBLE', () => {
    const edges =
      'inf|-inf|+Infinity|infinit|NaN|1e400|-1e400|1e-400|5e-324|1e15|1e16|1e-4|1e-5|1e22|1e23|1_0e3_0'.split('|');
    return expectCastsLikeOracle([...NUMBERS, ...edges, ...numerals, ...sample(fc.double()).map(String)], DOUBLE);
  });

  const moments = sample(fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true }));
  for (const type of [DATE, TIMESTAMP]) {
    test(type.name, () => expectCastsLikeOracle([...MOMENTS, ...moments.map((date) => date.toISOString())], type));
  }
});

test('doubles are correctly rounded', () => {
  const digits = fc.oneof(fc.bigInt(0n, 10n ** 19n), fc.bigInt(2n ** 53n, 2n ** 57n), fc.bigInt(0n, 10n ** 25n));
  const scientific = fc.tuple(digits, fc.integer({ min: -28, max: 25 })).map(([number, power]) => `${number}e${power}`);
  // On and beside the midpoints between doubles, also next to a power of two.
  const mantissa = fc.oneof(fc.bigInt(2n ** 52n, 2n ** 53n), fc.bigInt(2n ** 53n - 3n, 2n ** 53n + 3n));
  const tie = fc
    .tuple(mantissa, fc.bigInt(0n, 3n), fc.bigInt(-1n, 1n))
    .map(([number, power, nudge]) => `${(2n * number + 1n) * 5n ** power + nudge}e-${power}`);
  checkProperty(
    fc.property(fc.array(fc.oneof(scientific, tie), { minLength: 200 }), (texts) => {
      expect(parsed(texts, DOUBLE)).toEqual(texts.map(Number));
    }),
    100,
  );
});

test('dates and timestamps read back from their text over the whole range', () => {
  const days = sample(fc.integer({ min: 1 - 2 ** 31, max: 2 ** 31 - 1 }));
  expect(
    parsed(
      days.map((day) => formatValue(DATE, day)),
      DATE,
    ),
  ).toEqual(days);
  const times = sample(fc.bigInt(-9_223_372_022_400_000_000n, 2n ** 63n - 1n));
  expect(
    parsed(
      times.map((time) => formatValue(TIMESTAMP, time)),
      TIMESTAMP,
    ),
  ).toEqual(times);
});

test('the first failure is reported, and NULL rows never fail', () => {
  const text = vectorOf(scratch, VARCHAR, ['1', null, '1e-300', 'x', 'y']);
  expect(parseText(text, 3, DOUBLE, scratch, false).failedRow).toBe(-1);
  expect(parseText(text, 5, DOUBLE, scratch, false).failedRow).toBe(3);
  const { vector, failedRow } = parseText(text, 5, DOUBLE, scratch, true);
  expect([failedRow, valuesOf(vector, 5)]).toEqual([-1, [1, null, 1e-300, null, null]]);
  expect(valuesOf(text, 5)).toEqual(['1', null, '1e-300', 'x', 'y']);
});

test('an exponent is applied before the range is checked', () => {
  expect(parsed(['12345e-2', '0.001e5', '1e-999999999999', '0e999999999999', '1e999999999999'], decimal(5, 2))).toEqual(
    [12345n, 10000n, 0n, 0n, null],
  );
});

test('an unknown word after a time is refused, not dropped', () => {
  expect(parsed(['2024-01-02 10:00:00 PM', '2024-01-02 10:00:00 Atlantis'], TIMESTAMP)).toEqual([null, null]);
});

test('other spellings', () => {
  expect(parsed(['1,5', '1.5', '1,5e-300'], DOUBLE, { decimalMark: ',' })).toEqual([1.5, null, 1.5e-300]);
  expect(parsed(['2.1.1970', '2.1.70', '1970-01-02'], DATE, { datePattern: '%d.%m.%Y' })).toEqual([1, null, null]);
  expect(parsed(['Feb 1 70', 'DEC 31 69', 'Foo 1 70'], DATE, { datePattern: '%b %d %y' })).toEqual([31, -1, null]);
});
