import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';
import { askOracle, oracleForTest } from '../support/oracle.js';

const SETUP = `CREATE TABLE t AS SELECT i, (i * 2654435761 % 4294967291 - 2147483645) * (i * 40503 % 1000003) AS n,
  (10::DOUBLE ** (i % 23)) AS unit FROM range(5000) r(i)`;

test.each([
  'n',
  'n / unit',
  'n / 7 / unit',
  '(n / unit)::FLOAT',
  '((n >> 28) / (1::BIGINT << i % 31))::FLOAT',
  '(n >> i % 50) / (1::BIGINT << i % 19)',
  '((n >> i % 50) * 0.001)::DECIMAL(18, 3)',
  '((n % 100000) * 0.00001)::DECIMAL(5, 5)',
  'n::DECIMAL(30, 4) * (i % 3)',
  "DATE '1970-01-01' + (n % 4000000)::INTEGER",
  'make_timestamp((n >> i % 5) * 100 // (1 + i % 2 * 999) * (1 + i % 2 * 999))',
  'make_timestamp(n)::TIME',
])('%s is printed as DuckDB prints it', async (value) => {
  const sql = `SELECT (${value})::VARCHAR FROM t ORDER BY i`;
  expect(await arrays(await openForTest({}, SETUP), sql)).toEqual(await askOracle(await oracleForTest(SETUP), sql));
});
