import { open } from '../../src/index.js';
import { openOracle } from '../support/duckdb.js';

/** A type, and values of it as text. NULL is added to them. */
export type Samples = readonly [type: string, texts: readonly string[]];

const oracle = await openOracle();
await oracle.run("PRAGMA disable_optimizer; SET threads = 1; SET TimeZone = 'UTC'");
const db = await open({ threads: 1, memoryLimit: 2 ** 30 });

const NAMES = ['a', 'b', 'c'];
const FAILS = 'an error';
/** Enough for text to be stored as a dictionary. */
const COPIES = 4;
/** Planning is slow beside evaluation, so a spread of rows stands for the rest as constants and as failures. */
const MAX_SINGLE_ROWS = Number(process.env.MORSELDB_SINGLE_ROWS ?? 4);

const tables = new Map();

async function tableOf(samples: Samples[]) {
  const key = JSON.stringify(samples);
  if (tables.has(key)) return tables.get(key);
  const literals = samples.map(([type, texts]) =>
    [...texts.map((text) => `'${text.replaceAll("'", "''")}'`), 'NULL'].map((text) => `CAST(${text} AS ${type})`),
  );
  const rows = literals.reduce(
    (heads, column) => heads.flatMap((head) => column.map((value) => [...head, value])),
    [[]],
  );
  const name = `t${tables.size}`;
  const sources = literals.map(
    (column, at) => `(VALUES ${column.map((value, id) => `(${id}, ${value})`)}) s${at}(id, ${NAMES[at]})`,
  );
  const id = literals.reduce((sum, column, at) => `(${sum}) * ${column.length} + s${at}.id`, '0');
  const create = `CREATE TABLE ${name} AS SELECT ${id} AS id, ${NAMES.slice(0, samples.length)} FROM ${sources} ORDER BY 1`;
  await oracle.run(create);
  await db.exec(
    `${create}; CREATE TABLE ${name}_copies AS SELECT * FROM ${name}, range(${COPIES}) r(copy) ORDER BY id`,
  );
  tables.set(key, { name, rows });
  return { name, rows };
}

function spread(ids: number[]) {
  return ids.filter((_, index) => index % Math.ceil(ids.length / MAX_SINGLE_ROWS) === 0 || index === ids.length - 1);
}

async function answersOf(sql: string, count: number) {
  try {
    return (await db.rows(sql, [], { rowMode: 'array' })).flat();
  } catch (error) {
    return Array(count).fill(error.code === 'CONVERSION' ? FAILS : `${error.code}: ${error.message}`);
  }
}

/**
 * How an expression over the columns a, b and c differs from DuckDB's, for every combination of the samples: in type,
 * in value, or in whether it fails. It is tried on constants, on plain columns and on dictionary columns.
 */
export async function differences(expression: string, ...samples: Samples[]) {
  const { name, rows } = await tableOf(samples);
  const asText = `CAST((${expression}) AS VARCHAR)`;
  const answers = (
    await oracle.runAndReadAll(`SELECT typeof(TRY(${expression})), TRY([${asText}]) FROM ${name} ORDER BY id`)
  ).getRows();
  const expected = answers.map(([, list]) => (list === null ? FAILS : (list.items[0]?.replace('-nan', 'nan') ?? null)));
  const [{ column_type: type }] = await db.rows(`DESCRIBE SELECT ${expression} FROM ${name}`);
  if (type !== answers[0][0]) return [`${expression} over ${rows[0]} is ${type}, not ${answers[0][0]}`];

  const found = [];
  const check = async (form, ids, sql) => {
    if (ids.length === 0) return;
    const actual = await answersOf(sql, ids.length);
    const wrong = ids.filter((id, index) => actual[index] !== expected[id]);
    found.push(
      ...wrong.map((id) => `${expression} on ${form} ${rows[id]}: ${actual[ids.indexOf(id)]}, not ${expected[id]}`),
    );
  };
  const failing = [...rows.keys()].filter((id) => expected[id] === FAILS);
  const passing = [...rows.keys()].filter((id) => expected[id] !== FAILS);
  const filter = `id NOT IN (${[-1, ...failing]})`;
  await check('columns', passing, `SELECT ${asText} FROM ${name} WHERE ${filter} ORDER BY id`);
  if (found.length > 0) {
    // One row that fails hides the others.
    found.length = 0;
    for (const id of passing) await check('a row', [id], `SELECT ${asText} FROM ${name} WHERE id = ${id}`);
    return found.length > 0 ? found.slice(0, 5) : [`${expression} is right only a row at a time`];
  }
  await check('dictionaries', passing, `SELECT ${asText} FROM ${name}_copies WHERE ${filter} AND copy = 1 ORDER BY id`);
  const withConstants = (id) => asText.replace(/'[^']*'|\b[abc]\b/g, (word) => rows[id][NAMES.indexOf(word)] ?? word);
  await check('constants', spread(passing), `SELECT ${spread(passing).map(withConstants)}`);
  for (const id of spread(failing)) await check('a row', [id], `SELECT ${asText} FROM ${name} WHERE id = ${id}`);
  return found.slice(0, 5);
}

/** The differences of each expression, over each list of samples. */
export async function differencesOver(expressions: string[], ...sampleLists: Samples[][]) {
  const found = [];
  for (const samples of sampleLists) {
    for (const expression of expressions) found.push(...(await differences(expression, ...samples)));
  }
  return found;
}
