import { expect, test } from 'vitest';
import { OPTIONAL_PASSES } from '../../src/plan/passes/passes.js';
import { arrays, openForTest, sorted, workOf } from '../support/database.js';
import { askOracle, oracleForTest } from '../support/oracle.js';

const SETUP = `
  CREATE TABLE big (id INTEGER PRIMARY KEY, k INTEGER, v INTEGER);
  INSERT INTO big SELECT range, range % 7, range * 7919 % 20011 FROM range(20000);
  CREATE TABLE small AS SELECT range::INTEGER AS k, range % 2 AS odd FROM range(5);
  CREATE TABLE points AS SELECT {'x': k, 'y': odd} AS point FROM small`;

/** For each pass, a query whose plan it changes. */
const QUERIES = {
  grouping_sets: 'SELECT k, sum(v) FROM big GROUP BY ROLLUP (k)',
  inline_shared: 'WITH w AS (FROM small) SELECT k FROM w',
  simplify: 'SELECT k FROM small WHERE k < 1 + 2',
  struct_fields: 'SELECT point.y FROM points WHERE point.x = 2',
  kept_tables: 'WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT k FROM r JOIN big ON v = n) FROM r',
  recursive_builds: 'WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT k FROM r JOIN big ON v = n) FROM r',
  narrow_joins: 'SELECT count(*) FROM small s LEFT JOIN big b ON s.k = b.k WHERE b.v > 9',
  push_filters: 'SELECT k FROM (SELECT k, count(*) FROM big GROUP BY k) WHERE k = 3',
  partition_top_n: 'SELECT id FROM big QUALIFY row_number() OVER (PARTITION BY k ORDER BY v) = 1',
  reduce_keys: 'SELECT id, k FROM big WHERE id < 9 GROUP BY id, k',
  partition_aggregates: 'SELECT id, v - min(v) OVER (PARTITION BY nullif(k, 3), id % 2) FROM big',
  early_ends: 'SELECT EXISTS (FROM big)',
  anti_joins: 'SELECT b.id FROM big b LEFT JOIN small s USING (k) WHERE s.k IS NULL AND b.v < 99',
  unused_joins: 'SELECT s.odd FROM small s LEFT JOIN big b ON b.id = s.k',
  plain_marks: 'SELECT k FROM small WHERE odd = 1 OR k IN (SELECT nullif(v, 2) FROM big)',
  one_sided_terms: "SELECT count(*) FROM big b JOIN small s ON b.v::VARCHAR LIKE '%' || s.k",
  semi_joins: 'SELECT DISTINCT s.odd FROM small s JOIN big b USING (k)',
  extremes: 'SELECT count(*) FROM big WHERE v > ALL (SELECT k FROM small)',
  linear_sums: 'SELECT sum(v), avg(v + 1) FROM big',
  common_groupings: 'FROM (SELECT k, sum(v) FROM big GROUP BY k) a, (SELECT k, sum(v) FROM big GROUP BY k) b',
  pre_aggregate: 'SELECT odd, sum(v) FROM big JOIN small USING (k) GROUP BY odd',
  summaries: 'SELECT count(*), max(v) FROM big',
  join_order: 'SELECT b.v FROM small s, big b WHERE b.id = s.k',
  large_groupings: 'SELECT count(*) FROM (SELECT v FROM big GROUP BY v)',
  distinct_first: 'SELECT count(DISTINCT v) FROM big',
  key_order: 'SELECT id FROM big WHERE v < 9 ORDER BY id',
  window_order: 'SELECT rank() OVER (ORDER BY odd, k), rank() OVER (ORDER BY odd) FROM small',
  tie_breakers: 'SELECT count(*) FROM big GROUP BY k ORDER BY 1 LIMIT 2',
  leading_groups: 'SELECT v, count(*) FROM big GROUP BY v ORDER BY v LIMIT 2',
  scan_cutoffs: 'SELECT v FROM big ORDER BY v LIMIT 2',
  top_n: 'SELECT v FROM big ORDER BY v LIMIT 2',
  pushdown: 'SELECT v FROM big WHERE id = 5',
  runtime_filters: 'SELECT count(*) FROM big JOIN small USING (k)',
};

test('each pass has a setting, and a test here', () => {
  expect([...Object.keys(QUERIES), 'deal_chunks'].sort()).toEqual(OPTIONAL_PASSES.toSorted());
});

test.each(Object.entries(QUERIES))('turning off %s changes the plan and not the answer', async (name, sql) => {
  const db = await openForTest({}, `${SETUP}; SET morsel_rows = 1000`);
  const expected = sorted(await askOracle(await oracleForTest(SETUP), sql));
  const planAfter = async (setting) => {
    expect(sorted(await arrays(db, `${setting}; ${sql}`))).toEqual(expected);
    return arrays(db, `EXPLAIN ${sql}`);
  };
  const plan = await planAfter('');
  expect(await planAfter(`SET ${name} = false`)).not.toEqual(plan);
  expect(await planAfter(`RESET ${name}`)).toEqual(plan);
});

test('without deal_chunks a narrow scan keeps its chunks to itself', async () => {
  const db = await openForTest({ threads: 2 }, `${SETUP}; SET join_method = 'index'`);
  const sql = 'SELECT count(*) FROM big a JOIN big b ON b.id = a.v';
  const driverCount = async () => (await workOf(db, sql)).drivers('Scan big').length;
  expect(await driverCount()).toBe(2);
  await db.exec('SET deal_chunks = false');
  expect(await driverCount()).toBe(1);
});
