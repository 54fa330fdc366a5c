import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { askOracle, oracleForTest } from '../../support/oracle.js';

const lines = (values) => values.map((value) => `{"v":${value}}`).join('\n');
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const typed = (source) => `SELECT typeof(v), v::VARCHAR FROM ${source}`;

async function openWith(files) {
  const db = await openForTest();
  for (const [name, text] of Object.entries(files)) db.register(name, Buffer.from(text));
  return db;
}

async function read(values, options = '') {
  return arrays(await openWith({ 'v.json': lines(values) }), typed(`read_json('v.json'${options})`));
}

// biome-ignore format: a table
test.each([
  ['lists', ['[1, 2]', '[]', 'null', '[null, 2.5]']],
  ['structs', ['{"a": 1, "b": {"c": [true]}}', '{"d": "\\u00e9\\n", "a": null}', '{}', 'null']],
  ['lists of structs', ['[{"d": "2024-02-29", "t": "2024-02-29 10:00:00"}, null]', '[{"n": [[1], []]}]']],
  ['nothing to go by', ['{"l": [], "o": {}}']],
  ['a mix inside', ['{"m": 1, "l": [1, "a", [2]]}', '{"m": "1"}']],
  ['a mix with a scalar', ['[1, 2]', '"a \\u0041"', '1.50', '{ "a" : 1 }']],
  ['keys without end', many(3000, (index) => `{"k${index}": ${index}, "j${index}": 0.5}`)],
  ['sparse keys', many(40, (index) => `{"k${index}": {"f${index % 2}": [${index}]}}`)],
  ['sparse keys of mixed values', many(40, (index) => `{"k${index}": ${index % 2 ? '"a"' : '[1]'}}`)],
  ['many keys of one kind', [`{${many(250, (index) => `"k${index}": ${index}`)}}`]],
  ['maximum_depth', ['{"a": {"b": [1]}, "c": 1}'], ', maximum_depth = 2'],
  ['thresholds', many(40, (index) => `{"k${index}": 1}`), ', field_appearance_threshold = 0, map_inference_threshold = -1'],
  ['declared parts', ['{"b": ["1", 2], "x": 0}', '{"a": {"k": 1}}'], ", columns = {v: 'STRUCT(a MAP(VARCHAR, JSON), b TINYINT[])'}"],
  ['declared text', ['{ "a" : [1, "x"] }', '"y"'], ", columns = {v: 'VARCHAR'}"],
  ['a format of dates', ['["29.02.2024"]'], ", dateformat = '%d.%m.%Y'"],
])('%s, as in DuckDB', async (_, values, options = '') => {
  const path = `${folderWith()}/v.json`;
  writeFileSync(path, lines(values));
  const sql = typed(`read_json('${path}'${options})`);
  const unquoted = (rows) => rows.map(([type, text]) => [type.replaceAll('"', ''), text]);
  expect(unquoted(await arrays(await openForTest(), sql))).toEqual(unquoted(await askOracle(await oracleForTest(), sql)));
});

// biome-ignore format: a table
test.each([
  ['{"a": 0.5, "b": [true]}', 'STRUCT(a DOUBLE, b BOOLEAN[])', "{'a': 0.5, 'b': [true]}"],
  ['{"a": "x"}', 'STRUCT(a JSON)', `{'a': '"x"'}`],
  ['{"a": 18446744073709551617}', 'STRUCT(a DECIMAL(38,0))', "{'a': 18446744073709551617}"],
  ['{"A": 2}', 'MAP(VARCHAR, BIGINT)', '{A=2}'],
  ['{"": 2}', 'MAP(VARCHAR, BIGINT)', "{''=2}"],
  ['{"a": 1, "a": 2}', 'JSON', '{"a":1,"a":2}'],
  ['7', 'JSON', '7'],
])('a late %s is not lost', async (late, type, text) => {
  expect((await read([...many(30_000, () => '{"a": 1}'), late])).at(-1)).toEqual([type, text]);
});

test('a field that is always null is JSON', async () => {
  expect(await read(['{"n": null}'])).toEqual([['STRUCT(n JSON)', "{'n': NULL}"]]);
});

test('text that a date or a number would not hold stays text', async () => {
  expect(await read(['[" ", "2024-02-29"]'])).toEqual([['VARCHAR[]', "[' ', 2024-02-29]"]]);
  expect(await read(['[9007199254740993, 0.5]'])).toEqual([['VARCHAR[]', '[9007199254740993, 0.5]']]);
});

test('what is too deep for a type is JSON', async () => {
  const deep = '['.repeat(50_000) + ']'.repeat(50_000);
  const [[type, text]] = await read([deep]);
  expect([type.replaceAll('[]', ''), text]).toEqual(['JSON', deep]);
});

test('the files of a glob get the types that one file would', async () => {
  const files = [
    '{"v": {"a": [], "b": 1}, "w": 1, "x": 1}',
    '{"v": {"a": [2], "b": 0.5, "c": true}, "w": [1], "x": "y"}',
    '{"v": null}',
  ];
  const db = await openWith({
    ...Object.fromEntries(files.map((text, index) => [`p${index}.json`, text])),
    'all.json': files.join('\n'),
  });
  for (const query of ['FROM', 'DESCRIBE FROM'])
    expect(await db.rows(`${query} read_json(['p0.json', 'p1.json', 'p2.json'])`)).toEqual(
      await db.rows(`${query} 'all.json'`),
    );
});

test('a bad nested value names its line, and only a query that reads it fails', async () => {
  const db = await openWith({
    'bad.json': '{"id":1,"v":[1]}\n{"id":2,"v":[1 2]}',
    'x.json': lines(['[1]', '[]', '[2, "x"]']),
  });
  expect(await arrays(db, "SELECT sum(id) FROM 'bad.json'")).toEqual([[3]]);
  await expect(db.rows("FROM 'bad.json'")).rejects.toMatchObject({
    code: 'IO',
    line: 2,
    message: expect.stringMatching(/"v".*malformed/),
  });
  await db.exec('CREATE TABLE t (v INTEGER[])');
  await expect(db.exec("COPY t FROM 'x.json'")).rejects.toMatchObject({
    code: 'CONVERSION',
    line: 3,
    message: expect.stringMatching(/"x".* to INTEGER/),
  });
});

test('rows need not be objects', async () => {
  const db = await openWith({
    'n.json': '[1, null,2]',
    'l.json': '[1]\n[2, 3]\n',
    'o.json': '{"a": 1}\n[ 2 ]\n"x"\n3',
  });
  const valuesOf = async (source) => (await arrays(db, `SELECT json FROM ${source}`)).flat();
  expect(await valuesOf("read_json('n.json', records = false)")).toEqual([1, null, 2]);
  expect(await valuesOf("read_json('l.json', records = false, format = 'nd')")).toEqual([[1], [2, 3]]);
  expect(await valuesOf("read_ndjson_objects('l.json')")).toEqual(['[1]', '[2, 3]']);
  expect(await valuesOf("read_json_objects('o.json')")).toEqual(['{"a": 1}', '[ 2 ]', '"x"', '3']);
  await expect(valuesOf("read_json('l.json', records = false)")).rejects.toThrow(/line 2.*format = 'unstructured'/);
});

test('nested values are written as JSON that any parser takes, and come back the same', async () => {
  const path = `${folderWith()}/out.json`;
  const db = await openForTest();
  await db.exec(`CREATE TABLE t AS SELECT {s: 'a "b" \\' || chr(155), d: [DATE '2024-02-29', NULL]} AS s, MAP {1: [0.5, 'inf'::DOUBLE]} AS m,
    '{\n "a": [1, ]}'::JSON AS j, NULL::INTEGER[] AS n; COPY t TO '${path}'; CREATE TABLE back AS FROM t LIMIT 0; COPY back FROM '${path}'`);
  const text = readFileSync(path, 'utf8');
  expect(text).not.toMatch(/\p{Cc}./su);
  expect(JSON.parse(text)).toEqual({
    s: { s: 'a "b" \\\x9b', d: ['2024-02-29', null] },
    m: { 1: [0.5, 'Infinity'] },
    j: { a: [1] },
    n: null,
  });
  expect(await db.rows('FROM back')).toEqual(await db.rows('SELECT * REPLACE (([j]::JSON)[0] AS j) FROM t'));
});
