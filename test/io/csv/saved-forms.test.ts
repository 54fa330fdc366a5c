import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BIGINT, BOOLEAN, DATE, DOUBLE, decimal, INTEGER, VARCHAR } from '../../../src/types/sql-type.js';
import { checkProperty } from '../../support/property.js';
import { piecesOf, readCsv } from './read-csv.js';

const CLEAN = 'id,item,price,sold,paid\n1,Zoë,2.5,2024-01-02,true\n2,"12"" pipe",-1234.75,2024-03-25,false\n';
const TABLE = {
  columns: ['id BIGINT', 'item VARCHAR', 'price DOUBLE', 'sold DATE', 'paid BOOLEAN'],
  rows: [
    ['1', 'Zoë', '2.5', '2024-01-02', 'true'],
    ['2', '12" pipe', '-1234.75', '2024-03-25', 'false'],
  ],
};
const DECLARED = Object.entries({ id: BIGINT, item: VARCHAR, price: DOUBLE, sold: DATE, paid: BOOLEAN }).map(
  ([name, type]) => ({ name, type }),
);
const withDates = (first, second) => CLEAN.replace('2024-01-02', first).replace('2024-03-25', second);

const FORMS = {
  clean: CLEAN,
  semicolons: CLEAN.replaceAll(',', ';'),
  tabs: CLEAN.replaceAll(',', '\t'),
  bars: CLEAN.replaceAll(',', '|'),
  'a byte-order mark': `\ufeff${CLEAN}`,
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  CR: CLEAN.replaceAll('\n', '\r'),
  'no final newline': CLEAN.trimEnd(),
  'empty lines': `\n${CLEAN.replaceAll('\n', '\n\n  \n')}`,
  'title lines': `Sales report\nMarch, 2024\n\n${CLEAN}`,
  'padded title lines': `Sales,,,,\n,,,,\n${CLEAN}`,
  'a title with commas over semicolons': `Sales, by item, 2024\n${CLEAN.replaceAll(',', ';')}`,
  'spaces around names': CLEAN.replace('id,item,', ' id , item,'),
  'spaces around values': CLEAN.replace('2.5,2024-01-02,true', ' 2.5 , 2024-01-02 , true'),
  'a space after each separator': CLEAN.replaceAll(',', ', '),
  'spaces around each separator': CLEAN.replaceAll(',', ' , '),
  'a separator at the end of every line': CLEAN.replaceAll('\n', ',\n'),
  'titles that are scattered': `,,Acme,,\nSales,,,Printed:,25/03/2024\n,Period,March,Page,1\n${CLEAN}`,
  'names of groups above the names': `Article,,Sale,Date,\n${CLEAN}`,
  'a rule below the header': CLEAN.replace('paid\n', 'paid\n--,----,-----,----,----\n'),
  'full-width digits': CLEAN.replace('-1234.75', '－１２３４．７５'),
  'a plus sign': CLEAN.replace('2.5', '+2.5'),
  'the end mark of DOS': `${CLEAN}\x1a`,
  'an inch mark': CLEAN.replace('"12"" pipe"', '12" pipe'),
  'decimal commas': CLEAN.replaceAll(',', ';').replaceAll('.', ','),
  'dates with points': withDates('02.01.2024', '25.03.2024'),
  'month-first dates': withDates('1/2/2024', '3/25/2024'),
  'day-first dates': withDates('02/01/2024', '25/03/2024'),
  'year-first dates with slashes': withDates('2024/01/02', '2024/03/25'),
};

describe.each(Object.entries(FORMS))('a file with %s', (_, content) => {
  test('gives the clean table', async () => {
    expect(await readCsv(content)).toEqual(TABLE);
    expect(await readCsv(piecesOf(content, 3))).toEqual(TABLE);
  });
  test('loads into declared columns', async () => {
    expect(await readCsv(content, { declared: DECLARED })).toEqual(TABLE);
  });
});

test('rows of bare separators are skipped when types are inferred', async () => {
  expect(await readCsv(`,,,,\n${CLEAN.replace('true\n', 'true\n,,,,\n')},,\n`)).toEqual(TABLE);
});

test.each([
  ['latin1', Buffer.from(CLEAN, 'latin1')],
  ['utf-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
])('the encoding %s', async (encoding, bytes) => {
  expect(await readCsv(piecesOf(bytes, 7), { encoding })).toEqual(TABLE);
});

test.each(['Our offices\n', 'Offices,\n\n', 'sep=,\n'])('the title %j above a table of text', async (title) => {
  expect(await readCsv(`${title}city,land\nRome,Italy\n`)).toEqual({
    columns: ['city VARCHAR', 'land VARCHAR'],
    rows: [['Rome', 'Italy']],
  });
});

test.each([
  'a,2.5\nb,2\n',
  '00420,x\n00421,y\n',
  'a,NA\nb,2\nc,3\n',
  '1,x\nn/a,y\n',
  'a,,\nb,1,2\nc,3,4\n',
  '1,5;2,5\n3,5;4\n',
  '25.03.2024;x\n26.03.2024;y\n',
])('the first row of %j is data', async (content) => {
  expect((await readCsv(content)).rows).toHaveLength(content.split('\n').length - 1);
});

describe('inference loses nothing', () => {
  test.each([
    ['BIGINT', '9223372036854775807', '-9223372036854775808', '0'],
    ['VARCHAR', '1', '00420'],
    ['VARCHAR', '1', '+4930123456'],
    ['VARCHAR', '1', '9223372036854775808'],
    ['VARCHAR', '2.5', '9007199254740993'],
    ['VARCHAR', '2.5', '1234567890123456.78'],
    ['VARCHAR', '2.5', '0.12345678901234567891'],
    ['VARCHAR', '2.5', '12e345'],
    ['VARCHAR', '1', '1_000'],
    ['VARCHAR', 'F', 'T'],
    ['VARCHAR', 'Nan', 'Inf'],
    ['VARCHAR', '12345-1-2'],
    ['VARCHAR', '2024-03-25', '2024-02-30'],
    ['VARCHAR', '25/03/2024', '03/25/2024'],
    ['TIMESTAMP_NS', '2024-03-25 10:00:00.123456789'],
    ['DOUBLE', '0.30000000000000004', '1e-300', 'nan'],
  ])('%s keeps %s and %s', async (type, ...values) => {
    expect(await readCsv(`v\n${values.join('\n')}`)).toEqual({
      columns: [`v ${type}`],
      rows: values.map((value) => [value]),
    });
  });

  test('a time widens dates', async () => {
    expect((await readCsv('v\n3/25/2024\n3/4/2024 9:30\n')).rows).toEqual([
      ['2024-03-25 00:00:00'],
      ['2024-03-04 09:30:00'],
    ]);
  });

  test('a value on line 300,000 widens its column', async () => {
    const { columns, rows } = await readCsv(`a,b\n${'1,1\n'.repeat(299_998)}2.5,word\n`);
    expect([columns, rows.length, rows.at(-1)]).toEqual([['a DOUBLE', 'b VARCHAR'], 299_999, ['2.5', 'word']]);
  });

  test('numbers get the narrowest type that holds them all', async () => {
    const text = fc.oneof(fc.stringMatching(/^-?\d{1,20}$/), fc.stringMatching(/^-?\d{1,6}\.\d{1,6}$/));
    const within = (value, bound) => -bound <= BigInt(value) && BigInt(value) < bound;
    await checkProperty(
      fc.asyncProperty(fc.array(text, { minLength: 1, maxLength: 3 }), async (values) => {
        const isCode = values.some((value) => /^-?0\d/.test(value));
        const isBigint = values.every((value) => !value.includes('.') && within(value, 2n ** 63n));
        const isDouble = values.every((value) => value.includes('.') || within(value, 2n ** 53n));
        const type = isCode ? 'VARCHAR' : isBigint ? 'BIGINT' : isDouble ? 'DOUBLE' : 'VARCHAR';
        expect((await readCsv(`v\n${values.join('\n')}`)).columns).toEqual([`v ${type}`]);
      }),
    );
  });
});

test('a declared VARCHAR keeps its text', async () => {
  expect((await readCsv('v\n3.10\n', { declared: [{ name: 'v', type: VARCHAR }] })).rows).toEqual([['3.10']]);
});

test('one column settles the order of day and month for another', async () => {
  expect((await readCsv('a,b\n1/2/2024,25/3/2024\n')).rows).toEqual([['2024-02-01', '2024-03-25']]);
});

test('dates that are the same either way are not ambiguous', async () => {
  expect((await readCsv('a\n1/1/2023\n1/1/2024\n')).rows).toEqual([['2023-01-01'], ['2024-01-01']]);
});

test('declared columns read on until their spelling is settled', async () => {
  const declared = Object.entries({ n: INTEGER, price: decimal(5, 2), day: DATE }).map(([name, type]) => ({
    name,
    type,
  }));
  const { rows } = await readCsv(`${'1;2;1/2/2024\n'.repeat(9000)}1;2,5;13/2/2024\n`, { declared });
  expect([rows[0], rows[9000]]).toEqual([
    ['1', '2.00', '2024-02-01'],
    ['1', '2.50', '2024-02-13'],
  ]);
});

test('with another text for NULL, a declared row of empty fields is a row of empty strings', async () => {
  const declared = [{ name: 'v', type: VARCHAR }];
  expect((await readCsv('v\n\nNA\n', { declared, nullstr: 'NA' })).rows).toEqual([[''], [null]]);
});
