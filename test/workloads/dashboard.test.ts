import { expect, test } from 'vitest';
import { checkAnswers } from '../../bench/answers.js';
import { makeDataset } from '../../bench/dataset.js';
import { loadNativeDuckDb } from '../../bench/engines/duckdb-native.js';
import { answersOf } from '../../bench/engines/engine.js';
import { loadMorselDb } from '../../bench/engines/morseldb.js';
import { openForTest } from '../support/database.js';

const dataset = await makeDataset('dashboard', Number(process.env.WORKLOAD_SCALE ?? 0.03));

test("the dashboard workload and its variations give DuckDB's answers, on 1 and 2 threads", async () => {
  const oracle = await loadNativeDuckDb(dataset);
  const engines = await Promise.all(
    [1, 2].map(async (threads) => loadMorselDb(await openForTest({ threads }), dataset)),
  );
  expect(dataset.queries).toHaveLength(13);
  for (const query of [...dataset.queries, ...dataset.variations]) {
    const expected = await answersOf(oracle, query);
    expect(expected[0].length, query.name).toBeGreaterThan(0);
    for (const engine of engines) checkAnswers(engine.name, query, await answersOf(engine, query), expected);
  }
  await oracle.close();
});
