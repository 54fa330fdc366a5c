// Queries in the shapes that rewrites look for: few columns and values, so that terms repeat and keys meet.

const TABLES = {
  keyed: 'k INTEGER PRIMARY KEY, x INTEGER, y BIGINT',
  paired: 'k INTEGER, x INTEGER, y INTEGER, PRIMARY KEY (k, x)',
  nullable: 'k BIGINT UNIQUE, x INTEGER, y INTEGER',
};
const JOINS = ['JOIN', 'LEFT JOIN', 'RIGHT JOIN', 'FULL JOIN'];

export function randomKeyedTables(random) {
  const value = () => random.pick([0, 1, 2, 3, 'NULL']);
  const rows = (make) => Array.from({ length: 7 }, (_, row) => `(${make(row)}, ${value()})`).join();
  return `${Object.entries(TABLES)
    .map(([name, columns]) => `CREATE TABLE ${name} (${columns});`)
    .join('')}
    INSERT INTO keyed VALUES ${rows((row) => [row, value()])};
    INSERT INTO paired VALUES ${rows((row) => [row % 3, row >> 1])};
    INSERT INTO nullable VALUES ${rows((row) => [row > 3 ? 'NULL' : row, value()])}`;
}

export function randomKeyedQuery(random) {
  const column = (aliases) => `${random.pick(aliases)}.${random.pick(['k', 'x', 'y'])}`;
  const comparison = (aliases) =>
    `${column(aliases)} ${random.pick(['=', '=', '<', '>=', '<>'])} ${random.between(0, 3)}`;
  const term = (aliases) =>
    random.oneOf(
      [6, () => comparison(aliases)],
      [2, () => `${column(aliases)} ${random.pick(['=', '<=', 'IS NOT DISTINCT FROM'])} ${column(aliases)}`],
      [2, () => `${column(aliases)} IS ${random.pick(['', 'NOT'])} NULL`],
      [1, () => `coalesce(${column(aliases)}, ${column(aliases)}) IN (1, 2)`],
    );
  const condition = (aliases) => {
    if (random.chance(0.6)) return term(aliases);
    const pool = random.list(3, 4, () => term(aliases));
    const branches = random.list(2, 3, () => random.list(1, 3, () => random.pick(pool)).join(' AND '));
    return `${random.chance(0.2) ? 'NOT ' : ''}(${branches.join(' OR ')})`;
  };
  const source = () => {
    const table = random.pick(Object.keys(TABLES));
    return random.oneOf(
      [6, () => table],
      [1, () => `(SELECT k, x, coalesce(x, 1) AS y FROM ${table} s WHERE ${term(['s'])})`],
      [1, () => `(SELECT k, x, count(y) AS y FROM ${table} s WHERE ${term(['s'])} GROUP BY k, x)`],
      [1, () => `(SELECT * FROM ${table} ORDER BY x, y, k LIMIT 5)`],
      [1, () => `(SELECT s.k, r.x, r.k AS y FROM ${table} s ${random.pick(JOINS)} keyed r ON s.y = r.k)`],
      [1, () => `(SELECT k, x, 1 AS y FROM ${table} UNION ALL FROM keyed)`],
    );
  };
  const link = (aliases, alias) =>
    `${column(aliases)} = ${column([alias])}${random.chance(0.3) ? ` AND ${condition([...aliases, alias])}` : ''}`;

  const aliases = ['a'];
  let from = `${source()} a`;
  for (const alias of ['b', 'c', 'd'].slice(0, random.between(0, 3))) {
    from += ` ${random.pick(JOINS)} ${source()} ${alias} ON ${link(aliases, alias)}`;
    aliases.push(alias);
  }
  const subquery = () => `${random.pick(['', 'NOT'])} EXISTS (SELECT 1 FROM ${source()} e WHERE ${link(aliases, 'e')})`;
  const where = random.list(0, 2, () => (random.chance(0.25) ? subquery() : condition(aliases)));
  if (random.chance(0.2)) {
    from += ` LEFT JOIN ${source()} z ON ${link(aliases, 'z')}`;
    where.push(`${column(['z'])} IS NULL`);
  }
  const keys = random.list(1, 4, () => column(aliases));
  const items = keys.map((key, index) => `${key} AS c${index}`).join();
  const order = keys.map((key) => key + random.pick(['', '', ' DESC'])).join();
  const body = `FROM ${from} WHERE ${['TRUE', ...where].join(' AND ')}`;
  return random.chance(0.5)
    ? `SELECT ${items}, count(*) ${body} GROUP BY ${keys} ORDER BY ${order}`
    : `SELECT ${items} ${body} ORDER BY ${order}`;
}
