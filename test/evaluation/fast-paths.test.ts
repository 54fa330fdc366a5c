// A chunk of ordinary values takes a faster path through some kernels than one with an extreme value in it.

import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';
import { askOracle, oracleForTest } from '../support/oracle.js';

const DATES = "SELECT range AS i, DATE '1900-03-01' + range::INTEGER AS x FROM range(-2048, 75000)";
const DECIMALS = 'SELECT range AS i, (range * 0.001)::DECIMAL(12,3) AS x FROM range(-7000, 5000)';
const ROUNDINGS = ['round(x, 1)', 'ceil(x)', 'floor(x)', 'trunc(x)', 'x::INTEGER', 'x::DECIMAL(30,3)::DECIMAL(30,1)'];

test.each([
  ['the parts of every date of two centuries', DATES, ['year(x)', 'month(x)', 'day(x)', 'quarter(x)', 'dayofweek(x)']],
  ['decimals that are rounded in 64 bits', DECIMALS, [...ROUNDINGS, 'abs(x)', 'abs(i::INTEGER)']],
])("%s give DuckDB's answers", async (_, rows, exprs) => {
  const sql = `SELECT ${exprs.map((expr) => `sum(${expr} * i)::VARCHAR`)} FROM (${rows})`;
  expect(await arrays(await openForTest(), sql)).toEqual(await askOracle(await oracleForTest(), sql));
});
