import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

async function valuesFetchedBy(outputs) {
  const db = await openForTest({ threads: 1 });
  await db.exec("CREATE TABLE t AS SELECT i, i % 3 AS k, 'a long common prefix ' || i AS s FROM range(5000) r(i)");
  const [[plan]] = await arrays(db, `EXPLAIN ANALYZE SELECT ${outputs} FROM t`);
  return Number(/values fetched=(\d+)/.exec(plan)?.[1] ?? 0);
}

test('a sum adds the stored values without fetching them', async () => {
  expect(await valuesFetchedBy('sum(i), avg(k), count(s)')).toBe(0);
  expect(await valuesFetchedBy('sum(i % 7)')).toBe(5000);
});

test('the length of a text is known without fetching it', async () => {
  expect(await valuesFetchedBy('sum(length(s)), max(strlen(s))')).toBe(0);
});
