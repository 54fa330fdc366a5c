import { expect, test } from 'vitest';
import { randomQuery, randomSettings } from '../queries/random/queries.js';
import { Random } from '../queries/random/random.js';
import { randomSchema } from '../queries/random/schema.js';
import { rowsOf, rowTexts } from '../support/answers.js';
import { arrays, openForTest } from '../support/database.js';
import { settled, watched } from './support.js';

// The queries that are tried against DuckDB have every type and kind of subquery, and so many that run partly whole.

const [FIRST_SEED, SEEDS] = (process.env.RANDOM_WATCHES ?? '1:1').split(':').map(Number);
const QUERIES = 20;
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

test.each(Array.from({ length: SEEDS }, (_, index) => FIRST_SEED + index))(
  'any query over the schema of seed %i can be watched',
  async (seed) => {
    const random = new Random(seed);
    const tables = randomSchema(random);
    const setup = tables.flatMap(({ statements }) => statements).join(';');
    const db = await openForTest({}, `${randomSettings(random)}; ${setup}`);
    const commits = await commitsFor(db);
    const queries = Array.from({ length: QUERIES }, () => randomQuery(random, tables));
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
        const expected = await rowsOf(db, sql, parameters).catch(({ code }) =>
          Array.isArray(last) ? undefined : code,
        );
        if (!expected) continue;
        expect.soft(Array.isArray(last) ? rowTexts(sql, last) : last, sql).toEqual(expected);
        compared++;
      }
    }
    expect(compared).toBeGreaterThan(3 * QUERIES);
  },
);
