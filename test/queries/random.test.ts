import { isDeepStrictEqual } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { columnsOf, rowsOf } from '../support/answers.js';
import { openForTest } from '../support/database.js';
import { oracleForTest } from '../support/oracle.js';
import { FAMILIES } from './random/families.js';
import { answerDespiteFaults, isExcused, isOracleExcused, plainAnswer } from './random/oracle-faults.js';
import { Random } from './random/random.js';
import { Reach } from './random/reach.js';
import { RandomSettings } from './random/settings.js';

// For a longer run: RANDOM_QUERIES=seed:count npx vitest run test/queries/random.test.ts
// Each test has a seed of its own. To repeat a failure, give that seed, and the test's name with -t.
const [FIRST_SEED, QUERY_COUNT] = (process.env.RANDOM_QUERIES ?? '1:2000').split(':').map(Number);

const reach = new Reach();
beforeAll(() => reach.watch());

/** Gives the number of rows, if both engines have an answer. */
async function compare(oracle, db, { sql, parameters = [] }, settings, checksColumns) {
  const label = `${sql}\n${JSON.stringify(parameters)}\n${db.threads} threads; ${settings}`;
  const answering = answerDespiteFaults(oracle, sql, parameters).catch((error) => {
    if (!isOracleExcused(error)) expect.soft(error.message, `DuckDB: ${label}`).toBeUndefined();
  });
  reach.beginQuery();
  const [expected, rows] = await Promise.all([answering, rowsOf(db, sql, parameters).catch((error) => error)]);
  if (rows instanceof Error) {
    if (!(await isExcused(rows, expected !== undefined, oracle, sql, parameters)))
      expect.soft(rows.message, label).toBeUndefined();
    return undefined;
  }
  if (!expected) return undefined;
  if (rows.length > 0) reach.countQuery();
  if (!isDeepStrictEqual(rows, expected.rows))
    expect.soft(rows, label).toEqual((await plainAnswer(oracle, sql, parameters)).rows);
  if (checksColumns) expect.soft(await columnsOf(db, sql, parameters), label).toEqual(expected.columns);
  return rows.length;
}

describe.each(FAMILIES.map((family) => [family.start.name, family]))('random %s', (_, family) => {
  const seedCount = Math.ceil((QUERY_COUNT * family.share) / family.perSeed);
  const rowCounts = [];

  test.each(Array.from({ length: seedCount }, (_, index) => FIRST_SEED + index))('of seed %i', async (seed) => {
    const random = new Random(seed);
    const { writing = '', setup, next } = family.start(random);
    const oracle = await oracleForTest(`${writing}; ${setup}`);
    const settings = [1, 2].map(() => new RandomSettings(random, family.settings));
    const databases = await Promise.all(
      settings.map((own, index) => openForTest({ threads: index + 1 }, `${own.draw()}; ${setup}`)),
    );
    for (let number = 0; number < family.perSeed; number++) {
      const turn = number % 2;
      await databases[turn].exec(settings[turn].draw());
      rowCounts.push(await compare(oracle, databases[turn], next(), settings[turn], turn === 0));
    }
  });

  test('do not drift into queries that prove nothing', () => {
    const shareOf = (holds) => rowCounts.filter(holds).length / rowCounts.length;
    expect(shareOf((count) => count !== undefined)).toBeGreaterThan(0.85);
    expect(shareOf((count) => count > 0)).toBeGreaterThan(family.withRows);
  });
});

test('each pass changes the plan, and each operator runs, of a random query that gives rows', () => {
  expect([...reach.counts].flatMap(([name, count]) => (count > 0 ? [] : name))).toEqual([]);
});
