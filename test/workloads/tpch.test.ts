import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { checkAnswers } from '../../bench/answers.js';
import { makeDataset, withoutKeys } from '../../bench/dataset.js';
import { loadNativeDuckDb } from '../../bench/engines/duckdb-native.js';
import { answersOf, type Engine } from '../../bench/engines/engine.js';
import { loadMorselDb } from '../../bench/engines/morseldb.js';
import { type Database, open } from '../../src/index.js';

// At 0.01, q18 and q19 find no rows.
const dataset = await makeDataset('tpch', Number(process.env.WORKLOAD_SCALE ?? 0.02));

const SETTINGS = ['auto', 'index', 'hash', 'merge'].flatMap((method) =>
  [true, false].map((filters) => `SET join_method = '${method}'; SET runtime_filters = ${filters}`),
);

const expected = new Map();
let oracle: Engine;

beforeAll(async () => {
  oracle = await loadNativeDuckDb(withoutKeys(dataset));
  for (const query of dataset.queries) expected.set(query.name, await answersOf(oracle, query));
}, 600_000);
afterAll(() => oracle.close());

test('all 22 queries find rows', () => {
  expect(expected.size).toBe(22);
  for (const [name, [rows]] of expected) {
    expect(rows.length, name).toBeGreaterThan(0);
    expect(rows[0], name).not.toContain(null);
  }
});

test('no answer depends on how ties are broken', { timeout: 600_000 }, async () => {
  for (const query of dataset.queries.filter(({ sql }) => sql.includes('ORDER BY'))) {
    const answers = expected.get(query.name);
    for (const direction of ['ASC', 'DESC']) {
      const tieBreakers = answers[0][0].map((_, column) => `, ${column + 1} ${direction}`).join('');
      const sql = query.sql.replace(/( LIMIT \d+)?$/, `${tieBreakers}$1`);
      checkAnswers('DuckDB', query, await answersOf(oracle, { ...query, sql }), answers);
    }
  }
});

describe.each([1, 2])('on %i threads', { timeout: 3_600_000 }, (threads) => {
  let db: Database;
  let engine: Engine;

  beforeAll(async () => {
    db = await open({ threads });
    await db.ready;
    expect(db.threads).toBe(threads);
    engine = await loadMorselDb(db, dataset);
  }, 600_000);
  afterAll(() => db.close());

  async function checkQueries(settings) {
    await db.exec(settings);
    for (const query of dataset.queries) {
      checkAnswers('morseldb', query, await answersOf(engine, query), expected.get(query.name));
    }
  }

  test("gives DuckDB's answers by default", () => checkQueries(''));

  test('reordering its FROM lists changes no plan', async () => {
    const lists = /(?<=FROM )\w+(?: \w+)?(?:,\s+\w+(?: \w+)?)+(?=\s+WHERE)/g;
    const joins = dataset.queries.filter(({ sql }) => sql.match(lists));
    expect(joins).toHaveLength(17);
    for (const { name, sql } of joins) {
      const reversed = sql.replace(lists, (list) => list.split(/,\s+/).reverse().join(', '));
      expect(await db.rows(`EXPLAIN ${reversed}`), name).toEqual(await db.rows(`EXPLAIN ${sql}`));
    }
  });

  test("gives DuckDB's answers to the variations", async () => {
    for (const query of dataset.variations)
      checkAnswers('morseldb', query, await answersOf(engine, query), await answersOf(oracle, query));
  });

  test.each(SETTINGS)("gives DuckDB's answers with small morsels after %s", (settings) =>
    checkQueries(`SET morsel_rows = 1000; ${settings}`),
  );

  test('decimals and dates are compared exactly, and doubles nearly so', async () => {
    const query = { name: 'q', sql: "SELECT -12345678901234567.89, DATE '1995-03-15', 0.3::DOUBLE" };
    const answers = await answersOf(oracle, query);
    const check = async (from, to) =>
      checkAnswers('morseldb', query, await answersOf(engine, { sql: query.sql.replace(from, to) }), answers);
    await check('0.3', '0.1::DOUBLE + 0.2');
    await expect(check('0.3', '0.3000000001')).rejects.toThrow('Wrong answer');
    await expect(check('.89', '.88')).rejects.toThrow('Wrong answer');
    await expect(check('03-15', '03-16')).rejects.toThrow('Wrong answer');
  });
});
