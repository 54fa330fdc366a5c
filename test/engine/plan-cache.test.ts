import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { arrays, engineOf, openForTest } from '../support/database.js';

const SETUP = 'CREATE TABLE t AS SELECT i AS n FROM range(10000) r(i)';

/** The plans that the cache has for a text of one statement, the newest first. */
function plansOf(db, sql) {
  const script = engineOf(db).names.scripts.scriptOf(sql);
  return [...(script.plans.get(script.statements[0]) ?? [])];
}

describe('repeated text', () => {
  test('is planned once for each kind of parameter, and reads the rows of the moment', async () => {
    const db = await openForTest({}, SETUP);
    const sql = 'SELECT count(*) FROM t WHERE n < ?';
    const counts = async () => (await Promise.all([3, 4.5, null].map((bound) => arrays(db, sql, [bound])))).flat(2);
    expect(await counts()).toEqual([3, 5, 0]);
    const plans = plansOf(db, sql);
    expect(plans).toHaveLength(3);
    await db.exec('INSERT INTO t VALUES (-1); CREATE TABLE other (n INTEGER)');
    expect(await counts()).toEqual([4, 6, 0]);
    expect(plansOf(db, sql).map((plan) => plans.indexOf(plan))).toEqual([0, 1, 2]);
  });

  test.each([
    ['SELECT * FROM t WHERE n = 1', 'ALTER TABLE t ADD COLUMN m INTEGER DEFAULT 7', [1], [1, 7]],
    ['SELECT max(n) FROM t', 'CREATE OR REPLACE TABLE t AS SELECT 5 AS n', [9999], [5]],
    ['SELECT max(n) FROM t', 'CREATE TEMP TABLE t AS SELECT 6 AS n', [9999], [6]],
    ['SELECT max(n) FROM t', 'CREATE TEMP VIEW t AS SELECT 7 AS n', [9999], [7]],
    ['SELECT max(n) FROM t', 'ALTER TABLE t RENAME TO u; CREATE TABLE t AS SELECT 8 AS n', [9999], [8]],
    ['SELECT max(n) FROM t', "CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 9 AS n; SET search_path = 's'", [9999], [9]],
    ['FROM v', 'CREATE OR REPLACE VIEW v AS SELECT 2', [1], [2]],
    ['SELECT m(1)', 'CREATE OR REPLACE MACRO m(x) AS x + 2', [2], [3]],
    ['SELECT abs(-1)', 'CREATE MACRO abs(x) AS 4', [1], [4]],
    ['SELECT 7 / 2', 'SET integer_division = true', [3.5], [3]],
    ["SELECT hour(TIMESTAMPTZ '2024-01-01 12:00:00+00')", "SET TimeZone = 'Asia/Tokyo'", [12], [21]],
    ["SELECT getvariable('x')", 'SET VARIABLE x = 3', [null], [3]],
    ['SELECT count(*) FROM duckdb_tables()', 'CREATE TABLE u (n INTEGER)', [1], [2]],
    ['PIVOT (FROM t WHERE n < 1) ON n USING count(*)', 'INSERT INTO t VALUES (-1)', [1], [1, 1]],
  ])('%s follows %s', async (sql, change, before, after) => {
    const db = await openForTest({}, `${SETUP}; CREATE VIEW v AS SELECT 1; CREATE MACRO m(x) AS x + 1`);
    for (let run = 0; run < 5; run++) expect(await arrays(db, sql)).toEqual([before]);
    await db.exec(change);
    expect(await arrays(db, sql)).toEqual([after]);
  });

  test('means what it did in a snapshot, and nothing of a transaction that rolled back', async () => {
    const db = await openForTest({}, SETUP);
    const sql = 'SELECT * FROM t WHERE n = 1';
    const snapshot = db.snapshot();
    await db.exec('ALTER TABLE t ADD COLUMN m INTEGER');
    const tx = await db.begin();
    await tx.exec('ALTER TABLE t ADD COLUMN o INTEGER');
    for (let run = 0; run < 3; run++)
      for (const [columns, reader] of [snapshot, db, tx].entries())
        expect((await arrays(reader, sql))[0]).toHaveLength(columns + 1);
    await tx.rollback();
    expect(await arrays(db, sql)).toEqual([[1, null]]);
  });

  test('reads a file anew', async () => {
    const db = await openForTest();
    const bytes = (text) => new TextEncoder().encode(text);
    db.register('f.csv', bytes('a\n1\n'));
    await db.exec("CREATE VIEW v AS FROM 'f.csv'");
    for (const sql of ["FROM 'f.csv'", 'FROM v']) expect(await db.rows(sql)).toEqual([{ a: 1 }]);
    db.register('f.csv', bytes('a\nx\n'));
    for (const sql of ["FROM 'f.csv'", 'FROM v']) expect(await db.rows(sql)).toEqual([{ a: 'x' }]);
  });

  test('draws new values, and reads the clock again', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    const db = await openForTest({ timeZone: 'Europe/London' }, 'CREATE SEQUENCE s');
    const randoms = new Set();
    for (let month = 1; month <= 6; month++) {
      vi.setSystemTime(Date.UTC(2024, month - 1, 15));
      const [[random, ...others]] = await arrays(
        db,
        "SELECT random(), nextval('s'), month(now()), (TIMETZ '12:00:00')::VARCHAR",
      );
      randoms.add(random);
      expect(others).toEqual([month, month, month < 4 ? '12:00:00+00' : '12:00:00+01']);
    }
    expect(randoms.size).toBe(6);
  });

  test.each([
    ['INSERT INTO t FROM range(2000)', true],
    ['INSERT INTO t FROM range(3000)', false],
    ['DELETE FROM t WHERE n < 3000', false],
    ['UPDATE t SET n = n + 10000 WHERE n < 3000', false],
  ])('after %s, its plan is kept: %s', async (change, isKept) => {
    const db = await openForTest({}, SETUP);
    const sql = 'SELECT count(*) FROM t a JOIN t b USING (n) WHERE a.n >= 10000';
    await db.exec(sql);
    const [plan] = plansOf(db, sql);
    await db.exec(change);
    await db.exec(sql);
    expect(plansOf(db, sql).map((other) => other === plan)).toEqual([isKept]);
  });

  test('stays in a bounded cache, while texts that come once pass through', async () => {
    const db = await openForTest();
    const { scripts } = engineOf(db).names;
    const repeated = scripts.scriptOf('SELECT 0');
    for (let text = 1; text <= 1000; text++) {
      scripts.scriptOf(`SELECT ${text}`);
      if (text % 100 === 0) expect(scripts.scriptOf('SELECT 0')).toBe(repeated);
    }
    expect(scripts.entries.size).toBe(256);
    for (let text = 0; text < 100; text++) scripts.scriptOf(`SELECT ${text} -- ${'x'.repeat(10000)}`);
    expect([...scripts.entries.keys()].join('').length).toBeLessThanOrEqual(2 ** 18);
    const long = `SELECT '${'x'.repeat(20000)}'`;
    expect(scripts.scriptOf(long)).not.toBe(scripts.scriptOf(long));
  });
});
