// Compares compiled expressions with DuckDB, without a database or a planner in between.

import { columnExpr, constantExpr, type Expr } from '../../src/expr/expr.js';
import { canFail } from '../../src/functions/properties.js';
import { formatValue, type SqlType, typeText } from '../../src/types/sql-type.js';
import type { Value } from '../../src/types/value.js';
import { FAILS, openOracle, oracleOutcomes } from '../support/oracle.js';
import { evaluate } from './harness.js';
import { combinations, samplesOf } from './samples.js';

// Its rewrites move casts about, and with them errors.
const oracle = await openOracle('PRAGMA disable_optimizer');

const NAMES = ['a', 'b', 'c'];

function textOf(type: SqlType, value: Value) {
  return value === null ? null : formatValue(type, value);
}

const tables = new Map<string, string>();

async function tableOf(types: SqlType[], rows: Value[][]) {
  const quote = (value, index) =>
    value === null ? 'NULL' : `'${formatValue(types[index], value).replaceAll("'", "''")}'`;
  const columns = types.map((type, index) => `, ${NAMES[index]} ${typeText(type)}`).join('');
  const values = rows.map((row, id) => `(${[id, ...row.map(quote)]})`).join();
  if (!tables.has(columns + values)) {
    const name = `t${tables.size}`;
    tables.set(columns + values, name);
    await oracle.run(`CREATE TABLE ${name} (id INTEGER${columns}); INSERT INTO ${name} VALUES ${values}`);
  }
  return tables.get(columns + values);
}

async function expectedOf(sql: string, types: SqlType[], rows: Value[][]) {
  const table = await tableOf(types, rows);
  try {
    const { type, outcomes } = await oracleOutcomes(oracle, sql, table);
    return { type: type.replaceAll('"', ''), results: outcomes };
  } catch (error) {
    if (/^Binder Error|Needed scale/.test(error.message)) return FAILS;
    throw error;
  }
}

function attempt(code: string, action) {
  try {
    return action();
  } catch (error) {
    if (error.code === code) return FAILS;
    throw error;
  }
}

/**
 * How an expression differs from DuckDB's `sql` over the columns a, b and c: in type, in value, or in whether it fails.
 * Each row is tried as columns and as constants, and those that do not fail are tried as one chunk too.
 */
export async function compiledDifferences(
  sql: string,
  build: (...args: Expr[]) => Expr,
  types: SqlType[] = [],
  rows: Value[][] = combinations(...types.map(samplesOf)),
): Promise<string[]> {
  const label = `${sql} over (${types.map(typeText).join(', ')})`;
  const expected = await expectedOf(sql, types, rows);
  const columns = types.map((type, index) => columnExpr(index, type));
  const expr = attempt('BINDER', () => build(...columns));
  if (expected === FAILS || expr === FAILS)
    return expected === expr ? [] : [`${label}: only ${expr === FAILS ? 'DuckDB' : 'morseldb'} binds it`];
  if (typeText(expr.type) !== expected.type) return [`${label}: ${typeText(expr.type)}, not ${expected.type}`];

  const found: string[] = [];
  const check = (form, index, value) => {
    const actual = value === FAILS ? FAILS : textOf(expr.type, value);
    if (actual === expected.results[index]) return;
    const given = rows[index].map((item, column) => textOf(types[column], item));
    found.push(`${label} ${form} [${given}]: ${String(actual)}, not ${String(expected.results[index])}`);
  };
  rows.forEach((row, index) => {
    check(
      'as columns',
      index,
      attempt('CONVERSION', () => evaluate(expr, types, [row])[0]),
    );
    // Text constants bind by rules of their own, and a constant may save a cast that fails.
    if (expected.results[index] === FAILS) return;
    const constants = columns.map((column, at) =>
      column.type.name === 'VARCHAR' ? column : constantExpr(row[at], column.type),
    );
    const folded = build(...constants);
    if (typeText(folded.type) === expected.type)
      check(
        'as constants',
        index,
        attempt('CONVERSION', () => evaluate(folded, types, [row])[0]),
      );
    else found.push(`${label} as constants: ${typeText(folded.type)}`);
  });
  if (found.length > 0) return found.slice(0, 3);

  const passing = [...rows.keys()].filter((index) => expected.results[index] !== FAILS);
  const together =
    passing.length === 0
      ? []
      : evaluate(
          expr,
          types,
          passing.map((index) => rows[index]),
        );
  for (const [position, value] of together.entries()) check('in a chunk', passing[position], value);
  if (passing.length < rows.length) {
    if (!canFail(expr)) found.push(`${label}: fails, though canFail denies it`);
    if (attempt('CONVERSION', () => evaluate(expr, types, rows)) !== FAILS) found.push(`${label}: no error in a chunk`);
  }
  return found.slice(0, 3);
}

/** Over the samples of each list of types. `keeps` leaves out rows that DuckDB gets wrong. */
export async function compiledDifferencesOver(
  typeLists: SqlType[][],
  sql: string,
  build: (...args: Expr[]) => Expr,
  keeps = (_row: Value[], _types: SqlType[]) => true,
) {
  const found: string[] = [];
  for (const types of typeLists) {
    const rows = combinations(...types.map(samplesOf)).filter((row) => keeps(row, types));
    found.push(...(await compiledDifferences(sql, build, types, rows)));
  }
  return found;
}
