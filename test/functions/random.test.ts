import { describe, expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

const ROWS = 20_000;
const CITIES = `CREATE TABLE t AS
  SELECT i, CASE WHEN i % 11 > 0 THEN 'a city with the number ' || i % 11 END AS city FROM range(${ROWS}) r(i)`;

describe('random()', () => {
  const SETUP = `${CITIES}; CREATE TABLE two AS SELECT * FROM range(2) r(k); CREATE VIEW v AS SELECT i, random() AS r FROM t`;

  test.each([
    ['SELECT count(DISTINCT random()) FROM t', ROWS],
    ['SELECT count(DISTINCT concat(city, random())) FROM t', ROWS],
    ['SELECT count(*) FROM (SELECT random() AS a, random() AS b FROM t) WHERE a = b', 0],
    ['SELECT count(*) FROM v WHERE r = r', ROWS],
    ['SELECT max(r) < 0.5 FROM v WHERE r < 0.5', true],
    ['SELECT count(*) FROM v a JOIN v b USING (i) WHERE a.r = b.r', 0],
    ['WITH w AS (SELECT i, random() AS r FROM t) SELECT count(*) FROM w a JOIN w b USING (i) WHERE a.r = b.r', ROWS],
    ['SELECT count(*) FROM (SELECT random() < 0.5 AS half, city FROM t GROUP BY half, city)', 22],
    ['SELECT count(*) FROM (SELECT city, floor(random() * 3) FROM t GROUP BY ALL)', 33],
    ['SELECT count(*) FROM (SELECT DISTINCT city, r < 0.5 FROM (SELECT city, random() AS r FROM t))', 22],
    ['SELECT count(DISTINCT x) FROM (VALUES (random()), (random()), (2)) t(x)', 3],
    ['SELECT max(i) > 100 FROM (SELECT i FROM t ORDER BY random() LIMIT 20)', true],
    ['SELECT count(DISTINCT (SELECT random() + k FROM two WHERE k = i)) FROM t', 2],
    ['SELECT min(r) >= 0 AND max(r) < 1 FROM v', true],
  ])('%s', async (sql, expected) => {
    const db = await openForTest({}, SETUP);
    expect(await arrays(db, sql)).toEqual([[expected]]);
  });

  // The margin is more than eight standard deviations.
  test.each([
    ['SELECT count(*) FROM t WHERE random() < 0.5', 0.5],
    ['SELECT count(*) FROM t WHERE random() BETWEEN 0.4 AND 0.6', 0.2],
    ['SELECT count(*) FROM t WHERE floor(random() * 4) IN (1, 2)', 0.5],
    ['SELECT count(*) FROM t WHERE length(city) * 0 + random() < 0.55', 0.5],
    ['SELECT count(*) FROM t JOIN two ON k = i % 2 WHERE k * 0 + random() < 0.3', 0.3],
    ['SELECT count(*) FROM t JOIN two ON k = i % 2 AND random() < 0.3', 0.3],
    ['SELECT count(k) FROM t LEFT JOIN two ON k = i % 2 AND random() < 0.3', 0.3],
    ['SELECT count(*) FROM t SEMI JOIN two ON k = i % 2 AND random() < 0.3', 0.3],
    ['SELECT count(*) FROM t WHERE i = floor(random() * 2) + i', 0.5],
  ])('%s', async (sql, share) => {
    const db = await openForTest({}, SETUP);
    const [[count]] = await arrays(db, sql);
    expect(Math.abs(count / ROWS - share)).toBeLessThan(0.03);
  });

  test('differs in each run of a prepared statement, and in each default', async () => {
    const db = await openForTest({}, 'CREATE TABLE d (k INTEGER, r DOUBLE DEFAULT random())');
    const insert = await db.prepare('INSERT INTO d (k) VALUES (1), (2)');
    await insert.exec();
    await insert.exec();
    await db.insert('d', [{ k: 3 }, { k: 4 }]);
    expect(await arrays(db, 'SELECT count(DISTINCT r) FROM d')).toEqual([[6]]);
  });
});
