import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Pacer } from '../../../src/io/files/pacer.js';
import { Source } from '../../../src/io/files/source.js';
import { openJson } from '../../../src/io/json/json-input.js';
import { typeText } from '../../../src/types/sql-type.js';
import { arrays, openForTest } from '../../support/database.js';
import { checkProperty } from '../../support/property.js';
import { fileOf, heap, piecesOf, rowsOf } from '../csv/read-csv.js';

async function readJson(file, options = {}) {
  const source = new Source('data.json', file);
  const input = await openJson({
    source,
    options: new Map(Object.entries(options)),
    heap,
    pacer: new Pacer(undefined),
  });
  return { columns: input.columns.map(({ name, type }) => `${name} ${typeText(type)}`), rows: await rowsOf(input) };
}

const read = (text, options?) => readJson(fileOf(piecesOf(text)), options);
const lines = (values) => values.map((value) => `{"v":${value}}`).join('\n');

async function openWith(files) {
  const db = await openForTest();
  for (const [name, text] of Object.entries(files)) db.register(name, Buffer.from(text));
  return db;
}

test.each([
  ['an array', '[{"a":1,"b":"x"},{"a":2,"b":null}]'],
  ['lines', '{"a":1,"b":"x"}\n{"a":2,"b":null}\n'],
  ['a byte-order mark, CRLF and empty lines', '\ufeff\r\n{"a":1,"b":"x"}\r\n\r\n{"a":2}'],
  ['indented objects', '{\n\t"a" : 1 ,\n\t"b" : "x"\n}\n{\n\t"b": null, "a": 2\n}'],
  ['trailing commas', '[{"a":1,"b":"x",},{"a":2},]'],
  ['an escaped key', '[{"a":1,"b":"\\u0078"},{"\\u0061":2}]'],
])('%s', async (_, text) => {
  expect(await read(text)).toEqual({
    columns: ['a BIGINT', 'b VARCHAR'],
    rows: [
      ['1', 'x'],
      ['2', null],
    ],
  });
});

// biome-ignore format: a table
test.each([
  [['9007199254740993', '-9223372036854775808'], 'BIGINT', ['9007199254740993', '-9223372036854775808']],
  [['1', '18446744073709551615'], 'DECIMAL(38,0)', ['1', '18446744073709551615']],
  [['1', '9'.repeat(39)], 'VARCHAR', ['1', '9'.repeat(39)]],
  [['1', '2.5', '1e3', 'NaN', '-Infinity'], 'DOUBLE', ['1.0', '2.5', '1000.0', 'nan', '-inf']],
  [['9007199254740993', '0.5'], 'VARCHAR', ['9007199254740993', '0.5']],
  [['"1"', '"00420"'], 'VARCHAR', ['1', '00420']],
  [['"1"', '""'], 'VARCHAR', ['1', '']],
  [['"true"'], 'VARCHAR', ['true']],
  [['true', 'null', 'false'], 'BOOLEAN', ['true', null, 'false']],
  [['true', '3.10', '"x"'], 'VARCHAR', ['true', '3.10', 'x']],
  [['"2024-03-25"', '"2024/03/26"'], 'DATE', ['2024-03-25', '2024-03-26']],
  [['"2024-03-25"', '"2024-03-25T10:00:00.5Z"'], 'TIMESTAMP', ['2024-03-25 00:00:00', '2024-03-25 10:00:00.5']],
  [['"01/02/2024"'], 'VARCHAR', ['01/02/2024']],
  [['"09:30:00"'], 'TIME', ['09:30:00']],
  [['null'], 'VARCHAR', [null]],
])('%j is %s', async (values, type, texts) => {
  expect(await read(lines(values))).toEqual({ columns: [`v ${type}`], rows: texts.map((text) => [text]) });
});

test('a late value widens its column, and a late key adds one', async () => {
  const { columns, rows } = await read(`${'{"a":1,"b":2}\n'.repeat(9000)}{"c":true,"b":"2","a":0.5}`);
  expect(columns).toEqual(['a DOUBLE', 'b VARCHAR', 'c BOOLEAN']);
  expect([rows[0], rows[9000]]).toEqual([
    ['1.0', '2', null],
    ['0.5', '2', 'true'],
  ]);
});

test('values are those of JSON.parse, wherever the input is cut', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a "\\/\n\b\0é€😀{[,', 'a long run of text'), maxLength: 3 });
  const object = fc.record({ n: fc.integer(), 'a long "key"': text, é: fc.boolean() }, { requiredKeys: [] });
  const escaped = (json) =>
    json.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const forms = fc.constantFrom(
    (objects) => `\ufeff${JSON.stringify(objects, null, 1)}`,
    (objects) => escaped(objects.map((each) => JSON.stringify(each)).join('\r\n')),
  );
  const property = fc.asyncProperty(fc.array(object, { maxLength: 3 }), forms, async (rest, write) => {
    const objects = [...rest, { n: 1 }];
    const keys = [...new Set(objects.flatMap(Object.keys))];
    const expected = objects.map((each) => keys.map((key) => (key in each ? String(each[key]) : null)));
    const bytes = Buffer.from(write(objects));
    for (let cut = 1; cut < bytes.length; cut++)
      expect((await readJson(fileOf([bytes.subarray(0, cut), bytes.subarray(cut)]))).rows).toEqual(expected);
  });
  await checkProperty(property, Number(process.env.JSON_RUNS ?? 6));
});

// biome-ignore format: a table
test.each([
  ['[{"a":1},\n{"a":2', 'IO', 2, /ends inside the object.*cut off/],
  ['[{"a":1},\n{"a":2}', 'IO', 2, /ends inside its array/],
  ['[{"a":1}\n{"a":2}]', 'IO', 2, /expected a comma/],
  ['{"a":1}\n{"a":1 "b":2}', 'IO', 2, /expected a comma/],
  ['{"a":1}\n\n{a:1}', 'IO', 3, /a key in double quotes but found "a:1}"/],
  ['{"a" 1}', 'IO', 1, /a colon/],
  ['{\n"a":None}', 'IO', 2, /a value but found "None}"/],
  ['{"a":"x}\n{"a":"y"}', 'IO', 1, /ends on its line/],
  ['{"a":"C:\\users"}', 'IO', 1, /escapes/],
  ['{"a":"\\ud83d"}', 'IO', 1, /whole characters/],
  ['[1,2]', 'IO', 1, /expected an object/],
  ['{"a":1}\n{"a":1,\n"a":2}', 'IO', 3, /"a" twice/],
  [Buffer.from('{"a":1}\n{"a":"é"}', 'latin1'), 'IO', 2, /not UTF-8.*encoding/],
  [Buffer.from('\ufeff{"a":1}', 'utf16le'), 'IO', 1, /not UTF-8.*encoding/],
  [Buffer.from(`{"a":"${'x'.repeat(17 << 20)}"}`), 'LIMIT', 1, /16 MiB/],
  [Buffer.from(`{${Array.from({ length: 40_000 }, (_, key) => `"${key}":0`)}}`), 'LIMIT', 1, /16384 different keys/],
].map((rest) => ({ name: String(rest[3]), rest })))('$name', async ({ rest: [content, code, line, message] }) => {
  const used = heap.kernels.usedBytes();
  const file = fileOf(piecesOf(content));
  const error = await readJson(file).catch((thrown) => thrown);
  expect(error).toMatchObject({ code, line, message: expect.stringMatching(message) });
  expect(error.message).toContain(`data.json, line ${line}`);
  expect(heap.kernels.usedBytes()).toBe(used);
  await expect.poll(() => file.openFiles, { interval: 1 }).toBe(0);
});

test('COPY fills columns by name, and names the line of a value that does not convert', async () => {
  const db = await openWith({
    'good.json': '{"Price":3.10,"other":[1],"code":3.10}\n{"day":"2024-03-25","price":"4"}',
    'bad.json': '{"price":1}\n\n{"price":"free"}',
    'other.json': '[{"x":1}]',
  });
  await db.exec("CREATE TABLE t (code VARCHAR, price DECIMAL(5, 2), day DATE); COPY t FROM 'good.json'");
  await expect(db.exec("COPY t FROM 'bad.json'")).rejects.toThrow(/bad.json, line 3, column "price".*"free"/);
  await expect(db.exec("COPY t FROM 'other.json'")).rejects.toThrow(/no key is the name of a column.*"x"/);
  expect(await arrays(db, 'SELECT code, price, day::VARCHAR FROM t')).toEqual([
    ['3.10', 3.1, null],
    [null, 4, '2024-03-25'],
  ]);
});

test('files may differ in their keys and types, or have no objects', async () => {
  const db = await openWith({
    '1.json': '{"a":1.50}',
    '2.json': '[]',
    '3.json': '{"b":1,"a":"x"}',
    '4.json': '[{},{}]',
  });
  expect(await arrays(db, "FROM '[123].json'")).toEqual([
    ['1.50', null],
    ['x', 1],
  ]);
  expect(await arrays(db, "FROM '2.json'")).toEqual([]);
  expect(await arrays(db, "SELECT count(*) FROM '4.json'")).toEqual([[2]]);
});

test('options', async () => {
  const db = await openWith({ 'o.json': '{"d":"01/02/2024","t":"1 Feb 2024 3PM","n":7}' });
  const options = "format = 'newline_delimited', dateformat = '%d/%m/%Y', timestampformat = '%d %b %Y %I%p'";
  expect(await arrays(db, `FROM read_json('o.json', ${options})`)).toEqual([
    [new Date('2024-02-01'), new Date('2024-02-01T15:00Z'), 7],
  ]);
  expect(await db.rows("FROM read_json('o.json', columns = {n: 'VARCHAR', m: 'INT'})")).toEqual([{ n: '7', m: null }]);
  expect((await read(Buffer.from('{"a":"é"}', 'utf16le'), { encoding: 'utf-16' })).rows).toEqual([['é']]);
});

test.each([
  [['450', '"NA"', '90'], 'BIGINT', ['450', null, '90']],
  [[...Array(3000).fill('"n/a"'), '2.5'], 'DOUBLE', [...Array(3000).fill(null), '2.5']],
  [['"450"', '"NA"'], 'VARCHAR', ['450', 'NA']],
  [['"2024-03-25"', '"NA"'], 'VARCHAR', ['2024-03-25', 'NA']],
  [['450', '"NA"', '"few"'], 'VARCHAR', ['450', 'NA', 'few']],
])('"NA" is NULL only among bare numbers: %#', async (values, type, texts) => {
  expect(await read(lines(values))).toEqual({ columns: [`v ${type}`], rows: texts.map((text) => [text]) });
});

test('lines of JSON are that under the name of CSV too, unless read_csv asks', async () => {
  const db = await openWith({ '1.csv': lines([1, 2]), '2.csv': lines([3]) });
  expect(await arrays(db, "SELECT sum(v) FROM '?.csv'")).toEqual([[6]]);
  expect(await arrays(db, "FROM read_csv('2.csv', header = false)")).toEqual([['{"v":3}']]);
});
