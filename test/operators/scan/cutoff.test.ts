import { expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../../support/database.js';
import { answerOf } from '../../support/oracle.js';

const ROWS = 60_000;
const SETUP = `CREATE TABLE t AS SELECT i::INTEGER AS i, (i // 5000)::INTEGER AS tied, (i * 7919 % 1009)::DOUBLE AS d,
    CASE WHEN i % 20000 < 19998 THEN i::INTEGER END AS n, 'page ' || i % 9000 AS s, lpad(i::VARCHAR, 6, '0') AS padded
  FROM range(${ROWS}) r(i); CREATE TABLE u AS SELECT (i * 1000)::INTEGER AS k FROM range(70) r(i)`;

test("a scan skips what cannot win a top-N, and does not test all of a large dictionary's entries", async () => {
  const db = await openForTest({}, `${SETUP}; SET morsel_rows = 4096`);
  const { result, total } = await workOf(db, "SELECT i FROM t WHERE s LIKE '%777%' ORDER BY i LIMIT 2");
  expect(result).toEqual([[777], [1777]]);
  expect(total('Scan t', 'rowsRead')).toBeLessThan(ROWS / 4);
  expect(total('ScanPrepare t', 'dictionaryEntriesTested')).toBe(0);
});

test.each([1, 2])('a descending top-N scans from the end, and keeps ties in order, on %i threads', async (threads) => {
  const db = await openForTest({ threads }, `${SETUP}; SET morsel_rows = 2048`);
  const { result, total } = await workOf(db, 'SELECT i FROM t ORDER BY tied DESC LIMIT 3');
  expect(result).toEqual([[55000], [55001], [55002]]);
  if (threads === 1) expect(total('Scan t', 'rowsRead')).toBeLessThan(ROWS / 4);
  const many = await arrays(db, 'SELECT i FROM t ORDER BY tied DESC LIMIT 9000');
  expect(many.flat()).toEqual(Array.from({ length: 9000 }, (_, at) => (at < 5000 ? 55000 : 45000) + at));
});

test('a top-N drops texts that share their leading bytes', async () => {
  const db = await openForTest({}, SETUP);
  const { result, total } = await workOf(db, "SELECT 'https://' || s AS url FROM t ORDER BY url LIMIT 2");
  expect(result).toEqual([['https://page 0'], ['https://page 0']]);
  expect(total('TopN', 'rowsDropped')).toBeGreaterThan(ROWS * 0.9);
});

test.each([1, 2])('a cutoff changes no answer on %i threads', async (threads) => {
  const db = await openForTest({ threads }, `${SETUP}; SET morsel_rows = 4096`);
  for (const sql of [
    'SELECT i FROM t ORDER BY tied, i DESC LIMIT 3',
    'SELECT i FROM t ORDER BY d DESC, i DESC LIMIT 3 OFFSET 70',
    'SELECT i FROM t ORDER BY n NULLS FIRST, i LIMIT 8',
    'SELECT i FROM t ORDER BY n NULLS FIRST, i DESC LIMIT 1',
    'SELECT i FROM t WHERE i % 20000 > 19996 ORDER BY n, i LIMIT 5',
    'SELECT i FROM t ORDER BY padded LIMIT 3',
    "SELECT i FROM t ORDER BY 'https://' || n % 70 DESC NULLS FIRST, i DESC LIMIT 9",
    'SELECT i FROM t ORDER BY s DESC, i DESC LIMIT 3',
    'SELECT i, k FROM t JOIN u ON i = k ORDER BY i LIMIT 3',
    'SELECT i, k FROM u LEFT JOIN t ON i = k ORDER BY i NULLS FIRST, k LIMIT 12',
  ])
    expect(await arrays(db, sql), sql).toEqual(await answerOf(SETUP, sql));
});
