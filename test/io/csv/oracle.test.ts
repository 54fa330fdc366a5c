import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  INTEGER,
  TIMESTAMP,
  typeText,
  VARCHAR,
} from '../../../src/types/sql-type.js';
import { openOracle, oracleTable } from '../../support/oracle.js';
import { readCsv } from './read-csv.js';

const oracle = await openOracle();

const folder = mkdtempSync(join(tmpdir(), 'morseldb-csv-'));
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  ['a,a,A,,a_1, b ,__proto__\n1,2,3,4,5,6,7\n'],
  ['1,2,3,4,5,6,7,8,9,10,11\n1,2,3,4,5,6,7,8,9,10,11\n'],
  ['a,b\nc,d\n'],
  ['a,b\n'],
  ['1,2\n'],
  [''],
  ['a,1\nb,2\n'],
  ['a,\nb,2\n'],
  ['a,2020,x\nb,2,3\n'],
  ['a,b\n"",1\n,2\nx,""\n'],
  ['a,b\n1, "x,y"\n2,"z" \n'],
  ['a,b\n1,2,\n3,4,\n'],
  ['a,b,\n1,2,\n3,4,\n', { null_padding: true }],
  ['a,,b,\n1,,2,\n3,,4,x\n'],
  ['name\nx\ny;z\nw\n'],
  ['a,b,c,d\n+1,00.5,True,nan\n2,1,FALSE,1e3\n'],
  ['a,b\nNA,\n"NA",1\n', { nullstr: 'NA' }],
  ['1,2\n3,4\n', { all_varchar: true }],
  ['1,2\n3,4\n', { header: true }],
  ['a,b\nc,d\n', { header: false }],
  ['x\n\na,b\n3,4\n', { skip: 2 }],
  ['a:b\n~x:y~:2\n', { sep: ':', quote: '~' }],
  ['a\tb\n"x\t2\n', { delim: '\\t', quote: '' }],
  ['a|b\n1,5|2\n', { decimal_separator: ',' }],
  ['a,b\nJan 2 2000,1\n', { dateformat: '%b %-d %Y' }],
])('%j reads as in DuckDB with %j', async (content, options = {}) => {
  const path = join(folder, 'small.csv');
  writeFileSync(path, content);
  const list = Object.entries(options).map(([name, value]) => `, ${name} = '${value}'`);
  expect(await readCsv(content, options)).toEqual(await oracleTable(oracle, `read_csv('${path}'${list.join('')})`));
});

const EVERY_TYPE = [BOOLEAN, BIGINT, DOUBLE, decimal(30, 2), DATE, TIMESTAMP, VARCHAR];
const NULLS = `(${EVERY_TYPE.map(() => 'NULL')})`;
const EDGES = `(true, -9223372036854775808, 1e-300, 1234567890123456789012345.67, '0044-03-15 (BC)', 'infinity', ' "a",\nb'),
  (false, 7, '-inf', -0.5, '12345-01-01', '2024-03-25 10:00:00.000001', '3.10')`;

test.each([
  [[INTEGER], '(NULL), (1), (NULL), (NULL)'],
  [[INTEGER], '(NULL), (NULL)'],
  [[VARCHAR], "('1;2'), (NULL), ('3;4'), (' ')"],
  [[VARCHAR, INTEGER, INTEGER], "('a title', NULL, NULL), ('b', 1, 2)"],
  [EVERY_TYPE, `${NULLS}, ${EDGES}, ${NULLS}`],
])('a file that DuckDB wrote loads whole into declared columns: %#', async (types, values) => {
  const declared = types.map((type, index) => ({ name: `c${index}`, type }));
  await oracle.run(`CREATE OR REPLACE TABLE t (${declared.map(({ name, type }) => `${name} ${typeText(type)}`)})`);
  await oracle.run(`INSERT INTO t VALUES ${values}`);
  const path = join(folder, 'written.csv');
  for (const header of [true, false]) {
    await oracle.run(`COPY t TO '${path}' (HEADER ${header})`);
    expect(await readCsv(readFileSync(path), { declared, header })).toEqual(await oracleTable(oracle, 't'));
    if (header || types[0] !== VARCHAR || types.length > 1) {
      expect(await readCsv(readFileSync(path), { declared })).toEqual(await oracleTable(oracle, 't'));
    }
  }
});
