import { expect, test, vi } from 'vitest';
import { differencesOver } from '../support/differences.js';
import { BLOBS, DATES, FLOATS, INTERVALS, of, TIMES, TIMESTAMPS, ZONED } from './samples.js';

vi.setConfig({ testTimeout: 60_000 });

const castsTo = (...types) => types.flatMap((type) => [`CAST(a AS ${type})`, `TRY_CAST(a AS ${type})`]);
const NEW_TYPES = [FLOATS, BLOBS, TIMES, ZONED, INTERVALS];

test.each([
  ['FLOAT', '1.5', ' -1e3 ', '0.1', '16777217', '1e39', '1e-60', 'NaN', '-Infinity', '', '1,5', 'x'],
  [
    'UUID',
    '{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}',
    '00eebc999c0b4ef8bb6d6bb9bd380a11',
    '-a0ee-bc999c0b4ef8--bb6d6bb9bd380a11-',
    '{a0eebc999c0b4ef8bb6d6bb9bd380a11',
    ' a0eebc999c0b4ef8bb6d6bb9bd380a11',
    'a0eebc999c0b4ef8bb6d6bb9bd380a1',
    'a0eebc999c0b4ef8bb6d6bb9bd380a111',
    'g0eebc999c0b4ef8bb6d6bb9bd380a11',
    '',
  ],
  ['BLOB', '', 'abc', '\\x00\\xfF', '\\x5Cx41', '\\x4', '\\XAA', 'a\\b', 'é'],
  [
    'TIME',
    '1:2',
    '01:02:03',
    ' 12:30:45.1234567 ',
    '24:00:00',
    '24:00:01',
    '12:60',
    '12:30:60',
    '12:30:45+02',
    '2020-01-01 12:30:45',
    '2020-01-01',
    '1',
    '',
    'infinity',
  ],
  [
    'TIMESTAMPTZ',
    '2020-01-01',
    '2020-01-01T12:30:45.5Z',
    '2020-01-01 12:30+0230',
    '2020-01-01 12:30:45-02:30:10',
    '1970-01-01 00:00:00+01',
    '2020-01-01 12:30:45 UTC',
    '2020-01-01 12:30:45+2',
    '2020-02-30',
    'epoch',
    '-infinity',
    '',
  ],
  [
    'INTERVAL',
    '1 year 2 mons 3 d',
    '1.5 months',
    '1.5 days ago',
    '-01:02:03.5',
    '@ 2 weeks',
    '90',
    '100:00:00',
    '1 fortnight',
    '3000000000 days',
    '',
    'day',
  ],
])('from text to %s', async (type, ...texts) => {
  expect.soft(await differencesOver(castsTo(type), [of('VARCHAR', ...texts)])).toEqual([]);
});

test('to text and back', async () => {
  for (const samples of NEW_TYPES)
    expect.soft(await differencesOver([`a::VARCHAR::${samples[0]}`], [samples])).toEqual([]);
});

test('between FLOAT and the other numbers', async () => {
  expect
    .soft(await differencesOver(castsTo('DOUBLE', 'BOOLEAN', 'TINYINT', 'BIGINT', 'DECIMAL(18,3)'), [FLOATS]))
    .toEqual([]);
  const numbers = [
    of('DOUBLE', 0.1, 1e39, -1e39, 1e-60, 'inf', 'nan', 16777217),
    of('BIGINT', 0, 16777217, 2n ** 63n - 1n),
    of('DECIMAL(9,2)', 0.1, -1234.56),
    of('BOOLEAN', true),
  ];
  expect.soft(await differencesOver(castsTo('FLOAT'), ...numbers.map((samples) => [samples]))).toEqual([]);
});

test('between dates and times', async () => {
  expect
    .soft(await differencesOver(castsTo('DATE', 'TIMESTAMP', 'TIMESTAMPTZ'), [DATES], [TIMESTAMPS], [ZONED]))
    .toEqual([]);
  expect.soft(await differencesOver(castsTo('TIME'), [TIMESTAMPS], [DATES], [INTERVALS])).toEqual([]);
  expect.soft(await differencesOver(castsTo('BIGINT'), [TIMES], [ZONED], [INTERVALS], [BLOBS])).toEqual([]);
});

test('comparisons', async () => {
  const expressions = ['a = b', 'a < b', 'a >= b', 'a IS DISTINCT FROM b', 'coalesce(a, b)', 'nullif(a, b)'];
  const mixed = [
    [ZONED, TIMESTAMPS],
    [DATES, ZONED],
    [FLOATS, of('DOUBLE', 0.1, 3.5, 'nan')],
    [of('BIGINT', 16777217, 0), FLOATS],
    [FLOATS, of('DECIMAL(4,1)', 0.1, -2.5)],
  ];
  expect
    .soft(await differencesOver(expressions, ...NEW_TYPES.map((samples) => [samples, samples]), ...mixed))
    .toEqual([]);
});

test('arithmetic on FLOAT', async () => {
  const binary = ['a + b', 'a - b', 'a * b', 'a / b'];
  expect
    .soft(await differencesOver(binary, [FLOATS, FLOATS], [FLOATS, of('INTEGER', 3, 0)], [of('DOUBLE', 0.1), FLOATS]))
    .toEqual([]);
  expect.soft(await differencesOver(['a % b', 'a // b'], [FLOATS, of('FLOAT', 0.3, -2)])).toEqual([]);
  const unary = ['-a', '+a', 'abs(a)', 'floor(a)', 'ceil(a)', 'round(a)', 'round(a, 2)', 'a * 0.1'];
  expect.soft(await differencesOver(unary, [FLOATS])).toEqual([]);
});

test('functions of BLOB', async () => {
  const expressions = ['a || b', "a || 'x'", 'octet_length(a)', 'hex(a)', 'decode(nullif(a, b))'];
  expect.soft(await differencesOver(expressions, [BLOBS, BLOBS])).toEqual([]);
  expect
    .soft(await differencesOver(['encode(a)', 'hex(a)', 'decode(encode(a))'], [of('VARCHAR', '', 'é😀', 12)]))
    .toEqual([]);
});

test('AT TIME ZONE', async () => {
  const expressions = ["a AT TIME ZONE 'UTC' + INTERVAL 1 DAY", "timezone('utc', a)"];
  expect.soft(await differencesOver(expressions, [TIMESTAMPS], [ZONED])).toEqual([]);
});
