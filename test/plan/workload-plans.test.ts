// The plans of the workloads' queries, kept as text so that a change to the planner shows as a diff.
// `npx vitest run test/plan/workload-plans.test.ts --update` records them again.

import { expect, test } from 'vitest';
import { makeDataset } from '../../bench/dataset.js';
import { loadMorselDb } from '../../bench/engines/morseldb.js';
import { arrays, compacted, openForTest } from '../support/database.js';

const SCALES = {
  'index-join': 0.06,
  tpch: 0.02,
  dashboard: 0.03,
  live: 0.05,
  retail: 0.02,
  weblog: 0.02,
  cliffs: 0.05,
  analyst: 0.01,
  events: 0.01,
};

test.each(Object.entries(SCALES))('the plans of %s are as recorded', async (name, scale) => {
  const dataset = await makeDataset(name, scale);
  const db = await openForTest();
  await loadMorselDb(db, dataset);
  await compacted(db);
  const plans = [];
  for (const { name, sql, parameters } of [...dataset.queries, ...dataset.variations]) {
    const [[plan]] = await arrays(db, `EXPLAIN ${sql}`, parameters?.[0]);
    plans.push(`-- ${name}\n${plan}\n`);
  }
  await expect(plans.join('\n')).toMatchFileSnapshot(`recorded/${name}.txt`);
});
