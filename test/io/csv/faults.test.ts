import { expect, test } from 'vitest';
import { DATE, INTEGER, TIMESTAMP, VARCHAR } from '../../../src/types/sql-type.js';
import { fileOf, heap, piecesOf, readCsv } from './read-csv.js';

const into = (types) => ({ declared: Object.entries(types).map(([name, type]) => ({ name, type })) });
const latin1 = (text) => Buffer.from(text, 'latin1');
const HUGE = 'x'.repeat(18 << 20);

// biome-ignore format: a table
test.each([
  ['ambiguous dates', 'a,d\n1,1/1/2024\n2,01/02/2024\n', {}, 'CONVERSION', 3, /"d".*"01\/02\/2024".*dateformat = '%d\/%m\/%Y'/],
  ['ambiguous declared dates', 'd\n01/02/2024\n', into({ d: DATE }), 'CONVERSION', 2, /"d".*day-first.*dateformat/],
  ['a short year', 'd\n25/03/4\n', into({ d: DATE }), 'CONVERSION', 2, /"25\/03\/4" to DATE.*dateformat/],
  ['an offset', 't\n2024-03-25 10:00:00+01\n', into({ t: TIMESTAMP }), 'CONVERSION', 2, /no time zone/],
  ['thousands or a fraction', 'a;b;c\n1,5;999;0.5\n2,5;1.234;1\n', {}, 'CONVERSION', 3, /"b".*"1.234".*decimal_separator/],
  ['points among semicolons that may all mark thousands', 'a;b\nx;99\ny;12.500\n', {}, 'CONVERSION', 3, /"b".*"12.500".*thousands.*decimal_separator/],
  ['a decimal comma among tabs', 'a\tb\n1\t2,5\n', into({ a: INTEGER, b: INTEGER }), 'CONVERSION', 2, /decimal_separator/],
  ['a bad field after quoted newlines', 'a,b\n"x\r\ny",1\n\n"z\n",nix\n', into({ a: VARCHAR, b: INTEGER }), 'CONVERSION', 6, /"b".*"nix" to INTEGER.*nullstr/],
  ['a bad field in the first row', '1,oops\n2,3\n', into({ a: INTEGER, b: INTEGER }), 'CONVERSION', 1, /"oops".*header/],
  ['a spoilt number in the first row', '12x\n2\n', into({ a: INTEGER }), 'CONVERSION', 1, /"12x"/],
  ['control characters', 'a\n\x1b[2J\x9b\n', into({ a: INTEGER }), 'CONVERSION', 2, /"\\u001b\[2J\\u009b"/],
  ['a short row', 'a,b,c\n1,2,3\n4,5\n6,7,8\n', {}, 'IO', 3, /"c".*expected 3 .* found 2 in "4,5".*delim/],
  ['a long row', 'a;b\n1;2\n3;4;5\n', {}, 'IO', 3, /expected 2 .* found 3/],
  ['an unquoted comma before an empty field', 'a,b\nx,1\nRay, Bob,\n', {}, 'IO', 3, /expected 2 .* found 3/],
  ['a short first row', '1,2\n3,4,5\n6,7,8\n', {}, 'IO', 2, /expected 2 .* found 3/],
  ['a short first row of text', 'x\ny,z\nv,w\n', { ...into({ a: VARCHAR, b: VARCHAR }), header: false }, 'IO', 1, /found 1/],
  ['a header of another width', 'a,b,c\n1,2,3\n', into({ a: INTEGER, b: INTEGER }), 'IO', 1, /expected 2 columns.* has 3/],
  ['a doubtful first row', 'x,none,2.5\ny,1,3.5\n', {}, 'IO', 1, /header = true or header = false/],
  ['text that may be a header', 'x,y\nz,w\n', into({ a: VARCHAR, b: VARCHAR }), 'IO', 1, /header = true or header = false/],
  ['an unclosed quote', 'a,b\n1,2\n3,"x\n4,5\n', {}, 'IO', 3, /"b".*no closing quote.*quote = ''/],
  ['an unclosed quote in the header', 'a;"b\n1;2\n', {}, 'IO', 1, /no closing quote/],
  ['text after a quote', 'a,b\n1,"x"y\n', {}, 'IO', 2, /"b".*after its closing quote/],
  ['Latin-1', latin1('a,b\n1,x\n2,"\ncafé"\n'), {}, 'IO', 4, /"b".*caf\ufffd.*encoding/],
  ['Latin-1 in the header', latin1('a,é\n1,2\n'), {}, 'IO', 1, /not UTF-8.*encoding/],
  ['UTF-16', Buffer.from('a,b\n1,2\n', 'utf16le'), {}, 'IO', 1, /not UTF-8.*encoding/],
  ['a huge line', `a,b\n1,${HUGE}\n`, {}, 'LIMIT', 2, /16 MiB/],
  ['a huge quoted field', `a,b\n1,"${HUGE}`, {}, 'LIMIT', 2, /no closing quote within.*16 MiB/],
  ['too many columns', 'a,'.repeat(20_000), {}, 'LIMIT', 1, /16384 columns/],
].map(([name, ...rest]) => ({ name, rest })))('$name', async ({ rest: [content, options, code, line, message] }) => {
  const used = heap.kernels.usedBytes();
  const file = fileOf(piecesOf(content));
  const error = await readCsv('', { ...options, file }).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'MorselError', code, line, message: expect.stringMatching(message) });
  expect(error.message).toContain(`data.csv, line ${line}`);
  expect(heap.kernels.usedBytes()).toBe(used);
  await expect.poll(() => file.openFiles, { interval: 1 }).toBe(0);
});

test.each([
  [{ heder: true }, 'BINDER', /Did you mean "header"/],
  [{ constructor: 1 }, 'BINDER', /Unknown CSV option/],
  [{ store_rejects: true }, 'UNSUPPORTED', /rejects = true/],
  [{ header: 'perhaps' }, 'BINDER', /true or false/],
  [{ delim: '' }, 'BINDER', /delim/],
  [{ delim: '::' }, 'UNSUPPORTED', /more than one byte/],
  [{ delim: '"' }, 'BINDER', /different from the delimiter/],
  [{ skip: -1 }, 'BINDER', /number of lines/],
  [{ decimal_separator: ';' }, 'BINDER', /decimal_separator/],
  [{ dateformat: '%j' }, 'UNSUPPORTED', /%j/],
  [{ dateformat: 'DD/MM/YYYY' }, 'BINDER', /a year, a month and a day/],
  [{ encoding: 'klingon' }, 'BINDER', /TextDecoder/],
  [{ encoding: 'utf-16' }, 'IO', /data.csv.*utf-16le.*encoding/],
])('the option %j is refused', async (options, code, message) => {
  await expect(readCsv('a\n1', options)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test('the options that the messages name settle the matter', async () => {
  expect((await readCsv('d\n01/02/2024\n', { dateformat: '%d/%m/%Y' })).rows).toEqual([['2024-02-01']]);
  expect((await readCsv('a;b\n1,5;1.234\n', { decimal_separator: ',' })).rows).toEqual([['1.5', '1234']]);
  expect((await readCsv('a;b\nx;12.500\n', { decimal_separator: '.' })).rows).toEqual([['x', '12.5']]);
  expect((await readCsv('a;b\nx;12.500\n', { thousands: '.' })).rows).toEqual([['x', '12500']]);
  expect((await readCsv('a;b\n0.5;12.500\n')).rows).toEqual([['0.5', '12.5']]);
  expect((await readCsv('a,b\n1,"x"y\n', { quote: '' })).rows).toEqual([['1', '"x"y']]);
});
