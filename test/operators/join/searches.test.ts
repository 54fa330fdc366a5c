import { describe, expect, test } from 'vitest';
import { arrays, openForTest, sorted, workOf } from '../../support/database.js';
import { askOracle, oracleForTest } from '../../support/oracle.js';

/** Each turns a small number into a value that sorts as it does. */
const FORMS = {
  integer: '(#)::INTEGER',
  double: "CASE # WHEN 40 THEN 'NaN'::DOUBLE ELSE (# - 20) / 4 END",
  'wide decimal': '((# - 20)::DECIMAL(38, 0) * 1000000000000000000000)',
  'text with a common start': "'the same start ' || (# + 100)",
};

function setupOf(form) {
  const value = (number) => FORMS[form].replaceAll('#', `(${number})`);
  const table = (name, rowCount, step) => `
    CREATE TABLE ${name} AS SELECT i::INTEGER AS id, nullif(i % 4, 3) AS g, 'group ' || i % 3 AS t,
      CASE WHEN i % 17 > 0 THEN ${value(`i * ${step} % 41`)} END AS lo,
      CASE WHEN i % 19 > 0 THEN ${value(`i * ${step} % 41 + i % 7 * (i % 5)`)} END AS hi
    FROM range(${rowCount}) r(i)`;
  return `${table('a', 400, 7)}; ${table('b', 130, 11)}`;
}

const CONDITIONS = [
  ['a.lo < b.lo', 'RangeJoin'],
  ['a.lo BETWEEN b.lo AND b.hi', 'RangeJoin'],
  ['a.lo < b.hi AND a.hi > b.lo AND a.id % 3 <> b.id % 2', 'RangeJoin'],
  ['a.t = b.t AND b.lo >= a.lo AND b.lo < a.hi AND b.hi <= a.hi', 'RangeJoin'],
  ['a.g = b.g AND a.hi >= b.hi AND a.lo > b.lo', 'RangeJoin'],
  ['(a.lo = b.lo OR a.hi = b.hi OR (a.lo IS NULL AND b.hi IS NULL))', 'alternatives'],
  ['a.g = b.g AND a.lo IN (b.lo, b.hi)', 'alternatives'],
];

const joinsOn = (on) => [
  ...['JOIN', 'LEFT JOIN', 'RIGHT JOIN', 'FULL JOIN'].map(
    (join) => `SELECT count(*), sum(a.id), sum(b.id), sum(a.id * b.id) FROM a ${join} b ON ${on}`,
  ),
  `SELECT id FROM a WHERE EXISTS (FROM b WHERE ${on})`,
  `SELECT id FROM b WHERE NOT EXISTS (FROM a WHERE ${on})`,
  `SELECT id, EXISTS (FROM b WHERE ${on}) FROM a`,
];

const QUANTIFIED = ['IN', '< ANY', '>= ALL', '<> ANY'].flatMap((operator) =>
  ['b.g = a.g', 'b.g = a.g AND b.id % 19 > 0', 'b.t = a.t AND b.id > a.id'].flatMap((where) => {
    const condition = `a.lo ${operator} (SELECT hi FROM b WHERE ${where})`;
    return [`SELECT id, ${condition} FROM a`, `SELECT id FROM a WHERE NOT (${condition})`];
  }),
);

test.each(Object.keys(FORMS))('every type of join searches by a %s, and answers as DuckDB does', async (form) => {
  const setup = setupOf(form);
  const oracle = await oracleForTest(setup);
  const db = await openForTest({}, `${setup}; SET chunk_rows = 300`);
  for (const [on, method] of CONDITIONS)
    expect(String(await arrays(db, `EXPLAIN ${joinsOn(on)[0]}`))).toContain(method);
  const all = [...CONDITIONS.flatMap(([on]) => joinsOn(on)), ...QUANTIFIED];
  // Integers try every query, and each other form a third of them.
  const turn = Object.keys(FORMS).indexOf(form);
  for (const sql of all.filter((_, at) => turn === 0 || at % 3 === turn % 3))
    expect(sorted(await arrays(db, sql)), sql).toEqual(sorted(await askOracle(oracle, sql)));
});

describe('a limit on a difference is searched for', () => {
  const ROWS = 300;
  const SETUP = `CREATE TABLE t AS SELECT i AS id, nullif(i, 7)::INTEGER AS n, (i / 4)::DECIMAL(9, 2) AS price,
    DATE '1969-10-01' + n AS day, day + INTERVAL (i % 5 * 7) HOUR AS moment, (i * 0.1)::FLOAT AS single,
    CASE i WHEN 1 THEN 'NaN' WHEN 2 THEN 'inf' WHEN 3 THEN '-inf' ELSE n::DOUBLE * 0.1 END AS real FROM range(${ROWS}) r(i)`;

  test.each([
    ['abs(a.n - b.n) < 1.5', true],
    ['abs(a.price - b.price) <= 0.25', true],
    ['a.price - b.n BETWEEN -1 AND 0.125', true],
    ['abs(a.day - b.day) <= 2', true],
    ["a.moment - b.moment BETWEEN INTERVAL '-7 hours' AND INTERVAL 31 HOUR", true],
    ["abs(date_diff('day', a.moment, b.moment)) < 2", true],
    ["datediff('hour', a.day, b.moment) BETWEEN 0 AND 31", true],
    ['abs(a.real - b.real) <= 0.1', true],
    ['abs(a.single - b.single) <= 0.1', true],
    ['a.real - b.real BETWEEN 0.1 AND 0.3', true],
    ['a.real - b.real > 29', false],
    ["abs(a.real - b.real) <= 'inf'::DOUBLE", false],
    ["a.real - b.real < 'NaN'::DOUBLE", false],
    ["abs(date_diff('week', a.day, b.day)) < 1", false],
  ])('%s', async (on, isNarrow) => {
    const sql = `SELECT count(*), sum(a.id * b.id) FROM t a LEFT JOIN t b ON ${on}`;
    const { result, total } = await workOf(await openForTest({}, `${SETUP}; SET chunk_rows = 100`), sql);
    expect(sorted(result)).toEqual(sorted(await askOracle(await oracleForTest(SETUP), sql)));
    if (isNarrow) expect(total('RangeJoin', 'candidates')).toBeLessThan(10 * ROWS);
  });
});

describe('work grows with the rows, and not with their pairs', () => {
  const ROWS = 2000;
  const SETUP = `CREATE TABLE t AS SELECT i AS id, i % 2 AS g, 'group ' || i % 2 AS s, 7 AS same, i * 10 AS lo,
    CASE WHEN i = 0 THEN 99999 ELSE i * 10 + 9 END AS hi, CASE WHEN i % 10 > 0 THEN i END AS n FROM range(${ROWS}) r(i)`;

  test.each([
    'SELECT count(*) FROM t a JOIN t b ON a.id BETWEEN b.lo AND b.hi',
    'SELECT count(*) FROM t a LEFT JOIN t b ON a.g = b.g AND b.id > a.id AND b.id < a.id + 4',
    'SELECT count(*) FROM t a JOIN t b ON a.id <> b.id AND b.id BETWEEN a.id - 1 AND a.id + 1',
    'SELECT count(*), sum(b.id) FROM t a LEFT JOIN t b ON abs(a.lo - b.id) < 3',
    'SELECT count(*), sum(b.id) FROM t a JOIN t b ON a.id::INTEGER - b.n::INTEGER > -2 AND 1 >= a.id::INTEGER - b.n::INTEGER',
    'SELECT count(*) FROM t a FULL JOIN t b ON a.id = b.lo OR a.lo = b.id',
    'SELECT count(*) FROM t a WHERE n NOT IN (SELECT lo FROM t b WHERE b.g = a.g)',
    'SELECT count(n IN (SELECT -n FROM t b WHERE b.g = a.g)) FROM t a',
    'SELECT count((n, g) IN (SELECT n + 1, g FROM t WHERE n > 0)) FROM t WHERE n > 0',
    'SELECT count(*) FROM t a WHERE lo >= ALL (SELECT lo FROM t b WHERE b.g = a.g)',
    'SELECT count(*) FROM t a WHERE EXISTS (FROM t b WHERE b.g = a.g AND b.same <> a.same)',
    'SELECT count(*) FROM t a WHERE EXISTS (FROM t b WHERE b.g = a.g AND b.lo > a.lo AND b.n < a.n)',
    'SELECT count(*) FROM t a WHERE s IN (SELECT s FROM t)',
    'SELECT count(*) FROM t a WHERE id < 200 AND g IN (SELECT g FROM t)',
    'SELECT count(DISTINCT a.id) FROM t a JOIN t b USING (g)',
    'WITH w AS (SELECT a.id FROM t a JOIN t b USING (g)) SELECT count(*) FROM t WHERE lo IN (FROM w) AND hi IN (FROM w)',
    'SELECT EXISTS (FROM t a JOIN t b USING (g))',
    'SELECT id, (SELECT count(*) FROM t b WHERE b.n < a.n) FROM t a',
    'SELECT id, (SELECT max(b.hi) FROM t b WHERE b.s = a.s AND b.n <= a.id) FROM t a',
    'SELECT a.id, a.s, sum(b.lo), avg(b.n), count(*) FROM t a JOIN t b ON a.g = b.g AND a.n < b.n GROUP BY ALL',
    'SELECT a.g, max(a.hi), count(b.n), min(b.s) FROM t a LEFT JOIN t b ON b.n >= a.lo GROUP BY ALL',
    'SELECT count(*), sum(c.lo) FROM t a, t b, t c WHERE a.n > b.id AND c.id = b.n',
  ])('%s', async (sql) => {
    const { result, drivers } = await workOf(await openForTest({}, SETUP), sql);
    expect(sorted(result)).toEqual(sorted(await askOracle(await oracleForTest(SETUP), sql)));
    const candidates = drivers('').reduce((sum, { counters }) => sum + (counters.candidates ?? 0), 0);
    expect(candidates).toBeLessThan(6 * ROWS);
  });

  test.each([
    'SELECT id, EXISTS (FROM t b WHERE b.lo = a.n) FROM t a WHERE id < 25',
    'SELECT id FROM t a WHERE id < 25 AND (EXISTS (FROM t b WHERE b.lo = a.id AND b.g <> a.n) OR id IN (SELECT hi FROM t))',
  ])('few rows build, and filter the subquery that marks them: %s', async (sql) => {
    const { result, total } = await workOf(await openForTest({}, `${SETUP}; SET chunk_rows = 7`), sql);
    expect(sorted(result)).toEqual(sorted(await askOracle(await oracleForTest(SETUP), sql)));
    expect(total('Scan', 'rows')).toBeLessThan(50);
  });

  test('a bound is not computed for the rows that another condition keeps from it', async () => {
    const sql = `SELECT count(b.id) FROM (SELECT id, CASE WHEN id < 50 THEN id::VARCHAR ELSE s END AS s FROM t) a
      LEFT JOIN t b ON a.id < 50 AND b.id < a.s::BIGINT`;
    const { result, drivers } = await workOf(await openForTest({}, SETUP), sql);
    expect([Number(result[0][0]), drivers('RangeJoin').length]).toEqual([(49 * 50) / 2, 1]);
  });

  test.each(['LIMIT 0', 'WHERE 1 = 0'])('nothing runs under %s', async (clause) => {
    const sql = `FROM (SELECT sum(range) FROM range(1000000000000)) ${clause}`;
    expect(await arrays(await openForTest(), sql)).toEqual([]);
  });
});

test('a row with a constant field is searched for among the rows of a subquery', async () => {
  const db = await openForTest();
  const sql = `SELECT count(found), count_if(found)::BIGINT FROM (SELECT (i, 0) IN (SELECT nullif(j, 7), j % 2 FROM range(3000) b(j)) AS found
    FROM range(3000) a(i))`;
  const { result, total } = await workOf(db, sql);
  expect(result).toEqual([[3000, 1500]]);
  expect(total('HashJoin', 'candidates')).toBeLessThanOrEqual(2 * 3000);
});

test('NEAREST sorts few of its pairs', async () => {
  const db = await openForTest();
  const sql =
    'SELECT sum(j)::BIGINT FROM range(10) a(i) JOIN range(50000) b(j) NEAREST 3 BY DISTANCE abs(i * 100 + 1 - j)';
  const { result, total } = await workOf(db, sql);
  expect([result, total('PartitionTopN', 'rows') < 50000]).toEqual([[[13530]], true]);
});
