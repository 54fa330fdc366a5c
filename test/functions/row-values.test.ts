import { expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../support/database.js';
import { oracle } from '../support/differences.js';
import { askOracle } from '../support/oracle.js';

const SETUP =
  'CREATE TABLE p AS SELECT nullif(i % 4, 0) AS a, nullif(i // 4, 0)::INTEGER AS b, i::INTEGER AS i FROM range(16) r(i)';
await oracle.run(SETUP);

async function expectAnswers(db, condition, expectedCondition = condition) {
  const expected = await askOracle(oracle, `SELECT i, ${expectedCondition} FROM p ORDER BY i`);
  expect(await arrays(db, `SELECT i, ${condition} FROM p ORDER BY i`), condition).toEqual(expected);
  const passing = expected.filter(([, holds]) => holds);
  expect(await arrays(db, `SELECT i, true FROM p WHERE ${condition} ORDER BY i`), condition).toEqual(passing);
}

test.each(['IN', 'NOT IN', '<> ANY', '< ANY', '>= ALL'])('a row %s a subquery', async (operator) => {
  const db = await openForTest({}, SETUP);
  for (const list of ['i IN (5, 10)', 'i IN (5, 8)', 'i IN (3, 15)', 'i = 0', 'false'])
    await expectAnswers(db, `(a, b) ${operator} (SELECT a, b FROM p WHERE ${list})`);
});

test('a row in a correlated subquery, which DuckDB answers only when it is spelled out', async () => {
  const db = await openForTest({}, SETUP);
  const rows = 'FROM p q WHERE (q.i = p.i + 1 OR q.i = 6)';
  const exists = (test) => `EXISTS (${rows} AND (q.a = p.a AND q.b = p.b) IS ${test})`;
  const spelled = `CASE WHEN ${exists('TRUE')} THEN true WHEN NOT ${exists('NULL')} THEN false END`;
  await expectAnswers(db, `(a, b) IN (SELECT a, b ${rows})`, spelled);
  await expectAnswers(db, `(a, b) NOT IN (SELECT a, b ${rows})`, `NOT ${spelled}`);
});

test('a row in a subquery, inside a correlated one and among groups', async () => {
  const db = await openForTest({}, SETUP);
  await expectAnswers(
    db,
    'EXISTS (FROM p q WHERE q.i = p.i AND (q.a, p.b) NOT IN (SELECT a, b FROM p WHERE i IN (5, 8)))',
  );
  const grouped = 'SELECT (a, max(b)) IN (SELECT a, b FROM p WHERE i > 13) FROM p GROUP BY a ORDER BY a';
  expect(await arrays(db, grouped)).toEqual(await askOracle(oracle, grouped));
});

test('NOT IN compares in pairs only the rows that have a NULL', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT i AS a, nullif(i, 7) AS b FROM range(20000) r(i)');
  const { result, total } = await workOf(
    db,
    'SELECT count(*) FROM t WHERE (a, b) NOT IN (SELECT a, b FROM t WHERE a % 2 = 1)',
  );
  expect(result).toEqual([[10000]]);
  // Each of the join's three searches meets a left row about once. All pairs would be 200 million.
  expect(total('HashJoin', 'candidates')).toBeLessThanOrEqual(3 * 20000);
});
