// A chunk of ordinary values takes a faster path through some kernels than one with an extreme value in it.

import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';
import { askOracle, oracleForTest } from '../support/oracle.js';

const DATES = "SELECT range AS i, DATE '1900-03-01' + range::INTEGER AS x FROM range(-2048, 75000)";
const DECIMALS = 'SELECT range AS i, (range * 0.001)::DECIMAL(12,3) AS x FROM range(-7000, 5000)';
const ROUNDINGS = ['round(x, 1)', 'ceil(x)', 'floor(x)', 'trunc(x)', 'x::INTEGER', 'x::DECIMAL(30,3)::DECIMAL(30,1)'];
/** Each chunk's values are larger, so that they pass the limits of exact doubles and then of 64 bits. */
const GROWING = `SELECT range % 3 + 1 AS i,
  (((1::BIGINT << (range // 2048 + 48)) - range % 2048 * 7) * (range % 2 * 2 - 1))::DECIMAL(19,0) * 0.001 AS x FROM range(16383)`;
const EIGHTHS = 'SELECT range AS i, range / 8 AS x FROM range(-3000, 4001)';
const MOMENTS =
  "SELECT range % 5 AS i, TIMESTAMP '1969-12-30 22:00' + to_seconds(range * 37 + range % 7 * 20) AS x FROM range(6000)";
const FORMATS = ['%Y%m%d', '%d%I', '%H%M', '%M%S', '%S%g'];

test.each([
  ['the parts of every date of two centuries', DATES, ['year(x)', 'month(x)', 'day(x)', 'quarter(x)', 'dayofweek(x)']],
  ['decimals that are rounded in 64 bits', DECIMALS, [...ROUNDINGS, 'abs(x)', 'abs(i::INTEGER)']],
  [
    'decimals near the limit of doubles',
    GROWING,
    [...ROUNDINGS.slice(0, 4), '(x::DOUBLE * 1000)::BIGINT::DECIMAL(30,0)'],
  ],
  ['doubles that become decimals', EIGHTHS, ['x::DECIMAL(9,2)', 'x::DECIMAL(18,0)', 'x::DECIMAL(30,1)']],
  ['timestamps that are printed nearly in order', MOMENTS, FORMATS.map((format) => `strftime(x, '${format}')::BIGINT`)],
])("%s give DuckDB's answers", async (_, rows, exprs) => {
  const sql = `SELECT ${exprs.map((expr) => `sum(${expr} * i)::VARCHAR`)} FROM (${rows})`;
  expect(await arrays(await openForTest(), sql)).toEqual(await askOracle(await oracleForTest(), sql));
});
