import { expect, test } from 'vitest';
import { FAMILIES } from '../../queries/random/families.js';
import { Random } from '../../queries/random/random.js';
import { RandomSettings } from '../../queries/random/settings.js';
import { rowsOf, rowTexts } from '../../support/answers.js';
import { arrays, openForTest } from '../../support/database.js';
import { isSweeping } from '../../support/sweep.js';
import { settled, watched } from './support.js';

// The queries that are tried against DuckDB have every type and kind of subquery, and so many that run partly whole.

const [FIRST_SEED, SEEDS] = (process.env.RANDOM_WATCHES ?? '1:1').split(':').map(Number);
const QUERIES = isSweeping ? 40 : 5;
const EXACT = { bigints: 'string', decimals: 'string', timestamps: 'string' };

/** Commits that take thirds of each table's rows out, and put them back. */
async function commitsFor(db) {
  const tables = await arrays(
    db,
    'SELECT table_name, column_name FROM duckdb_columns() WHERE column_index = 1 AND NOT internal AND table_name IN (SELECT table_name FROM duckdb_tables())',
  );
  await db.exec(tables.map(([table]) => `CREATE TABLE "all ${table}" AS FROM "${table}"`).join(';'));
  const third = (column, number) => `WHERE hash("${column}"::VARCHAR) % 3 = ${number}`;
  const remove = (number) => tables.map(([table, column]) => `DELETE FROM "${table}" ${third(column, number)}`);
  const restore = (number) =>
    tables.map(([table, column]) => `INSERT INTO "${table}" FROM "all ${table}" ${third(column, number)}`);
  return [remove(0), [...restore(0), ...remove(1)], restore(1)].map((writes) => `BEGIN; ${writes.join(';')}; COMMIT`);
}

/** The family `shapes` reads files that the oracle has to write. */
const CASES = FAMILIES.filter(({ start }) => start.name !== 'shapes').flatMap((family) =>
  Array.from({ length: SEEDS }, (_, index) => [family.start.name, FIRST_SEED + index, family]),
);

test.each(CASES)('random %s of seed %i can be watched', async (_, seed, family) => {
  const random = new Random(seed);
  const { setup, next } = family.start(random);
  const db = await openForTest({}, `${new RandomSettings(random, family.settings).draw()}; ${setup}`);
  const commits = await commitsFor(db);
  const queries = Array.from({ length: QUERIES }, next);
  const watches = await Promise.all(
    queries.map(({ sql, parameters }) => watched(db, sql, { ...EXACT, params: parameters })),
  );
  let compared = 0;
  for (const commit of ['', ...commits]) {
    await db.exec(commit);
    await settled(db);
    for (const [position, { sql, parameters }] of queries.entries()) {
      const last = watches[position].seen.at(-1);
      // A query may overflow in a row that the state has no need to compute.
      const expected = await rowsOf(db, sql, parameters).catch(({ code }) => (Array.isArray(last) ? undefined : code));
      if (!expected) continue;
      expect.soft(Array.isArray(last) ? rowTexts(sql, last) : last, sql).toEqual(expected);
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(2 * QUERIES);
});
