// Reports over a small snowflake, which reach the passes that move groupings and filters about.

/** Keys are NULL or lack a partner at times, and `tags` has several rows for an item. */
const sales = (name, count) => `CREATE TABLE ${name} AS SELECT nullif(i * 7 % 13, 0)::INTEGER AS item,
  nullif(i * 5 % 9, 1)::INTEGER AS day, (i % 3)::SMALLINT AS lane, nullif(i * 31 % 17 - 5, 2)::INTEGER AS units,
  (nullif(i * 11 % 23, 3) * 1.01)::DECIMAL(7, 2) AS paid, (i % 19 - 9) * 1000000007 AS big, nullif(i % 8, 5) / 4 AS weight
  FROM range(${count}) r(i)`;
export const SNOWFLAKE = `${sales('sales', 600)}; ${sales('returns', 250)}; DELETE FROM returns WHERE units = 11;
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
const SUMMARIES = ['count(*)', 'min(paid)', 'max(weight)', 'min(item)', 'max(big)'];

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

function linearSum(random) {
  const form = random.pick(['units', 'units + #', '# - units', '# * units - 1', '(units - #) * 2']);
  return `${random.pick(['sum', 'avg'])}(${form.replace('#', random.between(-3, 9))})`;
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

export function randomReport(random) {
  const test = (alias) =>
    random.pick([`${alias}.k1::VARCHAR LIKE '%1%'`, `${alias}.k1 IS NULL`, `${alias}.a0 IS NOT NULL`, 'true']);
  const pair = (a, b) => `FROM ${a} a JOIN ${b} b USING (k0) WHERE ${test('a')} AND ${test('b')}`;
  const grouped = report(random, 2);
  return random.oneOf(
    [6, () => report(random, random.between(0, 2))],
    [2, () => `WITH w AS (${grouped}) ${pair('w', 'w')}`],
    [1, () => `SELECT lane, ${random.list(2, 4, () => linearSum(random))} FROM ${random.pick(FACTS)} GROUP BY 1`],
    [1, () => `SELECT ${random.list(1, 3, () => random.pick(SUMMARIES))} FROM ${random.pick(FACTS)}`],
    [1, () => pair(`(${grouped})`, `(${grouped})`)],
    [1, () => `FROM (${grouped}) a JOIN (FROM tags LIMIT 3) t ON t.item::VARCHAR = a.k0::VARCHAR`],
    [
      1,
      () =>
        `FROM (SELECT item, sum(units) FROM ${random.pick(FACTS)} GROUP BY item) JOIN items USING (item) WHERE maker = 1`,
    ],
  );
}
