import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { checkAnswers } from '../../bench/answers.js';
import { makeDataset } from '../../bench/dataset.js';
import { loadNativeDuckDb } from '../../bench/engines/duckdb-native.js';
import { answersOf, type Engine } from '../../bench/engines/engine.js';
import { loadMorselDb } from '../../bench/engines/morseldb.js';
import { type Database, open } from '../../src/index.js';
import { DEFAULT_SETTINGS } from '../../src/pipeline/settings.js';
import { OPTIONAL_PASSES } from '../../src/plan/passes/passes.js';
import { arrays, workOf } from '../support/database.js';
import { alternate } from '../support/sweep.js';

// With WORKLOAD_SCALE=1, say, the tables have that scale and every setting gets every row of parameters.
const chosenScale = process.env.WORKLOAD_SCALE;
const dataset = await makeDataset('index-join', Number(chosenScale ?? 0.06));

const { disabled_passes: _, ...OWN_DEFAULTS } = DEFAULT_SETTINGS;
const DEFAULTS = { ...OWN_DEFAULTS, ...Object.fromEntries(OPTIONAL_PASSES.map((name) => [name, true])) };

const SIZES = { chunk_rows: [1, 2, 3], join_batch_rows: [1, 2, 3] };
const SMALL_MORSEL_ROWS = 64;
const OTHER_VALUES = {
  morsel_rows: [1, 7, SMALL_MORSEL_ROWS, 1000],
  join_method: ['index', 'hash', 'merge'],
  morsel_queue: ['shared', 'individual'],
  shared_scan: ['on', 'off'],
  runtime_filters: [false],
  pushdown: [false],
  integer_division: [true],
  transaction_timeout: [1],
  write_buffer_rows: [1],
};
/** These say how a statement or a URL is read, or change nothing, and have tests of their own. */
const OF_THE_DIALECT =
  /^(lambda_syntax|search_path|timezone|calendar|default_.*order|preserve_insertion_order|enable_.*|http_.*)$/;

const withDefault = (name) => [...SIZES[name], DEFAULTS[name]];
const SETTINGS = [
  ...withDefault('chunk_rows').flatMap((chunk_rows) =>
    withDefault('join_batch_rows').map((join_batch_rows) => ({ chunk_rows, join_batch_rows })),
  ),
  // Morsels are small here, since the ways of sharing them cannot differ when there is only one.
  ...Object.entries(OTHER_VALUES).flatMap(([name, values]) =>
    values.map((value) => ({ morsel_rows: SMALL_MORSEL_ROWS, [name]: value })),
  ),
  ...OTHER_VALUES.morsel_queue.flatMap((morsel_queue) =>
    OTHER_VALUES.shared_scan.map((shared_scan) => ({
      morsel_queue,
      shared_scan,
      morsel_rows: SMALL_MORSEL_ROWS,
      chunk_rows: 3,
      join_batch_rows: 2,
    })),
  ),
];

const expected = new Map();

beforeAll(async () => {
  const oracle = await loadNativeDuckDb(dataset);
  for (const query of dataset.queries) expected.set(query.name, await answersOf(oracle, query));
  await oracle.close();
});

// The passes are each turned off in test/plan/passes.test.ts.
test('every setting is varied', () => {
  expect(SETTINGS.flatMap(Object.keys)).toEqual(
    expect.arrayContaining(Object.keys(OWN_DEFAULTS).filter((name) => !OF_THE_DIALECT.test(name))),
  );
});

test('the queries have real matches', () => {
  expect(expected.size).toBe(8);
  for (const [name, [firstAnswer]] of expected) {
    expect(firstAnswer.length, name).toBeGreaterThan(0);
    expect(Number(firstAnswer[0][0]), name).toBeGreaterThan(0);
  }
  for (const [[count, matched]] of expected.get('left_1k')) expect(matched > 0 && matched < count).toBe(true);
  for (const name of ['semi_1k', 'anti_1k']) {
    for (const [[count]] of expected.get(name)) expect(count > 0 && count < 1000, name).toBe(true);
  }
});

test('the comparison notices a wrong, missing, extra or misplaced row', () => {
  const check = (rows, sql = 'SELECT') => checkAnswers('test', { name: 'q', sql }, [rows], [[[1n], [null]]]);
  expect(() => check([[null], [1]])).not.toThrow();
  for (const rows of [[[2], [null]], [['1'], [null]], [[1], [0]], [[1], [NaN]], [[1]], [[1], [1], [null]]]) {
    expect(() => check(rows)).toThrow('Wrong answer');
  }
  expect(() => check([[null], [1]], 'SELECT a FROM t ORDER BY a')).toThrow('Wrong answer');
});

describe.each([1, 2])('on %i threads', { timeout: 3_600_000 }, (threads) => {
  let db: Database;
  let engine: Engine;

  beforeAll(async () => {
    db = await open({ threads });
    await db.ready;
    expect(db.threads).toBe(threads);
    engine = await loadMorselDb(db, dataset);
  });
  afterAll(() => db.close());

  function applySettings(settings) {
    const entries = Object.entries({ ...DEFAULTS, ...settings });
    return db.exec(entries.map(([name, value]) => `SET ${name} = '${value}'`).join(';'));
  }

  async function checkQueries(share) {
    for (const query of dataset.queries) {
      const count = Math.ceil(query.parameters.length * share);
      const answers = await answersOf(engine, { ...query, parameters: query.parameters.slice(0, count) });
      checkAnswers('morseldb', query, answers, expected.get(query.name).slice(0, count));
    }
  }

  test("every execution gives DuckDB's answer", async () => {
    await applySettings({});
    await checkQueries(1);
  });

  test.each(alternate(SETTINGS, threads))("gives DuckDB's answers with %j", async (settings) => {
    await applySettings(settings);
    await checkQueries(chosenScale ? 1 : 0.1);
  });

  test('small morsels cut the outer scan into many, on every thread', async () => {
    await applySettings({ morsel_rows: SMALL_MORSEL_ROWS });
    const { sql, parameters } = dataset.queries.find(({ name }) => name === 'probe_10k');
    const { drivers, total } = await workOf(db, () => arrays(db, sql, parameters[0]));
    expect(total('Scan alerts', 'morsels')).toBeGreaterThanOrEqual(10_000 / SMALL_MORSEL_ROWS);
    expect(drivers('Scan alerts')).toHaveLength(threads);
  });
});
