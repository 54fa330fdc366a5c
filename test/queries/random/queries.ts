import { Expressions } from './expressions.js';
import { typeNamed } from './types.js';

const [BOOLEAN, BIGINT] = ['BOOLEAN', 'BIGINT'].map(typeNamed);
/** Keeps the worst cross product small enough for chunks of one row. */
const MAX_JOINED_ROWS = 10_000;

const INEQUALITIES = ['<', '<=', '>', '>='];
const FRACTIONS = ['0', '1', '0.5', '-1.5', '3'];
/** For the types whose differences cannot overflow. */
const DIFFERENCE_LIMITS = {
  FLOAT: FRACTIONS,
  DOUBLE: FRACTIONS,
  'DECIMAL(4,1)': FRACTIONS,
  'DECIMAL(30,0)': FRACTIONS,
  DATE: FRACTIONS,
  TIMESTAMP: ['INTERVAL 1 DAY', "INTERVAL '-13 hours'", 'INTERVAL 1 MONTH'],
};

/** Makes one query. A relation is `{ sql, columns, indexes, rowCount }`, where the count is an upper bound. */
class QueryMaker {
  readonly expressions;
  private nameCount = 0;

  constructor(
    private readonly random,
    private readonly tables,
  ) {
    this.expressions = new Expressions(random);
  }

  private source(depth) {
    const { random } = this;
    const alias = `r${this.nameCount++}`;
    const named = ({ name, type }) => ({ name, type, sql: `${alias}.${name}` });
    const relation = (sql, { columns, rowCount, indexes = [] }, names = '') => ({
      sql: `${sql} AS ${alias}${names}`,
      columns: columns.map(named),
      indexes: indexes.map((index) => index.map(named)),
      rowCount,
    });
    const table = random.pick(this.tables);
    const { type } = random.pick(table.columns);
    const oneColumn = (sql, columnType) =>
      relation(sql, { columns: [{ name: 'v', type: columnType }], rowCount: 6 }, '(v)');
    const subquery = () => {
      const query = random.chance(0.25) ? this.setOperation(depth - 1) : this.select(depth - 1, { maxRows: 100 });
      return relation(`(${query.sql})`, query);
    };
    return random.oneOf(
      [14, () => relation(table.name, table)],
      [depth > 0 && 4, subquery],
      [1, () => oneColumn(`range(${random.between(0, 6)})`, BIGINT)],
      [1, () => oneColumn(`(VALUES ${random.list(1, 6, () => `(${this.expressions.constant(type)})`)})`, type)],
    );
  }

  /** Conditions on `inner` that follow one of its indexes, when it has one: equalities, and then perhaps a bound. */
  private keyConditions(inner, partnerOf) {
    const { random } = this;
    const isIndexed = inner.indexes.length > 0 && random.chance(0.8);
    const key = isIndexed ? random.pick(inner.indexes) : [random.pick(inner.columns)];
    return key.slice(0, random.between(1, key.length)).map((column, position, { length }) => {
      const equality = random.chance(0.1) ? 'IS NOT DISTINCT FROM' : '=';
      const operator = position === length - 1 && random.chance(0.3) ? random.pick(INEQUALITIES) : equality;
      const sides = [column.sql, partnerOf(column)];
      return (random.chance(0.7) ? sides : sides.reverse()).join(` ${operator} `);
    });
  }

  /** A limit on the difference of two numbers or moments, if the sides have such. */
  private band(inner, outerColumns) {
    const { random } = this;
    const column = random.pick(inner.columns);
    const partners = outerColumns.filter(({ type }) => type === column.type);
    const limits = DIFFERENCE_LIMITS[column.type.name];
    if (!limits || partners.length === 0) return [];
    const difference = random.shuffled([column.sql, random.pick(partners).sql]).join(' - ');
    const [low, high] = random.list(2, 2, () => random.pick(limits));
    return random.oneOf(
      [column.type.name !== 'TIMESTAMP' && 2, () => [`abs(${difference}) ${random.pick(['<', '<='])} ${high}`]],
      [1, () => [`${difference} ${random.pick(INEQUALITIES)} ${high}`]],
      [1, () => [`${difference} BETWEEN ${low} AND ${high}`]],
    );
  }

  private links(inner, outerColumns) {
    const { random, expressions } = this;
    const partnerOf = (column) => expressions.partner(column, outerColumns);
    const compared = (operators) => {
      const column = random.pick(inner.columns);
      return `${column.sql} ${random.pick(operators)} ${partnerOf(column)}`;
    };
    const branch = () => (random.chance(0.8) ? compared(['=']) : `${random.pick(inner.columns).sql} IS NULL`);
    const searched = random.oneOf(
      [12, () => []],
      [2, () => random.list(1, 3, () => compared([...INEQUALITIES, '<>']))],
      [1, () => [`(${random.list(2, 3, branch).join(' OR ')})`]],
      [1, () => this.band(inner, outerColumns)],
    );
    const links = searched.length > 0 && random.chance(0.6) ? [] : this.keyConditions(inner, partnerOf);
    links.push(...searched);
    if (random.chance(0.3)) links.push(expressions.condition([...outerColumns, ...inner.columns], 1));
    return links;
  }

  private join(left, depth, maxRows) {
    const { random } = this;
    let right = this.source(depth);
    if (random.chance(0.1)) right = this.join(right, 0, 100);
    const rowCount = Math.max(1, left.rowCount) * Math.max(1, right.rowCount);
    if (rowCount > maxRows) return left;
    const type = random.pick([
      'INNER',
      'INNER',
      'INNER',
      'LEFT',
      'LEFT',
      'LEFT',
      'RIGHT',
      'FULL',
      'SEMI',
      'ANTI',
      'CROSS',
    ]);
    const on = type === 'CROSS' ? '' : ` ON ${this.links(right, left.columns).join(' AND ')}`;
    const sql = `${left.sql} ${type} JOIN ${right.isJoin ? `(${right.sql})` : right.sql}${on}`;
    if (type === 'SEMI' || type === 'ANTI') return { ...left, sql, isJoin: true };
    const [columns, indexes] = ['columns', 'indexes'].map((part) => [...left[part], ...right[part]]);
    return { sql, columns, indexes, rowCount, isJoin: true };
  }

  private exists(depth, outer) {
    const { sql } = this.select(depth - 1, { outer, maxRows: 100 });
    return `(${this.random.pick(['', 'NOT '])}EXISTS (${sql}))`;
  }

  private quantified(depth, outer) {
    const { random } = this;
    const { sql, columns } = this.select(depth - 1, { outer: random.chance(0.4) && outer, maxRows: 100, width: 1 });
    const operator = random.pick(['IN', 'IN', 'NOT IN', 'NOT IN', '< ANY', '>= ALL', '<> ANY', '= ALL']);
    return `(${this.expressions.partner(columns[0], outer)} ${operator} (${sql}))`;
  }

  private subqueryCondition(depth, outer) {
    const { random, expressions } = this;
    return random.oneOf(
      [2, () => this.exists(depth, outer)],
      [2, () => this.quantified(depth, outer)],
      [1, () => expressions.test(this.scalar(depth, outer), outer)],
    );
  }

  /** An aggregate, or the least value by a limit, so that there is at most one row. */
  private scalar(depth, outer) {
    const { random, expressions } = this;
    const from = this.source(depth - 1);
    const rest = `FROM ${from.sql}${this.where(from, depth - 1, random.chance(0.8) && outer)}`;
    if (random.chance(0.25)) {
      const { sql, type } = random.pick(from.columns);
      return { sql: `(SELECT ${sql} ${rest} ORDER BY 1 LIMIT 1)`, type };
    }
    const { sql, type } = expressions.aggregate(from.columns);
    return { sql: `(SELECT ${sql} ${rest}${random.chance(0.15) ? ' HAVING count(*) <> 1' : ''})`, type };
  }

  /** Its second branch reads one table, and takes columns that suit those of the first. */
  private setOperation(depth) {
    const { random, expressions } = this;
    const first = this.select(depth, { maxRows: 100, width: 2 });
    const from = this.source(0);
    const items = first.columns.map((column) =>
      expressions.partner(
        column,
        from.columns.filter(({ type }) => type === column.type),
      ),
    );
    const operator = `${random.pick(['UNION', 'INTERSECT', 'EXCEPT'])}${random.pick(['', ' ALL'])}`;
    const cast = items.map((item, index) => `CAST(${item} AS ${first.columns[index].type.name})`);
    const sql = `(${first.sql}) ${operator} SELECT ${cast.join(', ')} FROM ${from.sql}${this.where(from, 0)}`;
    return { sql, columns: first.columns, rowCount: first.rowCount + from.rowCount };
  }

  private where(from, depth, outer) {
    const { random, expressions } = this;
    const visible = outer && random.chance(0.4) ? [...from.columns, ...outer] : from.columns;
    const subquery = depth > 0 ? () => this.subqueryCondition(depth, visible) : undefined;
    const conjuncts = random.list(0, random.pick([0, 1, 1, 2]), () =>
      random.oneOf(
        [5, () => expressions.condition(from.columns, 2, subquery)],
        [2, () => this.keyConditions(from, ({ type }) => expressions.constant(type))],
        [depth > 0 && 4, subquery],
      ),
    );
    const all = [...conjuncts.flat(), ...(outer ? this.links(from, outer) : [])];
    return all.length > 0 ? ` WHERE ${random.shuffled(all).join(' AND ')}` : '';
  }

  /** The select list, and what follows WHERE. */
  private groups(from, depth, prefix) {
    const { random, expressions } = this;
    const keys = random.list(0, 3, () => expressions.value(from.columns));
    const items = [...keys, ...random.list(keys.length > 0 ? 0 : 1, 3, () => expressions.aggregate(from.columns))];
    const spelled = keys.map(({ sql }, index) => random.pick([sql, index + 1, `${prefix}${index}`]));
    const plainKeys = keys.filter((key) => from.columns.includes(key));
    const exists = depth > 0 && plainKeys.length > 0 ? () => this.exists(depth, plainKeys) : undefined;
    const terms = [...plainKeys, ...items.slice(keys.length), { sql: 'count(*)', type: BIGINT }];
    const having = random.chance(0.3) ? ` HAVING ${expressions.condition(terms, 1, exists)}` : '';
    return { items, clauses: `${keys.length > 0 ? ` GROUP BY ${spelled.join(', ')}` : ''}${having}` };
  }

  private plainItems(from, depth, width) {
    const item = () =>
      this.random.oneOf(
        [12, () => this.expressions.value(from.columns, 2)],
        [depth > 0 && 1, () => ({ sql: this.subqueryCondition(depth, from.columns), type: BOOLEAN })],
        [depth > 0 && 2, () => this.scalar(depth, from.columns)],
        [1, () => ({ sql: '7', type: typeNamed('INTEGER') })],
      );
    return { items: this.random.list(1, width ?? 4, item), clauses: '' };
  }

  /** By every column, so that only equal rows tie. */
  private orderAndLimit(columns) {
    const { random } = this;
    const direction = () => random.pick(['', '', '', ' DESC']) + random.pick(['', '', ' NULLS FIRST', ' NULLS LAST']);
    const keys = columns.map(({ name }, index) => `${random.pick([name, index + 1])}${direction()}`);
    const limit = random.chance(0.5) ? ` LIMIT ${random.pick([0, 1, 2, 5, 5, 17, 17])}` : '';
    return ` ORDER BY ${random.shuffled(keys).join(', ')}${limit}${random.chance(0.2) ? ` OFFSET ${random.between(0, 4)}` : ''}`;
  }

  /** The rows of one table that have no match in another, by a left join and a test for NULL. */
  unmatched() {
    const [left, right] = [this.source(0), this.source(1)];
    const on = this.links(right, left.columns).join(' AND ');
    const tested = this.random.pick(right.columns.filter(({ sql }) => on.includes(sql)).concat(right.columns[0]));
    return {
      sql: `SELECT ${left.columns[0].sql} FROM ${left.sql} LEFT JOIN ${right.sql} ON ${on} WHERE ${tested.sql} IS NULL`,
    };
  }

  /** Aggregates of one side of a join on an inequality, by a column of the other. The join is large enough to avoid. */
  runningTotals() {
    const { random, expressions } = this;
    const largest = this.tables.reduce((most, table) => (table.rowCount > most.rowCount ? table : most));
    const [left, right] = ['a', 'b'].map((alias) =>
      largest.columns.map(({ name, type }) => ({ type, sql: `${alias}.${name}` })),
    );
    const compared = (operators) => {
      const at = random.between(0, left.length - 1);
      return `${left[at].sql} ${random.pick(operators)} ${right[at].sql}`;
    };
    const on = [...random.list(0, 1, () => compared(['=', 'IS NOT DISTINCT FROM'])), compared(INEQUALITIES)];
    const simple = () => `${random.pick(['count', 'min', 'max'])}(${random.pick(right).sql})`;
    const items = random.list(1, 2, () => (random.chance(0.6) ? simple() : expressions.aggregate(right).sql));
    const rows = `(FROM ${largest.name} ${`UNION ALL FROM ${largest.name} `.repeat(2)})`;
    const from = `${rows} a ${random.pick(['JOIN', 'LEFT JOIN'])} ${rows} b ON ${on.join(' AND ')}`;
    return {
      sql: `SELECT ${random.pick(left).sql}, ${items.map((item, at) => `${item} AS o${at}`)} FROM ${from} GROUP BY 1`,
    };
  }

  /** The first few of many groups, in the order of their keys. */
  leadingGroups() {
    const { random, expressions } = this;
    const largest = this.tables.reduce((most, table) => (table.rowCount > most.rowCount ? table : most));
    const columns = largest.columns.map(({ name, type }) => ({ type, sql: `a.${name}` }));
    const keys = random.shuffled([...random.list(1, 2, () => random.pick(columns).sql), 'n * 7 % 5']);
    const simple = () => `${random.pick(['count', 'min', 'max'])}(${random.pick(columns).sql})`;
    const items = random.list(1, 2, () => (random.chance(0.8) ? simple() : expressions.aggregate(columns).sql));
    const list = [...keys, ...items].map((item, at) => `${item} AS o${at}`);
    const order = keys.map((_, at) => `o${at}${random.pick(['', ' DESC', ' NULLS FIRST', ' DESC NULLS FIRST'])}`);
    const from = `${largest.name} a, range(8) r(n)`;
    return { sql: `SELECT ${list} FROM ${from} GROUP BY ALL ORDER BY ${order} LIMIT ${random.between(1, 3)}` };
  }

  /** With `outer` it is correlated. */
  select(depth, { outer = undefined, maxRows = MAX_JOINED_ROWS, width = undefined } = {}) {
    const { random } = this;
    let from = this.source(depth);
    for (let joins = random.pick([0, 0, 1, 1, 1, 2, 3]); joins > 0; joins--) from = this.join(from, depth, maxRows);
    const where = this.where(from, depth, outer);
    const prefix = `o${this.nameCount++}_`;
    const isGrouped = !width && random.chance(0.3);
    const { items, clauses } = isGrouped
      ? this.groups(from, depth, prefix)
      : this.plainItems(from, outer ? 0 : depth, width);
    const columns = items.map(({ type }, index) => ({ name: `${prefix}${index}`, type }));
    const list = items.map(({ sql }, index) => `${sql} AS ${columns[index].name}`).join(', ');
    const distinct = random.chance(0.15) ? 'DISTINCT ' : '';
    const order = random.chance(outer ? 0.15 : 0.4) ? this.orderAndLimit(columns) : '';
    const sql = `SELECT ${distinct}${list} FROM ${from.sql}${where}${clauses}${order}`;
    return { sql, columns, rowCount: from.rowCount };
  }
}

export function randomQuery(random, tables) {
  const maker = new QueryMaker(random, tables);
  const { sql } = random.oneOf(
    [40, () => maker.select(random.pick([0, 1, 1, 2]))],
    [1, () => maker.unmatched()],
    [1, () => maker.runningTotals()],
    [1, () => maker.leadingGroups()],
  );
  return maker.expressions.withParameters(sql);
}
