import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Invocation } from '../../src/expr/invocation.js';
import { arrays, openForTest } from '../support/database.js';
import { oracle } from '../support/differences.js';
import { askOracle } from '../support/oracle.js';

const ROWS = 20_000;
const CITIES = `CREATE TABLE t AS
  SELECT i, CASE WHEN i % 11 > 0 THEN 'a city with the number ' || i % 11 END AS city, i::VARCHAR AS id FROM range(${ROWS}) r(i)`;

/** How many values a function has been given. */
function countValues(name) {
  const spy = vi.spyOn(Invocation.prototype, 'result');
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.contexts.reduce((sum, call) => sum + (call.expr.name === name ? call.count : 0), 0);
}

describe('a function of a dictionary column', () => {
  test.each([
    'SELECT upper(city) FROM t',
    'SELECT upper(city) || i FROM t WHERE i % 3 = 0',
    'SELECT max(length(upper(city))) FROM t',
    'SELECT upper(city) AS u, count(*) FROM t GROUP BY u',
    "SELECT count(*) FROM t WHERE upper(city) LIKE '%1'",
    "SELECT count(*) FROM t WHERE upper(city) LIKE '%1' OR i = 7",
    'SELECT CASE WHEN i % 2 = 0 THEN upper(city) END FROM t',
  ])('runs once for each entry in %s', async (sql) => {
    const db = await openForTest({}, CITIES);
    const count = countValues('upper');
    await db.rows(sql);
    expect(count()).toBe(11);
  });

  test('runs for each row of a column without a dictionary', async () => {
    const db = await openForTest({}, CITIES);
    const count = countValues('upper');
    await db.rows('SELECT upper(id) FROM t');
    expect(count()).toBe(ROWS);
  });

  test('raises no error for an entry whose rows do not reach it', async () => {
    const db = await openForTest({}, CITIES);
    const asNumber = "replace(city, 'a city with the number 1', '7')::INTEGER";
    expect(await arrays(db, `SELECT DISTINCT ${asNumber} FROM t WHERE i % 11 = 10`)).toEqual([[70]]);
    expect(await arrays(db, `SELECT max(if(i % 11 = 1, ${asNumber}, 0)) FROM t`)).toEqual([[7]]);
    await expect(db.rows(`SELECT ${asNumber} FROM t`)).rejects.toMatchObject({ code: 'CONVERSION' });
  });

  test('keeps the dictionaries of rowsets apart, through joins and past its room', async () => {
    const setup = `${CITIES}; INSERT INTO t SELECT i, 'town ' || i % 7, id FROM t WHERE i < 3000;
      INSERT INTO t SELECT i, 'village ' || i % 900, id FROM t WHERE i < 3000`;
    const db = await openForTest({}, setup);
    await oracle.run(setup);
    for (const sql of [
      "SELECT concat(upper(city), '!') AS u, count(*)::INTEGER FROM t GROUP BY u ORDER BY u",
      'SELECT upper(b.city) AS u, count(*)::INTEGER FROM t a LEFT JOIN t b ON a.i = b.i * 7 GROUP BY u ORDER BY u',
      "SELECT count(*)::INTEGER FROM t WHERE i < 1000 AND strpos(rpad(city, 30000, '.'), i::VARCHAR) > 0",
    ])
      expect(await arrays(db, sql)).toEqual(await askOracle(oracle, sql));
  });
});
