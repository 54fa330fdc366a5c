import { expect, test } from 'vitest';
import { openForTest, workOf } from '../../support/database.js';

test('long texts go a few rows to a chunk, out of a scan and out of a sort, and other columns do not', async () => {
  const setup = `CREATE TABLE t AS SELECT range AS id, (199 - range) || repeat('a', ${2 ** 16}) AS s FROM range(200)`;
  const db = await openForTest({}, setup);
  const sorted = await workOf(db, 'SELECT id, length(s) FROM (FROM t ORDER BY s DESC)');
  const numbers = Array.from({ length: 200 }, (_, number) => `${number}a`).sort();
  expect(sorted.result).toEqual(
    numbers.reverse().map((text) => [199 - Number.parseInt(text, 10), text.length + 65_535]),
  );
  expect(sorted.total('Scan t', 'chunks')).toBe(25);
  expect(sorted.total('Merge', 'chunks')).toBeGreaterThanOrEqual(25);
  // Each run ends just past 4 MiB, at 64 rows.
  expect(sorted.total('Merge', 'runs')).toBe(4);
  expect((await workOf(db, 'SELECT id FROM t')).total('Scan t', 'chunks')).toBe(1);
});
