import { expect, test } from 'vitest';
import { columnsOf, rowsOf } from '../support/answers.js';
import { openForTest } from '../support/database.js';
import { oracleAnswer, oracleForTest } from '../support/oracle.js';
import { randomSettings } from './random/queries.js';
import { Random } from './random/random.js';
import { randomWindowQuery, randomWindowTable } from './random/windows.js';

// For a longer run: RANDOM_WINDOWS=seed:count npx vitest run test/queries/random-windows.test.ts
const [FIRST_SEED, QUERY_COUNT] = (process.env.RANDOM_WINDOWS ?? '1:200').split(':').map(Number);
const QUERIES_PER_TABLE = 25;
const seeds = Array.from({ length: Math.ceil(QUERY_COUNT / QUERIES_PER_TABLE) }, (_, index) => FIRST_SEED + index);

test.each(seeds)('random windows over the table of seed %i', async (seed) => {
  const random = new Random(seed);
  const table = randomWindowTable(random);
  const oracle = await oracleForTest();
  await oracle.run(`${table.setup}`);
  const db = await openForTest({ threads: 1 + (seed % 2) }, table.setup);

  for (let number = 0; number < QUERIES_PER_TABLE; number++) {
    const sql = randomWindowQuery(random, table);
    const settings = randomSettings(random);
    const label = `${sql}\n${db.threads} threads; ${settings}`;
    const expected = await oracleAnswer(oracle, sql);
    await db.exec(settings);
    expect.soft(await rowsOf(db, sql).catch((error) => error.message), label).toEqual(expected.rows);
    if (number % 5 === 0) expect.soft(await columnsOf(db, sql), label).toEqual(expected.columns);
  }
});
