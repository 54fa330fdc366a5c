import { expect, test } from 'vitest';
import { checkAnswers } from '../../bench/answers.js';
import { makeDataset } from '../../bench/dataset.js';
import { loadNativeDuckDb } from '../../bench/engines/duckdb-native.js';
import { answersOf } from '../../bench/engines/engine.js';
import { loadMorselDb } from '../../bench/engines/morseldb.js';
import { openForTest } from '../support/database.js';

/** Each workload, its number of queries, and a small scale at which they all find rows. */
const WORKLOADS = [
  ['dashboard', 13, 0.03],
  ['retail', 17, 0.02],
  ['weblog', 17, 0.03],
  ['cliffs', 13, 0.05],
  ['analyst', 7, 0.01],
  ['events', 14, 0.01],
];

test.each(WORKLOADS)("%s and its variations give DuckDB's answers, on 1 and 2 threads", async (name, count, scale) => {
  const dataset = await makeDataset(name, Number(process.env.WORKLOAD_SCALE ?? scale));
  const oracle = await loadNativeDuckDb(dataset);
  const engines = await Promise.all(
    [1, 2].map(async (threads) => loadMorselDb(await openForTest({ threads }), dataset)),
  );
  expect(dataset.queries).toHaveLength(count);
  for (const query of [...dataset.queries, ...dataset.variations]) {
    const expected = await answersOf(oracle, query);
    expect(expected[0].length > 0, query.name).toBe(!query.sql.endsWith('LIMIT 0'));
    for (const engine of engines) checkAnswers(engine.name, query, await answersOf(engine, query), expected);
  }
  await oracle.close();
});
