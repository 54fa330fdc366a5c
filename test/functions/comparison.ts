import { open } from '../../src/index.js';
import { combinations } from '../expr/samples.js';
import { arrays } from '../support/database.js';
import { openOracle } from '../support/duckdb.js';

export const db = await open({ threads: 1, memoryLimit: 2 ** 30 });
export const oracle = await openOracle();
await oracle.run('SET threads = 1');

export async function askOracle(sql) {
  return (await oracle.runAndReadAll(sql)).getRows();
}

/** A type, and values of it as text. NULL is always tried too. */
export function pool(type, ...values) {
  const quoted = values.map((value) => `'${String(value).replaceAll("'", "''")}'`);
  return [...quoted, 'NULL'].map((value) => `${value}::${type}`);
}

/** Libraries of mathematics differ in the last digit, and the sign of a NaN is the processor's choice. */
export function agree(actual, expected, type) {
  if (actual === expected) return true;
  if (type !== 'DOUBLE' || actual === null || expected === null) return false;
  if (expected.endsWith('nan')) return actual.endsWith('nan');
  return Math.abs(actual - expected) < Math.abs(expected) * 1e-15;
}

const NAMES = ['a', 'b', 'c', 'd'];
/** Enough rows for each text that a table stores a dictionary. */
export const COPIES = 8;

/**
 * How an expression over a, b, c and d differs from DuckDB's, for every combination from the pools: in type, in value,
 * or in whether it fails. It is tried on plain columns, on constants and, where `a` is text, on a dictionary column.
 */
export async function differences(sql, ...pools) {
  const rows = combinations(...pools);
  const names = NAMES.slice(0, pools.length);
  const source = (ids) => `(VALUES ${ids.map((id) => `(${[id, ...rows[id]]})`)}) t(${['id', ...names]})`;
  const all = [...rows.keys()];
  const answers = await askOracle(
    `SELECT typeof(TRY(${sql})), TRY([(${sql})::VARCHAR]) FROM ${source(all)} ORDER BY id`,
  );
  const type = answers[0][0];
  const passing = all.filter((id) => answers[id][1] !== null);
  const found = [];
  const check = (form, id, actual) => {
    const [expected] = answers[id][1].items;
    if (!agree(actual, expected, type)) found.push(`${sql} ${form} [${rows[id]}]: ${actual}, not ${expected}`);
  };
  const withConstants = (id, from) =>
    sql.replace(/(?<!['\\])\b[a-d]\b/g, (name) =>
      NAMES.indexOf(name) < from ? name : `(${rows[id][NAMES.indexOf(name)]})`,
    );
  if (passing.length === 0) return [`${sql}: DuckDB fails on every row`];

  for (const [id, ownType, value] of await arrays(
    db,
    `SELECT id, typeof(${sql}), (${sql})::VARCHAR FROM ${source(passing)}`,
  )) {
    if (ownType !== type) return [`${sql} over [${rows[0]}]: ${ownType}, not ${type}`];
    check('as columns', id, value);
  }

  const [constants] = await arrays(db, `SELECT ${passing.map((id) => `(${withConstants(id, 0)})::VARCHAR AS v`)}`);
  for (const [position, id] of passing.entries()) check('as constants', id, constants[position]);

  if (pools[0]?.[0].endsWith('VARCHAR')) {
    // The rows that differ only in `a` share an expression, whose other arguments are constants.
    const period = rows.length / pools[0].length;
    const branches = all.slice(0, period).map((id) => `WHEN ${id} THEN (${withConstants(id, 1)})::VARCHAR`);
    await db.exec(`CREATE OR REPLACE TABLE coded AS SELECT id, a FROM ${source(passing)}, range(${COPIES})`);
    const coded = await arrays(db, `SELECT DISTINCT id, CASE id % ${period} ${branches.join(' ')} END FROM coded`);
    if (coded.length !== passing.length) found.push(`${sql} on a dictionary: ${coded.length} answers`);
    for (const [id, value] of coded) check('on a dictionary', id, value);
  }

  for (const id of all.filter((id) => answers[id][1] === null)) {
    const outcome = await arrays(db, `SELECT ${sql} FROM ${source([id])}`).catch(({ code }) => code);
    if (outcome !== 'CONVERSION') found.push(`${sql} [${rows[id]}]: ${outcome}, not an error`);
  }
  return found.slice(0, 4);
}
