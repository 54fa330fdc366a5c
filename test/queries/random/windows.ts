// Windows over one table, whose `id` makes any order total. Where ties would leave a result open, the order ends with it.

import { quoted, TYPES } from './types.js';

const ROW_COUNTS = [1, 9, 40, 130, 130, 300];
const SUMMED = ['TINYINT', 'SMALLINT', 'INTEGER', 'DECIMAL(4,1)', 'DECIMAL(18,2)', 'DECIMAL(30,0)', 'DOUBLE'];

export function randomWindowTable(random) {
  const types = [TYPES.find(({ name }) => name === 'INTEGER'), ...random.shuffled(TYPES).slice(0, 6)];
  const columns = types.map((type, index) => {
    const [nulls, hasExtremes] = [random.pick([0, 0.1, 0.5]), index > 0 && random.chance(0.3)];
    const value = () => random.pick(hasExtremes && random.chance(0.1) ? type.extreme : type.usual);
    return { name: `c${index}`, type, hasExtremes, draw: () => (random.chance(nulls) ? null : value()) };
  });
  const ids = random.shuffled(Array.from({ length: random.pick(ROW_COUNTS) }, (_, id) => id));
  const rows = ids.map((id) => `(${id}, ${columns.map(({ draw }) => quoted(draw())).join(', ')})`);
  const definitions = columns.map(({ name, type }) => `${name} ${type.name}`).join(', ');
  const key = random.pick(['', ' PRIMARY KEY']);
  return {
    columns,
    setup: `CREATE TABLE t (id INTEGER${key}, ${definitions}); INSERT INTO t VALUES ${rows.join(', ')}`,
  };
}

class WindowWriter {
  constructor(
    private readonly random,
    private readonly columns,
  ) {}

  any() {
    return this.random.pick(this.columns).name;
  }

  /** Their sums are exact. */
  number() {
    return this.random.pick(this.columns.filter(({ type, hasExtremes }) => SUMMED.includes(type.name) && !hasExtremes))
      .name;
  }

  ordering(key) {
    return `${key}${this.random.pick(['', ' DESC'])}${this.random.pick(['', '', ' NULLS FIRST'])}`;
  }

  frame(unit, offset) {
    const { random } = this;
    const bounds = [
      () => 'UNBOUNDED PRECEDING',
      () => `${offset()} PRECEDING`,
      () => 'CURRENT ROW',
      () => `${offset()} FOLLOWING`,
      () => 'UNBOUNDED FOLLOWING',
    ];
    const start = random.pick([0, 0, 1, 1, 1, 2, 3]);
    const exclusion = random.chance(0.25) ? ` EXCLUDE ${random.pick(['CURRENT ROW', 'GROUP', 'TIES'])}` : '';
    return `${unit} BETWEEN ${bounds[start]()} AND ${bounds[random.between(Math.max(start, 1), 4)]()}${exclusion}`;
  }

  window({ isTotal, isFramed }) {
    const { random } = this;
    const partition = random
      .list(0, 2, () => random.pick([this.any(), this.any(), 'id % 2']))
      .slice(random.between(0, 1));
    const unit = isFramed && random.pick([undefined, 'ROWS', 'ROWS', 'GROUPS', 'RANGE', 'RANGE']);
    const rangeKey = isTotal ? 'id' : this.number();
    const keys = unit === 'RANGE' ? [rangeKey] : random.list(0, 2, () => this.any());
    if (unit === 'ROWS' || (unit !== 'RANGE' && isTotal) || (unit === 'GROUPS' && keys.length === 0)) keys.push('id');
    const offset = () => random.pick([0, 1, 1, 2, 3, 5, 17, 40, 100, unit === 'RANGE' ? 1.5 : 'id % 50']);
    const clauses = [
      partition.length > 0 && `PARTITION BY ${partition.join(', ')}`,
      keys.length > 0 && `ORDER BY ${keys.map((key) => this.ordering(key)).join(', ')}`,
      unit && this.frame(unit, offset),
    ];
    return `OVER (${clauses.filter(Boolean).join(' ')})`;
  }

  ranking() {
    const name = this.random.pick(['row_number', 'rank', 'dense_rank']);
    return `${name}() ${this.window({ isTotal: name === 'row_number' })}`;
  }

  call() {
    const { random } = this;
    const [value, number] = [this.any(), this.number()];
    // DuckDB's sliding quantile of intervals disagrees with its own quantile of the same rows.
    const ranked = random.pick(this.columns.filter(({ type }) => type.name !== 'INTERVAL')).name;
    const nulls = random.pick(['', ' IGNORE NULLS']);
    const filter = random.chance(0.2) ? ` FILTER (WHERE ${this.number()} > 1)` : '';
    const over = (calls, options, after = '') => `${random.pick(calls)}${after} ${this.window(options)}`;
    const shift = random.pick(['', ', 2', ', 0', ', -1', `, 3, ${value}`, ', id % 4']);
    const picks = [
      `first_value(${value}`,
      `last_value(${value}`,
      `nth_value(${value}, ${random.pick([2, 20, 'id % 3 + 1'])}`,
    ];
    const merged = [
      'count(*)',
      `count(${value})`,
      `min(${value})`,
      `max(${value})`,
      `sum(${number})`,
      `avg(${number})`,
    ];
    const kept = [
      `count(DISTINCT ${value})`,
      `sum(DISTINCT ${number})`,
      `avg(DISTINCT ${number})`,
      `median(${number})`,
      `quantile_disc(${ranked}, 0.75)`,
    ];
    return random.oneOf(
      [2, () => this.ranking()],
      [1, () => over(['percent_rank()', 'cume_dist()'], {})],
      [1, () => over([`ntile(${random.pick([1, 3, 7, 500])})`], { isTotal: true })],
      [2, () => over([`lag(${value}`, `lead(${value}`], { isTotal: true }, `${shift}${nulls})`)],
      [3, () => over(picks, { isTotal: true, isFramed: true }, `${nulls})`)],
      [6, () => over(merged, { isFramed: true }, filter)],
      [3, () => over(kept, { isFramed: true }, filter)],
      [
        1,
        () => over([`arg_min(${value}, id * 7 % 1009)`, 'string_agg(id)'], { isTotal: true, isFramed: true }, filter),
      ],
    );
  }
}

export function randomWindowQuery(random, { columns }) {
  const writer = new WindowWriter(random, columns);
  const calls = random.list(1, 3, (index) => `${writer.call()} AS w${index}`).join(', ');
  const limited = () => `${writer.ranking()} ${random.pick(['<=', '<', '='])} ${random.pick([1, 2, 5])}`;
  return random.oneOf(
    [6, () => `SELECT id, ${calls} FROM t`],
    [1, () => `SELECT id, ${calls} FROM t WHERE ${writer.number()} < 4 QUALIFY ${limited()}`],
    [2, () => `SELECT id FROM t QUALIFY ${limited()}`],
    [1, () => `SELECT * FROM (SELECT *, ${calls} FROM t) WHERE ${writer.any()} IS NOT NULL AND id % 2 = 0`],
    [
      1,
      () =>
        `SELECT n, (SELECT count(w0) + count(DISTINCT w0) FROM (SELECT ${calls} FROM t WHERE id > n * 9)) AS c FROM range(3) r(n)`,
    ],
  );
}
