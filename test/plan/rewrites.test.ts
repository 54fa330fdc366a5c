import { describe, expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

// The answers of these rewrites are compared with DuckDB's in rewrites.sql.

const SETUP = `
  CREATE TABLE a (id INTEGER PRIMARY KEY, x INTEGER, s VARCHAR, d DOUBLE, u INTEGER UNIQUE, n INTEGER NOT NULL UNIQUE);
  INSERT INTO a VALUES (1, 1, '1', 0, NULL, 1), (2, 2, 'two', 0, NULL, 2), (3, 7, 'three', 0, 3, 3);
  CREATE TABLE b (y BIGINT, t VARCHAR, z INTEGER);
  INSERT INTO b VALUES (1, '10', 1), (9, 'nine', 2), (NULL, 'none', 3);
  CREATE TABLE pairs (p INTEGER, q INTEGER, r INTEGER, PRIMARY KEY (p, q));
  INSERT INTO pairs VALUES (1, 10, 1), (2, 20, 2)`;

async function planOf(sql, parameters = []) {
  return (await arrays(await openForTest({}, SETUP), `EXPLAIN ${sql}`, parameters))[0][0];
}

describe('the plan', () => {
  test.each([
    ['x < 1 + 2 * 3', 'a.x < 7'],
    ["s = (DATE '2020-01-31' + INTERVAL 1 MONTH)::DATE::VARCHAR", "a.s = '2020-02-29'"],
    ['x < 2147483647 + (0 + 1)', 'a.x < (2147483647 + 1)'],
    ['1 = 1 AND (x > 1 OR 1 = 0)', 'a.x > 1'],
    ['NOT (x < 1 OR NOT d > 2)', 'a.x >= 1, a.d > 2.0'],
    ['x = 1 OR 2 = x OR x IN (3, 4)', 'a.x IN (1, 2, 3, 4)'],
    ['CASE WHEN 1 = 0 THEN id ELSE x END = 1', 'a.x = 1'],
    ["(x = 1 AND s = 'p') OR (s = 'q' AND x = 1)", "a.x = 1, a.s IN ('p', 'q')"],
  ])('of %s scans for %s', async (condition, scanned) => {
    expect(await planOf(`SELECT id FROM a WHERE ${condition}`)).toContain(`Scan a, pushed down [${scanned}]`);
  });

  test.each([
    ['a, b WHERE (x = z AND d > 1 AND y = 1) OR (x = z AND d < 0 AND y = 2)', 'b.y IN (1, 2)'],
    ['a LEFT JOIN b ON (x = 1 AND y = 2) OR (x = 2 AND y = 1)', 'b.y IN (2, 1)'],
    ['a, b WHERE x = y AND x < 5', 'b.y < 5'],
    ['a, b WHERE x = y AND x < 5 AND y < 5', 'b.y < 5'],
    ['a, a other, b WHERE a.x = other.x AND other.x = y AND a.x IN (1, 2)', 'b.y IN (1, 2)'],
    ['(SELECT x FROM a WHERE x < 5 GROUP BY x) a JOIN b ON x = y', 'b.y < 5'],
    ['a LEFT JOIN b ON x = y WHERE x < 5', 'b.y < 5'],
    ['a LEFT JOIN b ON x = y AND x < 5', 'b.y < 5'],
    ['a WHERE x < 5 AND x IN (SELECT y FROM b)', 'b.y < 5'],
    ['a WHERE x < 5 AND s = (SELECT t FROM b WHERE y = x)', 'b.y < 5'],
    ['b WHERE y IN (SELECT x FROM a WHERE x < 5)', 'b.y < 5'],
    ['a WHERE x < 5 AND NOT EXISTS (SELECT 1 FROM b WHERE y = x)', 'b.y < 5'],
    ['a WHERE x < 5 AND (id = 1 OR EXISTS (SELECT 1 FROM b WHERE y = x))', 'b.y < 5'],
  ])('of %s scans b for %s', async (from, scanned) => {
    expect(await planOf(`SELECT count(*) FROM ${from}`)).toContain(`Scan b, pushed down [${scanned}]`);
  });

  test.each([
    ["a LEFT JOIN b ON x = y WHERE t LIKE 'n%'", []],
    ['a LEFT JOIN b ON x = y WHERE z IS NOT NULL OR t = s', []],
    ['a LEFT JOIN b ON x = y JOIN pairs ON r = z', []],
    ['a LEFT JOIN b ON x = y LEFT JOIN pairs ON r = z WHERE q > 0', []],
    ['(SELECT length(t) AS size FROM a LEFT JOIN b ON x = y GROUP BY size) WHERE size > 1', []],
    ['a LEFT JOIN b ON x = y WHERE z IS NULL', ['left']],
    ['a FULL JOIN b ON x = y WHERE z > 0 AND id > 0', []],
    ['a FULL JOIN b ON x = y WHERE z > 0', ['left']],
    ['a FULL JOIN b ON x = y WHERE id > 0', ['left']],
    ['a FULL JOIN b ON x = y WHERE z > 0 OR id > 0', ['full']],
  ])('of %s has the outer joins %j', async (from, types) => {
    // Which side builds is not the rewrite's choice.
    const plan = (await planOf(`SELECT count(*) FROM ${from}`)).replaceAll('right', 'left');
    expect([...new Set(plan.match(/(?<=Join\w* )(left|full)/g))]).toEqual(types);
  });

  test.each([
    ['a GROUP BY s, id, d', 'a.id'],
    ['a GROUP BY s, n', 'a.n'],
    ['a GROUP BY s, u', 'a.s, a.u'],
    ['a JOIN b ON id = z GROUP BY s, z, t', 'b.z, b.t'],
    ['a, pairs, b WHERE id = r AND p = z AND q = 1 GROUP BY s, z', 'b.z'],
    ['b LEFT JOIN a ON id = z GROUP BY id, s', 'a.id'],
    ['b GROUP BY z, z % 2', 'b.z'],
  ])('of %s groups by %s', async (from, keys) => {
    expect(/AggregateSink.* by ([\w., ]*\w)/.exec(await planOf(`SELECT count(*) FROM ${from}`))[1]).toBe(keys);
  });

  test.each([
    ['pairs WHERE p = 1 ORDER BY q', []],
    ['pairs ORDER BY p, q, r DESC', []],
    ['b WHERE z = 1 ORDER BY z, 1 + 1', []],
    ['pairs WHERE p > 1 ORDER BY q', ['pairs.q']],
    ['a ORDER BY n, s', ['a.n']],
    ['(SELECT * FROM b ORDER BY z DESC, t LIMIT 2) WHERE y > 0 ORDER BY z DESC', ['b.z DESC, b.t']],
  ])('of %s sorts by %j', async (from, sorts) => {
    expect((await planOf(`SELECT * FROM ${from}`)).match(/(?<=(Sort|TopN) by )[\w., ]*\w/g) ?? []).toEqual(sorts);
  });
});

test('a parameter is not folded into a plan that runs again', async () => {
  const db = await openForTest({}, SETUP);
  const statement = await db.prepare(
    'SELECT z FROM a LEFT JOIN b ON x = y WHERE x = $1 OR x = $2 OR $3 = 1 + 1 ORDER BY id',
  );
  const run = (...parameters) => statement.rows(parameters, { rowMode: 'array' });
  expect(await run(1, 0, 0)).toEqual([[1]]);
  expect(await run(0, 7, 0)).toEqual([[null]]);
  expect(await run(0, 0, 2)).toEqual([[1], [null], [null]]);
});

test.each([
  'a LEFT JOIN b ON x = y WHERE t::INTEGER = 10',
  'a LEFT JOIN b ON x = y WHERE z > 0 AND t::INTEGER = 10',
  '(SELECT z, t::INTEGER AS v FROM a LEFT JOIN b ON x = y) WHERE z > 0 AND v = 10',
  'a LEFT JOIN b ON x = y AND s::INTEGER = 1 WHERE z > 0',
  'a JOIN b ON s = t OR (x = y AND z = 1) WHERE (x = 1 AND t::INTEGER = 10) OR (x = 1 AND t::INTEGER = 11)',
  'a JOIN b ON x = y WHERE 1 = 0 OR (x = 1 AND t::INTEGER = 10)',
  'a JOIN b ON x = y WHERE (x = 1 AND t::INTEGER = 10) OR (x = 2 AND t::INTEGER = 11)',
])('the rows that a join keeps from a cast stay away from it in %s', async (from) => {
  expect(await arrays(await openForTest({}, SETUP), `SELECT count(*) FROM ${from}`)).toEqual([[1]]);
});

test('folding gives its memory back, also when it fails', async () => {
  const db = await openForTest({}, SETUP);
  const run = (number) => arrays(db, `SELECT 'a long text, number ' || ${number}, 'x'::INTEGER FROM a WHERE id > 3`);
  await run(0);
  const { used } = db.memory();
  for (let number = 1; number < 20; number++) await run(number);
  expect(db.memory().used).toBe(used);
});

// DuckDB copies the filter to the other side, and so loses the second row.
test('a filter that tells 0 from -0 does not cross an equality', async () => {
  const db = await openForTest({}, "CREATE TABLE zeros (d DOUBLE); INSERT INTO zeros VALUES (0), ('-0.0')");
  const sql =
    "SELECT b.d::VARCHAR AS text FROM zeros a JOIN zeros b ON a.d = b.d WHERE a.d::VARCHAR = '0.0' ORDER BY text";
  expect(await arrays(db, sql)).toEqual([['-0.0'], ['0.0']]);
});

test.each([
  'SELECT count(*) FROM (SELECT sum(s::INTEGER) FROM a GROUP BY x)',
  'SELECT count(*) * 3 FROM (SELECT sum(s::INTEGER) FROM a)',
  'SELECT count(x) FROM (SELECT x, lag(s::INTEGER) OVER (ORDER BY x) FROM a)',
  'WITH w AS (SELECT x, sum(s::INTEGER) FROM a GROUP BY x) SELECT count(*) FROM w JOIN w v USING (x)',
])('a column that nothing reads is not computed in %s', async (sql) => {
  expect(await arrays(await openForTest({}, SETUP), sql)).toEqual([[3]]);
});
