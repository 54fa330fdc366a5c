// Random watches over three tables, and random commits to them. Doubles are quarters, so that their sums are exact.

export const TABLES = `
  CREATE TABLE a (id INTEGER PRIMARY KEY, k INTEGER, x BIGINT, d DOUBLE, s VARCHAR, m DECIMAL(30, 2));
  CREATE INDEX a_by_k ON a (k);
  CREATE TABLE b (id INTEGER PRIMARY KEY, k INTEGER, x BIGINT, d DOUBLE, s VARCHAR, m DECIMAL(30, 2))
    PARTITION BY HASH (id) PARTITIONS 2;
  CREATE TABLE c (id INTEGER, k INTEGER, x BIGINT, d DOUBLE, s VARCHAR, m DECIMAL(30, 2));
  CREATE VIEW v AS FROM a WHERE x % 3 <> 0`;

const IDS = { a: 400, b: 40, c: 30 };

export class Random {
  constructor(seed) {
    this.state = Math.imul(seed, 2654435761) >>> 0;
  }

  below(bound) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * bound);
  }

  pick(...choices) {
    const choice = choices[this.below(choices.length)];
    return typeof choice === 'function' ? choice() : choice;
  }

  several(most, make) {
    return Array.from({ length: 1 + this.below(most) }, (_, position) => make(position));
  }
}

function literalOf(random, column) {
  if (random.below(8) === 0) return 'NULL';
  const number = random.below(300) - 100;
  if (column === 'k') return random.below(random.pick(4, 45));
  if (column === 's') return `'${random.pick('', 'a text that is long ')}${number}'`;
  if (column === 'm') return `${number}00000000000000000000.25`;
  return column === 'd' ? `${number} / 4` : number;
}

function rowOf(random, table) {
  const values = ['k', 'x', 'd', 's', 'm'].map((column) => literalOf(random, column));
  return `(${random.below(IDS[table])}, ${values.join(', ')})`;
}

export function insertInto(random, table, count) {
  const rows = Array.from({ length: count }, () => rowOf(random, table));
  return `INSERT ${table === 'c' ? '' : 'OR REPLACE '}INTO ${table} (id, k, x, d, s, m) VALUES ${rows.join(', ')}`;
}

function writeOf(random) {
  const table = random.pick('a', 'a', 'b', 'c');
  const column = random.pick('k', 'x', 'd', 's', 'm');
  const id = random.below(IDS[table]);
  const where = random.pick(`id = ${id}`, `id BETWEEN ${id} AND ${id + 9}`, `k = ${random.below(45)}`);
  const first = `SELECT id FROM ${table} ORDER BY ${column} ${random.pick('ASC', 'DESC')}, id`;
  return random.pick(
    () => insertInto(random, table, 1),
    () => insertInto(random, table, 1 + random.below(IDS[table] / 4)),
    () => `UPDATE ${table} SET ${column} = ${literalOf(random, column)} WHERE ${where}`,
    () => `UPDATE ${table} SET x = x + ${random.below(9) - 4}, k = (k + 1) % 45 WHERE ${where}`,
    () => `UPDATE ${table} SET id = ${random.below(IDS[table])} WHERE id = ${id}`,
    () => `DELETE FROM ${table} WHERE ${where}`,
    () => `DELETE FROM ${table} WHERE id IN (${first} LIMIT ${random.pick(1, 3, IDS[table] / 10)})`,
  );
}

/** One commit, or none. It may break a key, and so fail. */
export function commitOf(random) {
  const table = random.pick('a', 'b', 'c');
  const writes = () => random.several(4, () => writeOf(random)).join('; ');
  if (random.below(12) > 0)
    return random.pick(
      () => writeOf(random),
      () => writeOf(random),
      () => `BEGIN; ${writes()}; ${random.pick('COMMIT', 'COMMIT', 'COMMIT', 'ROLLBACK')}`,
    );
  return random.pick(
    'CHECKPOINT',
    () => `BEGIN; ${writes()}; CHECKPOINT; ${writes()}; COMMIT`,
    () => `BEGIN; TRUNCATE ${table}; ${insertInto(random, table, IDS[table])}; COMMIT`,
    () => `BEGIN; ${writes()}; ALTER TABLE ${table} ADD e INTEGER; ${writes()}; ALTER TABLE ${table} DROP e; COMMIT`,
    () => `ALTER TABLE c ALTER x TYPE ${random.pick('INTEGER', 'BIGINT')}`,
    () => `CREATE OR REPLACE VIEW v AS FROM ${table} WHERE x % 3 <> ${random.below(3)}`,
    'CREATE OR REPLACE TABLE c AS FROM c WHERE id % 7 > 0',
    random.pick('CREATE INDEX IF NOT EXISTS c_by_k ON c (k)', 'DROP INDEX IF EXISTS c_by_k'),
  );
}

function filterOf(random, name) {
  return random.pick(
    `${name}.x > ${random.below(200) - 100}`,
    `${name}.k < ${random.below(30)}`,
    `${name}.s LIKE '%1%'`,
    `(${name}.d IS NULL OR ${name}.id % 2 = 0)`,
  );
}

function conditionOf(random, left, right) {
  const key = random.pick(`${left}.k = ${right}.id`, `${left}.id = ${right}.k`, `${left}.k = ${right}.k`);
  return random.pick(key, key, `${key} AND ${left}.x < ${right}.x`, () => `${key} AND ${filterOf(random, right)}`);
}

function sourceOf(random) {
  return random.pick(
    ...['a', 'a', 'b', 'b', 'c', 'c', 'v', 'w'],
    '(SELECT id, k, x, d, s, m FROM b UNION ALL SELECT id, k, x, d, s, m FROM c)',
    "(SELECT b.id, c.k, coalesce(c.x, 7) AS x, b.d, c.s || '!' AS s, b.m FROM b LEFT JOIN c ON c.id = b.id)",
    '(SELECT id, unnest([k, id]) AS k, x, d, s, m FROM c)',
  );
}

function aggregateOf(random, column) {
  const number = () => column('x', 'd', 'm', 'k');
  const any = () => column('x', 'd', 'm', 'k', 's');
  return random.pick(
    'count(*)',
    () => `count(${random.pick('', 'DISTINCT ')}${any()})`,
    () => `sum(${random.pick('', '', 'DISTINCT ')}${number()})`,
    () => `avg(${random.pick('', '', 'DISTINCT ')}${column('x', 'd')})`,
    () => `min(${any()})`,
    () => `max(${any()})`,
    () => `${random.pick('sum', 'min')}(${number()}) FILTER (${column('x')} > 0)`,
    () => `bool_and(${column('x')} > -90)`,
  );
}

/** The query has a total order if it has any, so that it has one right result. */
export function queryOf(random) {
  const names = random.pick(['p'], ['p'], ['p', 'q'], ['p', 'q'], ['p', 'q', 'r']);
  const joins = names.slice(1).map((name, position) => {
    const condition = conditionOf(random, names[random.below(position + 1)], name);
    // Only the first source is large, which keeps the results small.
    const source = position === 0 ? sourceOf(random) : random.pick('b', 'c');
    return `${random.pick('JOIN', 'LEFT JOIN')} ${source} ${name} ON ${condition}`;
  });
  const where = random.pick(
    'true',
    () => filterOf(random, random.pick(...names)),
    () => filterOf(random, random.pick(...names)),
    () => `${random.pick('', 'NOT ')}EXISTS (FROM ${random.pick('b', 'c')} e WHERE ${conditionOf(random, 'p', 'e')})`,
  );
  const from = `FROM ${sourceOf(random)} p ${joins.join(' ')} WHERE ${where}`;
  const column = (...columns) => `${random.pick(...names)}.${random.pick(...columns)}`;
  const listOf = (items) => items.map((item, position) => `${item} AS c${position}`).join(', ');
  const orderOf = (items) =>
    items.map((_, position) => `c${position} ${random.pick('ASC', 'DESC')} NULLS ${random.pick('FIRST', 'LAST')}`);
  const top = (items) => `ORDER BY ${orderOf(items)} LIMIT ${random.pick(1, 5, 20)} OFFSET ${random.pick(0, 0, 3)}`;
  const values = random.several(3, () => column('id', 'k', 'x', 'd', 's', 'm', 'x * 2 + 1'));
  const keys = random.several(2, () => column('k', 'k % 3', 's[1]', 'd > 0', 'k / 2'));
  const aggregates = random.several(4, () => aggregateOf(random, column));
  const grouped = `SELECT ${listOf([...keys, ...aggregates])} ${from}`;
  const positions = keys.map((_, position) => position + 1);
  const query = random.pick(
    `SELECT ${listOf(values)} ${from}`,
    () => `SELECT ${listOf(values)} ${from} ORDER BY ${orderOf(values)}`,
    () => `SELECT ${listOf(values)} ${from} ${top(values)}`,
    () => `SELECT ${listOf(values)} ${from} ${top(values)}`,
    `SELECT DISTINCT ${listOf(keys)} ${from}`,
    `SELECT ${listOf(aggregates)} ${from}`,
    `${grouped} GROUP BY ${positions}`,
    `${grouped} GROUP BY ${positions}`,
    `${grouped} GROUP BY ROLLUP (${[...new Set(keys)]})`,
    () => `${grouped} GROUP BY ${positions} HAVING count(*) > 2 ${top([...keys, ...aggregates].reverse())}`,
    `SELECT *, rank() OVER (ORDER BY c${keys.length}) FROM (${grouped} GROUP BY ${positions})`,
    `SELECT g.*, b.s FROM (SELECT p.k, ${listOf(aggregates)} ${from} GROUP BY 1) g JOIN b ON b.id = g.k`,
  );
  return `WITH w AS (FROM c WHERE id > 3) ${query}`;
}
