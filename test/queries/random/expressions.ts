import { randomAggregate } from './aggregates.js';
import { scalarFunctions } from './scalars.js';
import { timeFunctions } from './times.js';
import { quoted, typeNamed } from './types.js';

const isWholeType = ({ name, family }) => family === 'number' && /INT(EGER)?$/.test(name);

const [BOOLEAN, INTEGER, BIGINT, DOUBLE, VARCHAR] = ['BOOLEAN', 'INTEGER', 'BIGINT', 'DOUBLE', 'VARCHAR'].map(
  typeNamed,
);
const ORDERINGS = ['<', '<=', '>', '>='];
const COMPARISONS = ['=', '=', '=', '<>', ...ORDERINGS, 'IS DISTINCT FROM', 'IS NOT DISTINCT FROM'];

/**
 * Makes expressions over `columns`. Both are terms: `{ sql, type }`, where the type tells which values suit it.
 * To cover more SQL, add a weighted choice.
 */
export class Expressions {
  readonly parameters = [];

  constructor(private readonly random) {}

  /** Some parts were made and then dropped, and DuckDB refuses a gap in the parameters' numbers. */
  withParameters(sql) {
    const used = [...new Set(sql.match(/\$\d+/g))];
    return {
      sql: sql.replace(/\$\d+/g, (parameter) => `$${used.indexOf(parameter) + 1}`),
      parameters: used.map((parameter) => this.parameters[parameter.slice(1) - 1]),
    };
  }

  constant(type) {
    const { random } = this;
    const text = random.pick(random.chance(0.1) ? type.extreme : type.usual);
    const isPlainNumber = type.family === 'number' && /^-?[\d.]{1,11}$/.test(text);
    return random.oneOf(
      [isPlainNumber && 12, () => text],
      [type === VARCHAR && 12, () => quoted(text)],
      [6, () => `CAST(${quoted(text)} AS ${type.name})`],
      [2, () => `CAST($${this.parameters.push(text)} AS ${type.name})`],
      [1, () => `CAST(NULL AS ${type.name})`],
    );
  }

  /** A constant or a bare parameter, to compare with a term of this type. */
  private comparand(type) {
    const { random } = this;
    return random.oneOf(
      [8, () => this.constant(type)],
      [
        type.family === 'number' && 2,
        () => this.constant(typeNamed(random.pick(['BIGINT', 'DECIMAL(4,1)', 'DOUBLE']))),
      ],
      [type.family === 'number' && 2, () => `$${this.parameters.push(random.between(-1, 5))}`],
      [type === VARCHAR && 2, () => `$${this.parameters.push(random.pick(type.usual))}`],
    );
  }

  /** A column that can be compared with the term, or else a constant. */
  partner({ type }, columns) {
    const sameType = columns.filter((column) => column.type === type);
    const sameFamily = columns.filter((column) => column.type.family === type.family);
    const candidates = sameType.length > 0 && this.random.chance(0.6) ? sameType : sameFamily;
    return candidates.length > 0 ? this.random.pick(candidates).sql : this.constant(type);
  }

  /** A whole number may come out as the fraction that stands in for it. */
  coalesce(term, columns) {
    const partner = this.partner(term, columns);
    const { type } = columns.find(({ sql }) => sql === partner) ?? term;
    return {
      sql: `coalesce(${term.sql}, ${partner})`,
      type: isWholeType(term.type) && !isWholeType(type) ? type : term.type,
    };
  }

  value(columns, depth = 1) {
    const { random } = this;
    if (depth === 0 || random.chance(0.55)) return random.pick(columns);
    const term = this.value(columns, depth - 1);
    const { sql, type } = term;
    const isWhole = isWholeType(type);
    const like = (text) => ({ sql: text, type });
    return random.oneOf(
      [3, () => this.coalesce(term, columns)],
      [2, () => like(`CASE WHEN ${this.condition(columns, 0)} THEN ${sql} ELSE ${this.constant(type)} END`)],
      [1, () => like(`nullif(${sql}, ${this.constant(type)})`)],
      [1, () => ({ sql: `(${sql} IS NULL)`, type: BOOLEAN })],
      [type.family === 'number' && 3, () => like(`(${sql} ${random.pick(['+', '-'])} ${random.between(0, 2)})`)],
      [type.family === 'number' && 1, () => ({ sql: `TRY_CAST(${sql} AS INTEGER)`, type: INTEGER })],
      [isWhole && 2, () => like(`(${sql} % 3)`)],
      [isWhole && 1, () => ({ sql: `CAST(${sql} AS BIGINT)`, type: BIGINT })],
      [isWhole && 1, () => ({ sql: `(${sql} / 2)`, type: DOUBLE })],
      [type === VARCHAR && 2, () => like(random.pick([`lower(${sql})`, `(${sql} || 'b')`]))],
      [type === VARCHAR && 2, () => ({ sql: `length(${sql})`, type: BIGINT })],
      ...scalarFunctions(random, term, () => this.partner(term, columns)),
      ...timeFunctions(random, term),
    );
  }

  /** `subquery` makes a condition on a subquery, in the places that may have one. */
  condition(columns, depth, subquery = undefined) {
    const { random } = this;
    const inner = () => this.condition(columns, depth - 1, subquery);
    return random.oneOf(
      [8, () => this.test(this.value(columns, depth > 0 ? 1 : 0), columns)],
      [depth > 0 && 3, () => `(${random.list(2, 3, inner).join(random.pick([' OR ', ' OR ', ' AND ']))})`],
      [depth > 0 && 1, () => `(NOT ${inner()})`],
      [subquery !== undefined && 2, subquery],
    );
  }

  /** A condition on one term. */
  test(term, columns) {
    const { random } = this;
    const { sql, type } = term;
    const not = random.chance(0.25) ? 'NOT ' : '';
    const comparand = () => this.comparand(type);
    const text = random.oneOf(
      [10, () => `${sql} ${random.pick(COMPARISONS)} ${comparand()}`],
      [2, () => `${comparand()} ${random.pick(ORDERINGS)} ${sql}`],
      [4, () => `${sql} ${random.pick(COMPARISONS)} ${this.partner(term, columns)}`],
      [2, () => `${sql} ${not}BETWEEN ${this.constant(type)} AND ${this.constant(type)}`],
      [4, () => `${sql} ${not}IN (${random.list(1, 5, () => this.constant(type)).join(', ')})`],
      [4, () => `${sql} IS ${random.pick(['', 'NOT ', 'NOT '])}NULL`],
      [type === BOOLEAN && 6, () => `${not}${sql}`],
      [type === VARCHAR && 4, () => `${sql} ${not}LIKE '${random.pick(['a%', '%b%', '_', '%e_'])}'`],
      [1, () => random.pick(['true', 'true', '1 = 1', '1 = 0', 'NULL'])],
    );
    return `(${text})`;
  }

  aggregate(columns) {
    return randomAggregate(this.random, this, columns);
  }
}
