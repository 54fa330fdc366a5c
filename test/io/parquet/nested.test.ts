import { writeFileSync } from 'node:fs';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writeDataPageV2 } from 'hyparquet-writer/src/datapage.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { expect, test } from 'vitest';
import { ownTable } from '../../support/answers.js';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { oracleForTest, oracleTable } from '../../support/oracle.js';
import { duckdbParquet, failure, registerCounted } from '../files/support.js';

const QUERY = `SELECT
    CASE WHEN i % 7 > 0 THEN list_transform(range(CASE WHEN i = 20 THEN 17000 ELSE i % 4 END), lambda x: nullif(x + i, 9)) END AS list,
    CASE WHEN i % 5 > 0 THEN ['a text that is not short ' || i, NULL, 'x'] END AS texts,
    CASE WHEN i % 3 > 0 THEN {flag: nullif(i, 4) % 2 = 0, deep: CASE WHEN i > 5 THEN {tags: CASE WHEN i > 10 THEN [[i::VARCHAR], [], NULL] END} END} END AS s,
    CASE WHEN i % 11 > 1 THEN MAP {'k' || i: [{x: i / 2, d: DATE '2020-01-01' + i::INTEGER}, NULL], 'z': NULL} WHEN i % 11 = 1 THEN MAP {} END AS m,
    MAP {i * 0.5: INTERVAL 1 DAY, -1: NULL} AS odd, [('[' || i || ']')::JSON, NULL] AS jsons
  FROM range(2100) t(i)`;

test.each(['PARQUET_VERSION v1, ROW_GROUP_SIZE 2048', 'PARQUET_VERSION v2'])(
  'DuckDB’s nested columns are read: %s',
  async (options) => {
    const [db, oracle] = [await openForTest(), await oracleForTest()];
    db.register('t.parquet', await duckdbParquet(QUERY, options));
    expect(await ownTable(db, "'t.parquet'")).toEqual(await oracleTable(oracle, `(${QUERY})`));
  },
);

test('nested columns are written as DuckDB reads them', async () => {
  const [db, oracle] = [await openForTest(), await oracleForTest()];
  const file = `'${folderWith()}/t.parquet'`;
  await db.exec(`COPY (${QUERY}) TO ${file} (ROW_GROUP_SIZE 1000)`);
  const expected = await oracleTable(oracle, `(${QUERY})`);
  expect(await oracleTable(oracle, file)).toEqual(expected);
  expect(await ownTable(db, file)).toEqual(expected);
  await db.exec(`COPY (SELECT (1, [2]::INTEGER[1]) AS t, [-INTERVAL 1 DAY] AS i) TO ${file}`);
  expect(await db.rows(`FROM ${file}`)).toEqual([{ t: { element1: 1, element2: [2] }, i: ['-1 day'] }]);
});

/**
 * A file of one column. A field is its repetition, name and annotation, and then its children. A leaf is of integers,
 * and has its pages after its name: each entry is two digits, for its levels, and has a value if it is defined.
 */
function fileOf(rowCount, column) {
  const writer = new ByteWriter();
  writer.appendBytes(Buffer.from('PAR1'));
  const [schema, columns] = [[{ name: 'root', num_children: 1 }], []];
  function add([declared, ...rest], outer) {
    const [repetition_type, name, converted_type] = declared.split(' ');
    const isLeaf = typeof rest[0] === 'string';
    const element = {
      name,
      repetition_type,
      converted_type,
      ...(isLeaf ? { type: 'INT32' } : { num_children: rest.length }),
    };
    const schemaPath = [...outer, element];
    schema.push(element);
    if (!isLeaf) return void rest.map((child) => add(child, schemaPath));
    const maxDefinitionLevel = schemaPath.filter((field) => field.repetition_type !== 'REQUIRED').length;
    const start = BigInt(writer.offset);
    let count = 0;
    for (const page of rest) {
      const [repetitionLevels, definitionLevels] = [0, 1].map((digit) =>
        page.split(' ').map((entry) => Number(entry[digit])),
      );
      const values = definitionLevels.map((level) => (++count && level === maxDefinitionLevel ? count : null));
      const pageData = { values, repetitionLevels, definitionLevels, maxDefinitionLevel };
      writeDataPageV2({
        writer,
        column: { element: { type: 'INT32' }, schemaPath, compressors: {} },
        encoding: 'PLAIN',
        pageData,
      });
    }
    const size = BigInt(writer.offset) - start;
    const sizes = { num_values: BigInt(count), total_compressed_size: size, total_uncompressed_size: size };
    const path_in_schema = schemaPath.map((field) => field.name);
    const meta_data = {
      type: 'INT32',
      encodings: ['PLAIN'],
      codec: 'UNCOMPRESSED',
      path_in_schema,
      data_page_offset: start,
      ...sizes,
    };
    columns.push({ file_offset: start, meta_data });
  }
  add(column, []);
  const num_rows = BigInt(rowCount);
  writeMetadata(writer, { version: 2, schema, num_rows, row_groups: [{ columns, num_rows, total_byte_size: 0n }] });
  writer.appendBytes(Buffer.from('PAR1'));
  const path = `${folderWith()}/t.parquet`;
  writeFileSync(path, writer.getBytes());
  return `'${path}'`;
}

const TWO = '02 12 01 00';
const entries = (declared, key = 'REQUIRED key', keys = TWO) => [
  declared,
  [key, keys],
  ['OPTIONAL value', '03 12 01 00'],
];

test.each([
  ['a repeated leaf', ['REPEATED c', '01 11 00 01']],
  ['a repeated group', ['OPTIONAL c', ['REPEATED phone', ['REQUIRED a', TWO], ['REQUIRED b', TWO]]]],
  ['a repeated group of one field', ['REPEATED c', ['REQUIRED a', '01 11 00 01']]],
  ['a list of two levels', ['OPTIONAL c LIST', ['REPEATED item', TWO]]],
  [
    'a list of two levels, of structs',
    ['OPTIONAL c LIST', ['REPEATED item', ['REQUIRED a', TWO], ['REQUIRED b', TWO]]],
  ],
  ['Avro’s list', ['OPTIONAL c LIST', ['REPEATED array', ['REQUIRED a', TWO]]]],
  ['Thrift’s list', ['OPTIONAL c LIST', ['REPEATED c_tuple', ['REQUIRED a', TWO]]]],
  ['Hive’s list', ['OPTIONAL c LIST', ['REPEATED bag', ['OPTIONAL array_element', '03 12 01 00']]]],
  [
    'lists of two levels in each other',
    ['REQUIRED c LIST', ['REPEATED array LIST', ['REPEATED array', '02 22 11 00 02']]],
  ],
  ['a map whose entries are marked', ['OPTIONAL c MAP', entries('REPEATED map MAP_KEY_VALUE')]],
  ['a map with optional keys', ['OPTIONAL c MAP', entries('REPEATED key_value', 'OPTIONAL k', '03 13 01 00')]],
  [
    'rows that go on in later pages',
    ['REPEATED c', ['REQUIRED a', '01', '11', '11 00 01', '11'], ['REQUIRED b', '01 11 11', '00', '01 11']],
  ],
])('%s is read as DuckDB reads it', async (_, column) => {
  const [db, oracle, file] = [await openForTest(), await oracleForTest(), fileOf(3, column)];
  expect(await ownTable(db, file)).toEqual(await oracleTable(oracle, file));
});

test.each([
  ['marked as its entries', ['OPTIONAL c MAP_KEY_VALUE', entries('REPEATED map')], ['{1=1, 2=NULL}', '{}', null]],
  ['without values', ['OPTIONAL c MAP', ['REPEATED key_value', ['REQUIRED key', TWO]]], ['[1, 2]', '[]', null]],
])('a map %s, which DuckDB refuses, is read', async (_, column, expected) => {
  const db = await openForTest();
  expect((await ownTable(db, fileOf(3, column))).rows.flat()).toEqual(expected);
});

test.each([
  ['too few rows', ['REPEATED c', '01 11 11 00']],
  ['too many rows', ['REPEATED c', '01 01 01 01']],
  ['no start of a row', ['REPEATED c', '11 01 01 01']],
  ['leaves that disagree', ['REPEATED c', ['REQUIRED a', '01 11 01 01'], ['REQUIRED b', '01 01 01']]],
])('levels with %s are damage', async (_, column) => {
  const db = await openForTest();
  await expect(db.rows(`FROM ${fileOf(3, column)}`)).rejects.toMatchObject(failure('IO', 'damaged'));
});

test('a query of one field reads only that field, in the row groups that it needs', async () => {
  const db = await openForTest();
  const bytes = await duckdbParquet(
    `SELECT if(range % 10240 > 0, {noise: md5(range::VARCHAR), deep: {list: [range, range], id: range}}, NULL) AS s FROM range(51200)`,
    'ROW_GROUP_SIZE 10240, COMPRESSION uncompressed',
  );
  const run = registerCounted(db, 't.parquet', bytes);
  const footer = await run("SELECT count(*) FROM 't.parquet'");
  /** The answer, and the bytes read in chunks of the field id. */
  const idBytes = async (select, where) => {
    const { rows, bytesRead } = await run(`SELECT ${select} FROM 't.parquet' WHERE ${where}`);
    return [rows[0][0], Math.round((bytesRead - footer.bytesRead) / (10_240 * 8))];
  };
  expect(await idBytes('max(s.deep.id + 1)', 'true')).toEqual([51_200, 5]);
  expect(await idBytes('s.deep.id', 's.deep.id = 30000')).toEqual([30_000, 1]);
  expect(await idBytes('count(*)', 's.deep.id IS NULL')).toEqual([5, 5]);
  expect((await idBytes('count(s.deep)', 'true'))[1]).toBeLessThan(20);
  expect((await idBytes('max(s)', 'true'))[1]).toBeGreaterThan(35);
});

test('the structs of several files may have other fields', async () => {
  const db = await openForTest();
  db.register('a.parquet', await duckdbParquet('SELECT {x: 1, y: [1]} AS s'));
  db.register('b.parquet', await duckdbParquet("SELECT 0 AS n, {z: {w: 'w'}, X: 0.5::DOUBLE} AS s"));
  const files = "read_parquet('*.parquet', union_by_name = true)";
  expect(await arrays(db, `SELECT s, s.x, s.y, s.z.w FROM ${files}`)).toEqual([
    [{ x: 1, y: [1], z: null }, 1, [1], null],
    [{ x: 0.5, y: null, z: { w: 'w' } }, 0.5, null, 'w'],
  ]);
});

test('lists so deep that their levels pass 127 are read', async () => {
  const [db, path, depth] = [await openForTest(), `${folderWith()}/t.parquet`, 70];
  const lists = `${'list_value('.repeat(depth)}nullif(range, 1)${')'.repeat(depth)}`;
  await db.exec(`COPY (SELECT if(range = 2, NULL, ${lists}) AS v FROM range(4)) TO '${path}'`);
  const textOf = (value) => '['.repeat(depth) + value + ']'.repeat(depth);
  expect(await arrays(db, `SELECT v::TEXT FROM '${path}'`)).toEqual([
    [textOf(0)],
    [textOf('NULL')],
    [null],
    [textOf(3)],
  ]);
});
