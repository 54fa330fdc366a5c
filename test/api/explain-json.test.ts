import { expect, test } from 'vitest';
import { openForTest } from '../support/database.js';

const SETUP = `CREATE TABLE t AS FROM (VALUES (1), (2), (3), (4), (5), (6)) v(n); SET morsel_rows = 2`;
const QUERY = 'SELECT sum(n) FROM t WHERE n % 2 = 0';

async function planOf(db, options, sql = QUERY) {
  return (await db.rows(`EXPLAIN (${options}) ${sql}`))[0].plan;
}

test('FORMAT JSON holds the operators of the text, in its order', async () => {
  const db = await openForTest({}, SETUP);
  const { pipelines } = JSON.parse(await planOf(db, 'FORMAT json'));
  const lines = (await planOf(db, 'FORMAT TEXT')).split('\n').filter((line) => line.startsWith(' '));
  expect(pipelines.flatMap(({ operators }) => operators)).toEqual(lines.map((line) => ({ title: line.trim() })));
  expect(pipelines[1].after).toEqual([0]);
  expect(JSON.parse(await planOf(db, 'FORMAT JSON', 'DROP TABLE t'))).toEqual({ pipelines: [] });
});

test('with ANALYZE it has the work of each driver', async () => {
  const db = await openForTest({}, SETUP);
  const { pipelines } = JSON.parse(await planOf(db, 'ANALYZE, FORMAT JSON'));
  expect(pipelines[1].operators[0].drivers).toMatchObject([{ counters: { morsels: 3, rowsRead: 6 } }]);
  expect(pipelines.at(-1).operators.at(-1)).toMatchObject({ title: 'Result', drivers: [{ rows: 1 }] });
});
