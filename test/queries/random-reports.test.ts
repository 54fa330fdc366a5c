// Reports over a small snowflake, which reach the passes that move groupings and filters about.
// For a longer run: RANDOM_QUERIES=seed:count npx vitest run test/queries/random-reports.test.ts

import { expect, test } from 'vitest';
import { rowsOf } from '../support/answers.js';
import { arrays, openForTest } from '../support/database.js';
import { oracleAnswer, oracleForTest } from '../support/oracle.js';
import { Random } from './random/random.js';

const [SEED, QUERY_COUNT] = (process.env.RANDOM_QUERIES ?? '1:300').split(':').map(Number);

/** Keys are NULL or lack a partner at times, and `tags` has several rows for an item. */
const sales = (name, count) => `CREATE TABLE ${name} AS SELECT nullif(i * 7 % 13, 0)::INTEGER AS item,
  nullif(i * 5 % 9, 1)::INTEGER AS day, (i % 3)::SMALLINT AS lane, nullif(i * 31 % 17 - 5, 2)::INTEGER AS units,
  (nullif(i * 11 % 23, 3) * 1.01)::DECIMAL(7, 2) AS paid, (i % 19 - 9) * 1000000007 AS big, nullif(i % 8, 5) / 4 AS weight
  FROM range(${count}) r(i)`;
const SETUP = `${sales('sales', 600)}; ${sales('returns', 250)}; DELETE FROM returns WHERE units = 11;
  CREATE TABLE items (item INTEGER PRIMARY KEY, name VARCHAR, maker INTEGER, price DECIMAL(5, 2));
  INSERT INTO items SELECT i, 'an item with a long name ' || nullif(i % 5, 4), i % 4, i * 1.5 FROM range(11) r(i);
  CREATE TABLE makers AS SELECT i::INTEGER AS maker, 'maker ' || i % 2 AS country FROM range(3) r(i);
  CREATE TABLE days AS SELECT i::INTEGER AS day, i // 3 AS week, nullif(i % 3, 2) AS weekday FROM range(30) r(i);
  CREATE TABLE tags AS SELECT (i % 7)::INTEGER AS item, i % 2 AS tag FROM range(12) r(i)`;

const FACTS = ['sales', 'sales', 'returns', '(FROM sales UNION ALL FROM returns)'];
const JOINS = [
  ['JOIN items USING (item)', ['name', 'maker', 'price']],
  ['JOIN items USING (item) JOIN makers USING (maker)', ['name', 'country']],
  ['LEFT JOIN items USING (item)', ['name', 'maker']],
  ['JOIN tags USING (item)', ['tag']],
];
const CALENDAR = [
  ['JOIN days USING (day)', ['week', 'weekday']],
  ['JOIN days ON days.day = f.day AND week < units', ['week']],
  ['SEMI JOIN (FROM days WHERE weekday = 1) d USING (day)', []],
  ['ANTI JOIN (FROM days WHERE week = 1) d USING (day)', []],
];
const FILTERS = [
  'units > 0',
  'lane = 1',
  'item IN (1, 2, 12)',
  'item = (SELECT DISTINCT maker FROM items WHERE item = 2)',
];
const NUMBERS = ['units', 'paid', 'big', 'weight', 'units + 3', '2 * units - 1', '7 - lane', 'lane', '1'];

function aggregate(random, columns) {
  const [name, number] = [random.pick(['sum', 'sum', 'avg', 'count', 'min', 'max']), random.pick(NUMBERS)];
  const column = random.pick(columns);
  const otherwise = random.pick(['', ' ELSE 0', ` ELSE ${number}`]);
  return random.oneOf(
    [6, () => `${name}(${number})`],
    [2, () => 'count(*)'],
    [2, () => `${name}(CASE WHEN ${column}::VARCHAR LIKE '%1%' THEN ${number}${otherwise} END)`],
    [1, () => `${name}(${number}) FILTER (${column} IS NULL)`],
    [1, () => random.pick([`max(${column})`, `count(DISTINCT ${column})`, 'sum(DISTINCT lane)', `count(${column})`])],
  );
}

/** Its columns are the keys `k0` on, and then the aggregates `a0` on. */
function report(random, keyCount) {
  const joins = [JOINS, CALENDAR].filter(() => random.chance(0.7)).map((choices) => random.pick(choices));
  const columns = ['lane', 'item', ...joins.flatMap(([, own]) => [...own, ...own])];
  const keys = Array.from({ length: keyCount }, () => random.pick(columns));
  const items = [
    ...keys.map((key, position) => `${key} AS k${position}`),
    ...random.list(1, 3, () => aggregate(random, columns)).map((call, position) => `${call} AS a${position}`),
  ];
  const where = random.chance(0.4) ? ` WHERE ${random.pick(FILTERS)}` : '';
  const list = [...new Set(keys)].join(', ');
  const grouping = keyCount > 0 ? ` GROUP BY ${random.chance(0.2) ? `ROLLUP (${list})` : list}` : '';
  return `SELECT ${items.join(', ')} FROM ${random.pick(FACTS)} f ${joins.map(([sql]) => sql).join(' ')}${where}${grouping}`;
}

function query(random) {
  const test = (alias) =>
    random.pick([`${alias}.k1::VARCHAR LIKE '%1%'`, `${alias}.k1 IS NULL`, `${alias}.a0 IS NOT NULL`, 'true']);
  const pair = (a, b) => `FROM ${a} a JOIN ${b} b USING (k0) WHERE ${test('a')} AND ${test('b')}`;
  const grouped = report(random, 2);
  return random.oneOf(
    [6, () => report(random, random.between(0, 2))],
    [2, () => `WITH w AS (${grouped}) ${pair('w', 'w')}`],
    [1, () => pair(`(${grouped})`, `(${grouped})`)],
    [1, () => `FROM (${grouped}) a JOIN (FROM tags LIMIT 3) t ON t.item::VARCHAR = a.k0::VARCHAR`],
    [
      1,
      () =>
        `FROM (SELECT item, sum(units) FROM ${random.pick(FACTS)} GROUP BY item) JOIN items USING (item) WHERE maker = 1`,
    ],
  );
}

const MARKS = {
  'a first step': /(sum|total|min|max)\((sum|wide total|count|min|max)\(/,
  'a repeated grouping': /Keep repeated grouping/,
  'a row count': /RowCount/,
  'a scan for extremes': /for its extremes/,
  'a linear sum': /\(sum\(\w*\.?\w+\) \* /,
};

test("random reports give DuckDB's answers", { timeout: 3_600_000 }, async () => {
  const random = new Random(SEED);
  const oracle = await oracleForTest(SETUP);
  const databases = await Promise.all(
    [1, 2].map((threads) => openForTest({ threads }, `${SETUP}; SET morsel_rows = 100`)),
  );
  const reached = new Set();
  const sqls = [
    'SELECT count(*), min(paid), max(weight) FROM sales',
    ...Array.from({ length: QUERY_COUNT }, () => query(random)),
  ];
  for (const [number, sql] of sqls.entries()) {
    const db = databases[number % 2];
    expect
      .soft(await rowsOf(db, sql).catch(({ message }) => message), sql)
      .toEqual((await oracleAnswer(oracle, sql)).rows);
    if (reached.size === Object.keys(MARKS).length) continue;
    const [[plan]] = await arrays(db, `EXPLAIN ${sql}`);
    for (const [name, mark] of Object.entries(MARKS)) if (mark.test(plan)) reached.add(name);
  }
  expect(reached).toEqual(new Set(Object.keys(MARKS)));
});
