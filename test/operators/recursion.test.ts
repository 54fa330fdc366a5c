import { expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../support/database.js';

const LIMIT = 2 ** 24;
const CHAINS = 'CREATE TABLE edge AS SELECT i::INTEGER AS a, i::INTEGER + 10 AS b FROM range(5000) r(i)';

test('a hash table that no round changes is built once, outside the loop', async () => {
  const db = await openForTest({}, CHAINS);
  const sql = 'WITH RECURSIVE r(n) AS (SELECT 0 UNION ALL SELECT b FROM edge JOIN r ON a = n) SELECT count(*) FROM r';
  const { result, total } = await workOf(db, sql);
  expect([result, total('Recursion', 'rounds')]).toEqual([[[501]], 501]);
  const [[plan]] = await arrays(db, `EXPLAIN ${sql}`);
  const pipelinesWith = (title) => plan.split(/^(?=Pipeline)/m).filter((pipeline) => pipeline.includes(title));
  const isInLoop = (pipeline) => /^Pipeline \d+ of step/.test(pipeline);
  expect(['Scan edge', 'HashInsert', 'HashJoin'].map((title) => pipelinesWith(title).map(isInLoop))).toEqual([
    [false],
    [false],
    [true],
  ]);
});

// The rows of all rounds together are several times the limit.
test.each([
  ['', 'UNION ALL', 'r', 100 * 1001],
  ['USING KEY (k, max(text))', 'UNION', 'r JOIN recurring.r s USING (k)', 100],
])("each round's memory is freed: %s %s", async (key, union, from, rowCount) => {
  const db = await openForTest({ memoryLimit: LIMIT });
  const sql = `WITH RECURSIVE r(k, n, text) ${key} AS (SELECT i, 0, repeat('x', 500) FROM range(100) t(i)
    ${union} SELECT k, r.n + 1, r.text FROM ${from} WHERE r.n < 1000) SELECT count(text), max(n) FROM r`;
  expect(await arrays(db, sql)).toEqual([[rowCount, 1000]]);
  expect(db.memory().used).toBe(0);
});

test('under UNION with a key, the first round that changes no row is the last', async () => {
  const db = await openForTest();
  const sql = `WITH RECURSIVE r(k, v) USING KEY (k) AS (SELECT i, 0 FROM range(1000) t(i)
    UNION SELECT k, CASE WHEN k = 7 AND v < 50 THEN v + 1 ELSE v END FROM r) SELECT count(*), max(v) FROM r`;
  const { result, total } = await workOf(db, sql);
  expect([result, total('Recursion', 'rounds')]).toEqual([[[1000, 50]], 51]);
});

test.each(['', 'USING KEY (n)'])('a signal stops a recursion without an end %s', async (key) => {
  const db = await openForTest();
  const sql = `WITH RECURSIVE r(n) ${key} AS (SELECT 0 UNION ALL SELECT 1 - n FROM r) SELECT count(*) FROM r`;
  await expect(db.rows(sql, [], { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({ name: 'TimeoutError' });
  expect(db.memory().used).toBe(0);
});

test.each([
  ['', 'UNION ALL'],
  ['', 'UNION'],
  ['USING KEY (n)', 'UNION'],
])('the memory limit stops a recursion that grows: %s %s', async (key, union) => {
  const db = await openForTest({ memoryLimit: LIMIT });
  const sql = `WITH RECURSIVE r(n) ${key} AS (SELECT 1::BIGINT ${union} SELECT n * 4 + i FROM r, range(4) t(i)) SELECT max(n) FROM r`;
  await expect(db.rows(sql)).rejects.toMatchObject({ code: 'OUT_OF_MEMORY' });
  expect(db.memory().used).toBe(0);
});
