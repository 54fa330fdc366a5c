// Compares an SQL expression with DuckDB's over every combination of some values.

import { open } from '../../src/index.js';
import { arrays } from './database.js';
import { FAILS, openOracle, oracleOutcomes } from './oracle.js';

export const db = await open({ threads: 1, memoryLimit: 2 ** 30 });
// Its rewrites move casts about, and with them errors.
export const oracle = await openOracle('PRAGMA disable_optimizer');

const NAMES = ['a', 'b', 'c', 'd'];
/** Enough rows for each text that a table stores a dictionary. */
export const COPIES = 8;

/** Values of a type as SQL, from their texts. NULL is always tried too. */
export function pool(type, ...values) {
  const quoted = values.map((value) => `'${String(value).replaceAll("'", "''")}'`);
  return [...quoted, 'NULL'].map((value) => `${value}::${type}`);
}

/** A case for each of the names, which take the place of `#` in the form. */
export const each = (names, form, ...pools) => names.split(' ').map((name) => [form.replace('#', name), ...pools]);

/** Libraries of mathematics differ in the last digit. */
export function agree(actual, expected, type) {
  if (actual === expected) return true;
  if (type !== 'DOUBLE' || actual === null || expected === null) return false;
  if (expected.endsWith('nan')) return actual.endsWith('nan');
  return Math.abs(actual - expected) < Math.abs(expected) * 1e-15;
}

const tables = new Map();

/** Both engines get a table of the combinations. Ours gets a second, in which texts repeat and so have a dictionary. */
async function tableOf(pools) {
  const key = JSON.stringify(pools);
  if (tables.has(key)) return tables.get(key);
  const rows = pools.reduce((heads, column) => heads.flatMap((head) => column.map((value) => [...head, value])), [[]]);
  const name = `t${tables.size}`;
  const sources = pools.map(
    (column, at) => `(VALUES ${column.map((value, id) => `(${id}, ${value})`)}) s${at}(id, ${NAMES[at]})`,
  );
  const id = pools.reduce((sum, column, at) => `(${sum}) * ${column.length} + s${at}.id`, '0');
  const create = `CREATE TABLE ${name} AS SELECT ${[`${id} AS id`, ...NAMES.slice(0, pools.length)]} FROM ${['range(1)', ...sources]} ORDER BY 1`;
  await oracle.run(create);
  await db.exec(
    `${create}; CREATE TABLE ${name}_copies AS SELECT * FROM ${name}, range(${COPIES}) r(copy) ORDER BY id`,
  );
  tables.set(key, { name, rows });
  return { name, rows };
}

async function outcomesOf(sql, count) {
  try {
    return (await arrays(db, sql)).flat();
  } catch (error) {
    return Array(count).fill(error.code === 'CONVERSION' ? FAILS : `${error.code}: ${error.message}`);
  }
}

/**
 * How an expression over a, b, c and d differs from DuckDB's, for every combination from the pools: in type, in value, or
 * in whether it fails. It is tried on plain columns, on dictionary columns and on constants.
 * - `mayRound`: a DOUBLE may differ in its last digit.
 * - `mustPass`: it is a fault of the test if every row fails.
 * - `singleRows`: planning is slow beside evaluation, so only this many are tried as constants and as failures.
 */
export async function differences(
  expression,
  pools,
  { mayRound = false, mustPass = false, singleRows = Infinity } = {},
) {
  const { name, rows } = await tableOf(pools);
  const { type, outcomes: expected } = await oracleOutcomes(oracle, expression, name);
  const failing = [...rows.keys()].filter((id) => expected[id] === FAILS);
  const passing = [...rows.keys()].filter((id) => expected[id] !== FAILS);
  if (mustPass && passing.length === 0) return [`${expression}: DuckDB fails on every row`];
  const [[ownType]] = await arrays(db, `SELECT typeof(${expression}) FROM ${name} LIMIT 1`);
  if (ownType !== type) return [`${expression} over ${rows[0]} is ${ownType}, not ${type}`];

  const found = [];
  const check = async (form, ids, sql) => {
    const actual = ids.length > 0 ? await outcomesOf(sql, ids.length) : [];
    if (actual.length !== ids.length) found.push(`${expression} on ${form}: ${actual.length} answers`);
    for (const [index, id] of ids.entries()) {
      if (!agree(actual[index], expected[id], mayRound && type))
        found.push(`${expression} on ${form} ${rows[id]}: ${actual[index]}, not ${expected[id]}`);
    }
  };
  const asText = `(${expression})::VARCHAR`;
  const checkRow = (id) => check('a row', [id], `SELECT ${asText} FROM ${name} WHERE id = ${id}`);
  const filter = `id NOT IN (${[-1, ...failing]})`;
  await check('columns', passing, `SELECT ${asText} FROM ${name} WHERE ${filter} ORDER BY id`);
  if (found.length > 0) {
    // One row that fails hides the others.
    found.length = 0;
    for (const id of passing) await checkRow(id);
    return found.length > 0 ? found.slice(0, 5) : [`${expression} is right only a row at a time`];
  }

  const onDictionaries = (items) =>
    `SELECT any_value(v) FROM (SELECT DISTINCT id, ${items} AS v FROM ${name}_copies WHERE ${filter}) GROUP BY id, v ORDER BY id`;
  const withConstants = (id, from) =>
    asText.replace(/'[^']*'|\b[a-d]\b/g, (word) =>
      NAMES.indexOf(word) >= from && rows[id][NAMES.indexOf(word)] ? `(${rows[id][NAMES.indexOf(word)]})` : word,
    );
  await check('dictionaries', passing, onDictionaries(asText));
  if (singleRows === Infinity && pools[0]?.[0].endsWith('VARCHAR')) {
    // The rows that differ only in `a` share an expression, whose other arguments are constants.
    const period = rows.length / pools[0].length;
    const branches = Array.from({ length: period }, (_, id) => `WHEN ${id} THEN ${withConstants(id, 1)}`);
    await check('one dictionary', passing, onDictionaries(`CASE id % ${period} ${branches.join(' ')} END`));
  }
  const spread = (ids) =>
    ids.filter((_, index) => index % Math.max(1, Math.ceil(ids.length / singleRows)) === 0 || index === ids.length - 1);
  await check('constants', spread(passing), `SELECT ${spread(passing).map((id) => `${withConstants(id, 0)} AS v`)}`);
  for (const id of spread(failing)) await checkRow(id);
  return found.slice(0, 5);
}

/** A type, and values of it as text. */
export type Samples = readonly [type: string, texts: readonly string[]];

/** The differences of each expression, over each list of samples. */
export async function differencesOver(expressions: string[], ...sampleLists: Samples[][]) {
  const singleRows = Number(process.env.MORSELDB_SINGLE_ROWS ?? 4);
  const found = [];
  for (const samples of sampleLists) {
    const pools = samples.map(([type, texts]) => pool(type, ...texts));
    for (const expression of expressions) found.push(...(await differences(expression, pools, { singleRows })));
  }
  return found;
}
