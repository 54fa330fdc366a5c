import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

const ROWS = 20_000;
const SETUP = `CREATE TABLE t AS SELECT i, {a: i, b: i % 7, inner: {c: 'text ' || i % 5, d: i * 2}} AS s FROM range(${ROWS}) r(i)`;

/** The values that the query's operators read from storage. */
async function valuesFetched(db, sql) {
  const [[plan]] = await arrays(db, `EXPLAIN (ANALYZE, FORMAT JSON) ${sql}`);
  return [...plan.matchAll(/"valuesFetched": ?(\d+)/g)].reduce((total, [, count]) => total + Number(count), 0);
}

test('one field of a stored struct is read as one column is, wherever the struct has passed', async () => {
  const db = await openForTest({ threads: 1 }, SETUP);
  for (const sql of [
    'SELECT sum(s.inner.d % 3) FROM t',
    'SELECT sum(part.d % 3) FROM (SELECT s.inner AS part FROM t)',
    'WITH w AS (FROM t) SELECT sum(d % 3) FROM (SELECT unnest(s, recursive := true) FROM w)',
  ]) {
    expect(await valuesFetched(db, sql), sql).toBe(ROWS);
  }
  await db.exec('SET struct_fields = false');
  expect(await valuesFetched(db, 'SELECT sum(s.inner.d % 3) FROM t')).toBe(ROWS * 6);
});

test('a filter on a field is tested in the scan, and whole structs are made only for the rows that pass', async () => {
  const db = await openForTest({ threads: 1 }, SETUP);
  const sql = 'SELECT [s] FROM t WHERE s.a = 12345';
  expect(await arrays(db, sql)).toEqual([[[{ a: 12345, b: 4, inner: { c: 'text 0', d: 24690 } }]]]);
  expect(await valuesFetched(db, sql)).toBe(6);
});
