import { expect, test } from 'vitest';
import { isNested, isNumeric, queryRows } from '../../examples/playground/cells.js';
import { openForTest } from '../support/database.js';

test.each([
  ['9007199254740993', 'BIGINT', 'numeric'],
  ['-9007199254740993', 'DECIMAL(18,0)', 'numeric'],
  ['18446744073709551615', 'UBIGINT', 'numeric'],
  ['9'.repeat(38), 'DECIMAL(38,0)', 'numeric'],
  ['-90071992547409930.01', 'DECIMAL(38,2)', 'numeric'],
  ['0.1', 'FLOAT', 'numeric'],
  ['9999-12-31 23:59:59.999999', 'TIMESTAMP', 'other'],
  ['1969-12-31 23:59:59.000001', 'TIMESTAMP', 'other'],
  ['infinity', 'TIMESTAMP', 'other'],
  ['2024-02-29 13:45:30.123456789', 'TIMESTAMP_NS', 'other'],
  ['-infinity', 'DATE', 'other'],
  ['1 year 2 months 3 days 04:05:06', 'INTERVAL', 'other'],
  ['[infinity, NULL]', 'DATE[]', 'nested'],
  ['[1.50]', 'DECIMAL(4,2)[]', 'nested'],
  ["{'m': {1=2020-01-01, 9=NULL}}", 'STRUCT(m MAP(INTEGER, DATE))', 'nested'],
])('a grid shows %s::%s in full', async (text, type, kind) => {
  const db = await openForTest();
  const { columns, rowCount, read } = await queryRows(db, `FROM (VALUES (NULL), ($$${text}$$::${type})) t(v)`);
  expect({ columns, rowCount }).toEqual({ columns: [{ name: 'v', type }], rowCount: 2 });
  expect([await read(0, 5), await read(1, 1)]).toEqual([[[null], [text]], [[text]]]);
  expect([isNumeric(type), isNested(type)]).toEqual([kind === 'numeric', kind === 'nested']);
});
