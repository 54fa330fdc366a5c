import { DuckDBDecimalValue } from '@duckdb/node-api';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columnExpr } from '../../../src/expr/expr.js';
import { aggregateCall } from '../../../src/functions/aggregate/bind-call.js';
import { DATE, INTEGER, TIMESTAMP, typeText, VARCHAR } from '../../../src/types/sql-type.js';
import { askOracle, openOracle } from '../../support/oracle.js';
import { aggregate } from './harness.js';
import { byKeys, columnOf, DOMAINS, snapAverages } from './values.js';

const oracle = await openOracle();

function literal(type, value) {
  if (type.name === 'NULL') return 'NULL';
  if (value === null) return `NULL::${typeText(type)}`;
  if (type.name === 'DATE') return `DATE '1970-01-01' + (${value})::INTEGER`;
  if (type.name === 'TIMESTAMP') return `make_timestamp(${value}::BIGINT)`;
  return `'${type.scale ? new DuckDBDecimalValue(value, type.precision, type.scale) : value}'::${typeText(type)}`;
}

function plain(value) {
  if (typeof value === 'boolean') return Number(value);
  return value?.days ?? value?.micros ?? value?.value ?? value;
}

// The others are compared in test/queries/aggregates.sql.
const NAMES = ['any_value', 'avg', 'count', 'max', 'min', 'sum'];
const pairs = DOMAINS.flatMap(([type, values]) => NAMES.map((name) => [name, typeText(type), type, values]));

test.each(pairs)('%s(%s) has the type and the results that DuckDB gives', async (name, _, type, values) => {
  const bind = () => aggregateCall(name, [columnExpr(1, type)], false);
  const probe = await oracle.runAndReadAll(`SELECT ${name}(${literal(type, null)})`).catch((error) => error);
  if (probe instanceof Error) {
    expect(probe.message).toMatch(/^Binder Error/);
    expect(bind).toThrow(expect.objectContaining({ code: 'BINDER' }));
    return;
  }
  const oracleType = String(probe.columnTypes()[0]).replace('HUGEINT', 'BIGINT').replaceAll('"', '');
  expect(typeText(bind().type)).toBe(oracleType);

  // The planner would apply the cast of avg(DATE). BIGINTs are kept small enough for their sums to fit one.
  const isCast = bind().args[0].kind === 'cast';
  const toInput = (value) => (isCast && value !== null ? BigInt(value) * 86_400_000_000n : value);
  const small = name === 'sum' && type.name === 'BIGINT' ? values.map((value) => value / 64n) : values;
  for (const column of fc.sample(columnOf(small, 40), { seed: 7, numRuns: 4 })) {
    const rows = column.map((value, row) => [Math.floor(Math.sqrt(row)), value]);
    const list = rows.map(([key, value]) => `(${key}, ${literal(type, value)})`).join(', ');
    const sql = `SELECT k, ${name}(x), ${name}(${name === 'any_value' ? '' : 'DISTINCT'} x) FROM (VALUES ${list}) t(k, x) GROUP BY k`;
    const expected = byKeys(
      (await askOracle(oracle, sql)).map((row) => row.map(plain)),
      1,
    );
    const calls = [
      [name, 1],
      [name, 1, true],
    ];
    const input = rows.map(([key, value]) => [key, toInput(value)]);
    const actual = aggregate([INTEGER, isCast ? TIMESTAMP : type], input, [0], calls, {
      dop: name === 'any_value' ? 1 : 2,
      chunkRows: 3,
    });
    expect(snapAverages(byKeys(actual, 1), expected, 1, calls)).toEqual(expected);
  }
});

test('wrong arguments list the signatures', () => {
  expect(() => aggregateCall('sum', [columnExpr(0, VARCHAR)], false)).toThrow(
    /sum\(VARCHAR\).*\n {2}sum\(FLOAT \| DOUBLE\)/s,
  );
  const date = columnExpr(0, DATE);
  expect(() => aggregateCall('count', [date, date], true)).toThrow(
    /count\(DATE, DATE\).*\n {2}count\(\*\)\n {2}count\(ANY\)/,
  );
  expect(() => aggregateCall('min', [], false)).toThrow(/min\(ANY\)/);
  expect(() => aggregateCall('count', [], true)).toThrow(/DISTINCT/);
  expect(() => aggregateCall('constructor', [], false)).toThrow(/no aggregate function/);
});
