import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { columnsOf, rowsOf } from '../support/answers.js';
import { openForTest } from '../support/database.js';
import { oracleAnswer, oracleForTest } from '../support/oracle.js';
import { randomQuery, randomSettings } from './random/queries.js';
import { Random } from './random/random.js';
import { randomSchema } from './random/schema.js';

// For a longer run: RANDOM_QUERIES=seed:count npx vitest run test/queries/random.test.ts
// Each schema has a seed of its own, so a failure repeats with that seed and a count of 100.
const [FIRST_SEED, QUERY_COUNT] = (process.env.RANDOM_QUERIES ?? '1:2000').split(':').map(Number);
const QUERIES_PER_SCHEMA = 100;
const seeds = Array.from({ length: Math.ceil(QUERY_COUNT / QUERIES_PER_SCHEMA) }, (_, index) => FIRST_SEED + index);

const OVERFLOW = /overflow|out of range|could not (cast|convert)|does not fit/i;
/** DuckDB sums integers in 128 bits. */
const SUM_BEYOND_BIGINT = /^Overflow in sum: the total does not fit a BIGINT/;
/** DuckDB cannot run a few valid queries: some with an inequality of intervals in a semi join, or a range of lists. */
const ORACLE_GAP = /Unimplemented type for|Invalid type for BETWEEN/;
const FILTER_START = /\b(?:WHERE|HAVING|(?<!DISTINCT )ON) /g;

/**
 * Whether DuckDB overflows too once filters let more rows through, since each engine may filter in an order of its own.
 * One clause at a time is still computed, with OR for AND so that no conjunct keeps a row from another.
 */
async function overflowsInRejectedRow(oracle, sql, parameters) {
  const loosened = sql.replaceAll(' AND (', ' OR (');
  const computedClauses = [-1, ...Array.from(loosened.matchAll(FILTER_START), ({ index }) => index)];
  let overflows = false;
  await oracle.run('PRAGMA disable_optimizer');
  const opened = computedClauses.map((computed) =>
    loosened.replace(FILTER_START, (start, at) => (at === computed ? start : `${start}true OR `)),
  );
  // As it is written, the query may overflow in DuckDB too, whose optimiser turns `x + 1 = 10` into `x = 9`.
  for (const variant of [sql, ...opened]) {
    overflows ||= await oracleAnswer(oracle, variant, parameters).then(
      () => false,
      ({ message }) => OVERFLOW.test(message),
    );
  }
  await oracle.run('PRAGMA enable_optimizer');
  return overflows;
}

/** DuckDB's optimiser has faults of its own, such as dropping a LIMIT. Where it changes an answer, the plain one counts. */
async function plainRows(oracle, sql, parameters) {
  await oracle.run('PRAGMA disable_optimizer');
  const { rows } = await oracleAnswer(oracle, sql, parameters).finally(() => oracle.run('PRAGMA enable_optimizer'));
  return rows;
}

test.each(seeds)('random queries over the schema of seed %i', async (seed) => {
  const random = new Random(seed);
  const tables = randomSchema(random);
  const setup = tables.flatMap(({ statements }) => statements).join(';\n');
  const oracle = await oracleForTest();
  await oracle.run(`${setup}`);
  const databases = await Promise.all(
    [1, 2].map((threads) => openForTest({ threads }, `${randomSettings(random)}; ${setup}`)),
  );

  let withRows = 0;
  let compared = 0;
  for (let number = 0; number < QUERIES_PER_SCHEMA; number++) {
    const { sql, parameters } = randomQuery(random, tables);
    const allSettings = databases.map(() => randomSettings(random));
    const query = `${sql}\n${JSON.stringify(parameters)}`;
    const expected = await oracleAnswer(oracle, sql, parameters).catch(({ message }) => {
      if (!OVERFLOW.test(message) && !ORACLE_GAP.test(message))
        expect.soft(message, `DuckDB: ${query}`).toBeUndefined();
    });
    const isExcused = async (message) =>
      OVERFLOW.test(message) &&
      (!expected || SUM_BEYOND_BIGINT.test(message) || (await overflowsInRejectedRow(oracle, sql, parameters)));
    for (const [index, db] of databases.entries()) {
      const label = `${query}\n${db.threads} threads; ${allSettings[index]}`;
      await db.exec(allSettings[index]);
      const rows = await rowsOf(db, sql, parameters).catch(async ({ message }) => {
        if (!(await isExcused(message))) expect.soft(message, label).toBeUndefined();
      });
      if (!rows || !expected) continue;
      if (!isDeepStrictEqual(rows, expected.rows))
        expect.soft(rows, label).toEqual(await plainRows(oracle, sql, parameters));
      if (index > 0) continue;
      expect.soft(await columnsOf(db, sql, parameters), label).toEqual(expected.columns);
      compared++;
      if (rows.length > 0) withRows++;
    }
  }
  // The generator itself must not drift into queries that prove nothing.
  expect(compared).toBeGreaterThan(0.75 * QUERIES_PER_SCHEMA);
  expect(withRows).toBeGreaterThan(0.1 * QUERIES_PER_SCHEMA);
});
