// The work that the planner spares a report. test/queries/random-reports.test.ts checks the answers of many more.

import { expect, test } from 'vitest';
import { arrays, openForTest, sorted, workOf } from '../support/database.js';
import { askOracle, oracleForTest } from '../support/oracle.js';

/** The sales fill 100 of the calendar's 20,000 days, with 400 rows each. */
const SETUP = `
  CREATE TABLE days AS SELECT range::INTEGER AS day, (range // 10)::INTEGER AS week FROM range(20000);
  CREATE TABLE items AS SELECT range::INTEGER AS item, 'an item named ' || range % 7 AS name FROM range(50);
  CREATE TABLE sales AS SELECT (500 + range * 7 % 100)::INTEGER AS day, (range // 100 % 50)::INTEGER AS item,
    (range * 7919 % 40009)::INTEGER AS units FROM range(40000)`;

const openSales = () => openForTest({ threads: 1 }, `${SETUP}; SET morsel_rows = 1000`);

async function checkedWork(sql, before = 'SELECT 1') {
  const db = await openSales();
  await db.exec(before);
  const work = await workOf(db, sql);
  expect(sorted(work.result)).toEqual(sorted(await askOracle(await oracleForTest(`${SETUP}; ${before}`), sql)));
  return work;
}

const DAILY = 'SELECT day, sum(units) AS total FROM sales GROUP BY day';

test.each([
  [`WITH w AS (${DAILY}) FROM w a, w b WHERE a.day = 501 AND b.day = 502 AND b.total > 0`, 800],
  [`FROM (${DAILY}) JOIN days USING (day) WHERE week = 51`, 4000],
  ['SELECT units FROM (FROM sales UNION ALL FROM sales) JOIN days USING (day) WHERE week = 51', 8000],
  ['SELECT units FROM sales JOIN days USING (day) WHERE week = (SELECT week FROM days WHERE day = 510)', 4000],
  [`FROM (${DAILY}) a JOIN (${DAILY}) b ON a.total = b.total + 1`, 40000],
])('%s takes %i rows from the sales', async (sql, rowCount) => {
  expect((await checkedWork(sql)).total('Scan sales', 'rows')).toBe(rowCount);
});

test.each([
  'SELECT name, sum(units), count(*) FROM sales JOIN items USING (item) GROUP BY name',
  "SELECT sum(CASE WHEN name LIKE '%3' THEN units ELSE 0 END) FROM sales JOIN items USING (item)",
  'SELECT name, avg(units) FROM sales JOIN items USING (item) GROUP BY ROLLUP (name)',
])('the join of %s meets a row for each item', async (sql) => {
  expect((await checkedWork(sql)).total('HashJoin', 'rows')).toBe(50);
});

test('the branches of a union are grouped before it', async () => {
  const work = await checkedWork('SELECT item FROM sales INTERSECT SELECT item FROM sales WHERE units > 5');
  expect(work.total('Union of', 'rows')).toBe(100);
});

test('a filter on a long calendar is estimated by the days that have sales', async () => {
  const [[plan]] = await arrays(
    await openSales(),
    'EXPLAIN FROM sales JOIN days USING (day) WHERE week BETWEEN 51 AND 55',
  );
  const estimate = Number(/HashJoin.*estimated rows (\d+)/.exec(plan)[1]);
  expect(estimate / 20000).toBeGreaterThan(1 / 2);
  expect(estimate / 20000).toBeLessThan(2);
});

test("a table's extremes and its count take a few blocks, unless rows have been deleted", async () => {
  const sql = 'SELECT min(units), max(units), count(*) FROM sales';
  expect((await checkedWork(sql)).total('Scan sales', 'rowsRead')).toBeLessThanOrEqual(2 * 2048);
  const afterDelete = await checkedWork(sql, 'DELETE FROM sales WHERE units NOT BETWEEN 10 AND 40000');
  expect(afterDelete.total('Scan sales', 'rowsRead')).toBe(40000);
});

test('extremes are found in any block, whatever the type', async () => {
  const columns = {
    d: "CASE i WHEN 2500 THEN 'nan' WHEN 4500 THEN '-inf' ELSE i / 8 END::DOUBLE",
    f: '(CASE WHEN i > 2100 THEN i * 7919 % 6007 - 3000 END / 4)::FLOAT',
    l: 'CASE i WHEN 3000 THEN -9223372036854775808 WHEN 5000 THEN 9223372036854775807 ELSE i END',
    top: 'CASE WHEN i > 4200 THEN 9223372036854775807 END',
    day: "CASE i WHEN 4100 THEN 'infinity' ELSE DATE '2020-01-01' - (i % 5000)::INTEGER END::DATE",
    c: '(i * 31 % 6007 / 100)::DECIMAL(9, 2)',
    b: 'i = 5000',
    none: 'NULL::INTEGER',
  };
  const items = Object.entries(columns).map(([name, value]) => `${value} AS ${name}`);
  const setup = `CREATE TABLE t AS SELECT ${items} FROM range(6500) r(i)`;
  const [db, oracle] = [await openForTest({}, setup), await oracleForTest(setup)];
  for (const name of Object.keys(columns)) {
    const sql = `SELECT min(${name})::VARCHAR AS least, max(${name})::VARCHAR AS most FROM t`;
    expect(await arrays(db, sql), name).toEqual(await askOracle(oracle, sql));
  }
});

test('a first step neither overflows nor fails where the whole grouping would not', async () => {
  const db = await openSales();
  await db.exec(`CREATE TABLE wide AS SELECT item, (item % 2 * 2 - 1) * 4000000000000000000 AS n, '1' AS text FROM sales;
    INSERT INTO wide VALUES (99, 0, 'no number')`);
  const rows = 'FROM wide JOIN items USING (item)';
  expect(await arrays(db, `SELECT sum(n), max(name) ${rows}`)).toEqual([[0, 'an item named 6']]);
  expect(await arrays(db, `SET runtime_filters = false; SELECT sum(text::INTEGER), max(name) ${rows}`)).toEqual([
    [40000, 'an item named 6'],
  ]);
  await expect(arrays(db, `SELECT sum(n), max(name) ${rows} WHERE n > 0`)).rejects.toThrow('Overflow in sum');
});

test('a first step joins its inputs by the equalities that others imply', async () => {
  const work = await checkedWork(`SELECT a.name, sum(units + length(b.name)) FROM sales s, items a, items b
    WHERE s.item = a.item AND b.item = a.item GROUP BY a.name`);
  expect(work.drivers('').reduce((sum, { counters }) => sum + (counters.candidates ?? 0), 0)).toBe(40000 + 50);
});

test('a subquery under an OR marks the small table whose column it tests', async () => {
  const work = await checkedWork(`SELECT count(*) FROM sales JOIN items USING (item)
    WHERE units < 9 OR name IN (SELECT name FROM items WHERE item = 3)`);
  expect(work.total('HashJoin mark', 'rows')).toBe(50);
});
