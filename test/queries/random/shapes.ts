// Kinds of query that a SELECT of random clauses has not, or seldom has, over the same random tables.

import { folderWith } from '../../support/files.js';
import { Expressions } from './expressions.js';

const POINTS = 'n,s\n0,a\n1,b\n1,a\n2,\n,b\n3,a text of more than twelve bytes\n4,b\n-1,a\n';

/** The same rows in two files and as a stored struct. `writing` is for the oracle alone, and comes first. */
export function pointSources() {
  const path = `${folderWith({ 'points.csv': POINTS })}/points`;
  return {
    path,
    writing: `COPY (FROM '${path}.csv') TO '${path}.parquet'`,
    setup: `CREATE TABLE points AS SELECT CASE WHEN n <> 4 THEN {n: n, s: s} END AS point FROM '${path}.csv'`,
  };
}

const WHOLE = ['TINYINT', 'SMALLINT', 'INTEGER'];

class ShapeMaker {
  readonly expressions;

  constructor(
    private readonly random,
    private readonly tables,
    private readonly pointsPath,
  ) {
    this.expressions = new Expressions(random);
  }

  /** A table under an alias, with a column that passes the test if any has. Empty tables would prove little. */
  private table(alias, suits = () => true) {
    const suitable = this.tables.filter(({ columns }) => columns.some(suits));
    const filled = suitable.filter(({ rowCount }) => rowCount > 3);
    const table = this.random.pick([filled, suitable, this.tables].find(({ length }) => length > 0));
    const named = ({ name, type }) => ({ name, type, sql: `${alias}.${name}` });
    const columns = table.columns.map(named);
    return {
      sql: `${table.name} ${alias}`,
      columns,
      key: table.key.map(named),
      chosen: this.random.pick(columns.some(suits) ? columns.filter(suits) : columns),
    };
  }

  /** Two tables whose chosen columns have one type. */
  private pair(suits = undefined) {
    const left = this.table('a', suits);
    return [left, this.table('b', ({ type }) => type === left.chosen.type)];
  }

  private test({ columns }) {
    return this.random.chance(0.5) ? 'true' : this.expressions.condition(columns, 1);
  }

  private aggregates({ columns }) {
    return this.random.list(1, 2, (at) => `${this.expressions.aggregate(columns).sql} AS v${at}`);
  }

  private everyColumn({ columns }) {
    return this.random.shuffled(columns).map(({ sql }) => sql + this.random.pick(['', ' DESC', ' NULLS FIRST']));
  }

  commonTable() {
    const [a, b] = this.pair();
    const [left, right] = ['x', 'y'].map((alias) => ({
      columns: a.columns.map(({ name, type }) => ({ type, sql: `${alias}.${name}` })),
    }));
    const { name } = a.chosen;
    const reading = this.random.pick([
      `SELECT x.*, y.${name} AS other FROM w x JOIN w y USING (${name}) WHERE ${this.test(left)} AND ${this.test(right)}`,
      `SELECT x.${name} FROM w x WHERE ${this.test(left)} UNION ALL SELECT y.${name} FROM w y WHERE ${this.test(right)}`,
      `SELECT b.* FROM ${b.sql} WHERE ${b.chosen.sql} IN (SELECT x.${name} FROM w x WHERE ${this.test(left)})`,
    ]);
    return `WITH w AS (FROM ${a.sql} WHERE ${this.test(a)}) ${reading}`;
  }

  groupingSets() {
    const a = this.table('a');
    const keys = this.random
      .shuffled(a.columns)
      .slice(0, 2)
      .map(({ sql }) => sql);
    const sets = this.random.pick([`ROLLUP (${keys})`, `CUBE (${keys})`, `GROUPING SETS (${keys}, ())`]);
    return `SELECT ${keys}, grouping(${keys}) AS level, ${this.aggregates(a)} FROM ${a.sql} WHERE ${this.test(a)} GROUP BY ${sets}`;
  }

  /** A walk from one column of a table to another, which ends since its values or its depth run out. */
  recursion() {
    const { random } = this;
    const [a, b] = this.pair();
    const next = random.pick(b.columns.filter(({ type }) => type === b.chosen.type)).sql;
    // No index can serve a union.
    const step = random.chance(0.5) ? b.sql : b.sql.replace(/\w+/, '(FROM $& UNION ALL FROM $&)');
    const sides = random.shuffled(['r', step]).join(' JOIN ');
    const [heading, union, depth] = random.pick([
      ['', 'UNION', '(depth + 1) % 3'],
      ['', 'UNION ALL', 'depth + 1'],
      [' USING KEY (node, min(depth))', 'UNION', 'depth + 1'],
    ]);
    const bound = union === 'UNION' ? 'true' : 'depth < 1';
    // From one row, the walk looks smaller than the table that it joins.
    const first = random.chance(0.6) ? `min(${a.chosen.sql})` : a.chosen.sql;
    return `WITH RECURSIVE r(node, depth)${heading} AS (SELECT ${first}, 0 FROM ${a.sql} WHERE ${this.test(a)} ${union}
      SELECT ${next}, ${depth} FROM ${sides} ON ${b.chosen.sql} = node WHERE ${bound} AND ${this.test(b)}) FROM r`;
  }

  lateral() {
    const [a, b] = this.pair();
    const link = `${b.chosen.sql} ${this.random.pick(['=', '=', '<'])} ${a.chosen.sql}`;
    const order = this.random.chance(0.5) ? `ORDER BY ${this.everyColumn(b)}` : '';
    // Without an order only the number of rows is settled.
    const rows = `SELECT ${order ? 'b.*' : '1 AS one'} FROM ${b.sql} WHERE ${link} ${order} LIMIT ${this.random.between(1, 3)}`;
    return `SELECT ${a.chosen.sql} AS own, l.* FROM ${a.sql} ${this.random.pick(['', 'LEFT'])} JOIN LATERAL (${rows}) l ON true`;
  }

  /** It gives only the value that it searched by, since rows that tie in that may differ. */
  asOf() {
    const [a, b] = this.pair(({ type }) => ['number', 'time'].includes(type.family) && !/FLOAT|DOUBLE/.test(type.name));
    const link = `${a.chosen.sql} ${this.random.pick(['<', '<=', '>', '>='])} ${b.chosen.sql}`;
    return `SELECT a.*, ${b.chosen.sql} AS found FROM ${a.sql} ASOF ${this.random.pick(['', 'LEFT'])} JOIN ${b.sql} ON ${link}`;
  }

  /** Joins of which nothing is read, or only whether they match. */
  idleJoin() {
    const [a, b] = this.pair();
    const link = `${a.chosen.sql} = ${b.chosen.sql}`;
    const grouped = `(SELECT ${b.chosen.sql}, ${this.aggregates(b)} FROM ${b.sql} GROUP BY 1) b`;
    return this.random.pick([
      `SELECT a.* FROM ${a.sql} LEFT JOIN ${grouped} ON ${link}`,
      `SELECT DISTINCT a.* FROM ${a.sql} JOIN ${b.sql} ON ${link} WHERE ${this.test(b)}`,
    ]);
  }

  /** Each side of the condition is costly, and reads one table. */
  textJoin() {
    const [a, b] = this.pair(({ type }) => WHOLE.includes(type.name));
    const [left, right] = [a, b].map(
      ({ chosen }) => `CAST(${chosen.sql} IS NULL AS VARCHAR) || ${chosen.sql}::VARCHAR`,
    );
    return `SELECT ${a.chosen.sql} AS own, count(*) AS n FROM ${a.sql} JOIN ${b.sql} ON ${left} LIKE '%' || ${right} || '%' GROUP BY 1`;
  }

  /** The whole key of a table, as a filter and as the keys of a grouping. */
  byKey() {
    const { random, expressions } = this;
    const a = this.table('a');
    const key = a.key.length > 0 ? a.key : [a.chosen];
    return random.chance(0.5)
      ? `FROM ${a.sql} WHERE ${key.map(({ sql, type }) => `${sql} = ${expressions.constant(type)}`).join(' AND ')}`
      : `SELECT ${a.columns.map(({ sql }) => sql)}, count(*) AS n FROM ${a.sql} GROUP BY ALL`;
  }

  /** Under an OR, an IN that is NULL counts as one that is FALSE. Under a NOT it does not. */
  marks() {
    const [a, b] = this.pair();
    const operator = this.random.pick(['IN', 'IN', '< ANY', 'NOT IN']);
    const among = `${a.chosen.sql} ${operator} (SELECT ${b.chosen.sql} FROM ${b.sql} WHERE ${this.test(b)})`;
    return `FROM ${a.sql} WHERE ${this.random.pick(['', '', 'NOT'])} (${this.expressions.condition(a.columns, 0)} OR ${among})`;
  }

  /** The order of a key, and windows that can share a sort. */
  orders() {
    const a = this.table('a');
    const keys = (a.key.length > 0 ? a.key : a.columns).map(({ sql }) => sql);
    const rank = (length) => `rank() OVER (ORDER BY ${a.columns.slice(0, length).map(({ sql }) => sql)}) AS v${length}`;
    return this.random.chance(0.5)
      ? `FROM ${a.sql} WHERE ${this.test(a)} ORDER BY ${keys}`
      : `SELECT ${this.random.shuffled([1, 2]).map(rank)} FROM ${a.sql}`;
  }

  fewDistinct() {
    const a = this.table('a');
    const counts = this.random.list(1, 3, (at) => `count(DISTINCT ${this.random.pick(a.columns).sql}) AS v${at}`);
    return `SELECT ${this.random.pick(['', `${a.chosen.sql} IS NULL AS k,`])} ${counts}, count(*) AS n FROM ${a.sql} GROUP BY ALL`;
  }

  multisets() {
    const [a, b] = this.pair();
    const operator = this.random.pick(['INTERSECT ALL', 'EXCEPT ALL']);
    return `SELECT ${a.chosen.sql} FROM ${a.sql} ${operator} SELECT ${b.chosen.sql} FROM ${b.sql} WHERE ${this.test(b)}`;
  }

  partitions() {
    const a = this.table('a');
    const { sql } = this.random.pick(a.columns);
    const window = `PARTITION BY ${a.chosen.sql}`;
    return this.random.pick([
      `SELECT a.*, ${this.random.pick(['min', 'max', 'count'])}(${sql}) OVER (${window}) AS v FROM ${a.sql}, range(40)`,
      `FROM ${a.sql} QUALIFY row_number() OVER (${window} ORDER BY ${this.everyColumn(a)}) <= ${this.random.between(1, 3)}`,
    ]);
  }

  /** The fields of a stored struct, or the columns of a file. */
  fieldsAndFiles() {
    const { random } = this;
    const a = this.table('a', ({ type }) => type.name === 'INTEGER');
    const [source, number, text] = random.pick([
      ['points', 'point.n', 'point.s'],
      [`'${this.pointsPath}.csv'`, 'n', 's'],
      [`'${this.pointsPath}.parquet'`, 'n', 's'],
    ]);
    const link = a.chosen.type.name === 'INTEGER' ? `${number} = ${a.chosen.sql}` : `${number} = 1`;
    return `SELECT ${text} AS s, count(${a.chosen.sql}) AS v FROM ${source} LEFT JOIN ${a.sql} ON ${link} WHERE ${number} <> ${random.between(0, 3)} GROUP BY 1`;
  }
}

const SHAPES =
  'commonTable groupingSets recursion recursion lateral asOf idleJoin textJoin byKey marks orders fewDistinct multisets partitions fieldsAndFiles fieldsAndFiles'.split(
    ' ',
  );

export function randomShape(random, tables, pointsPath) {
  const maker = new ShapeMaker(random, tables, pointsPath);
  return maker.expressions.withParameters(maker[random.pick(SHAPES)]());
}
