import { typeNamed } from './types.js';

const [BOOLEAN, BIGINT, DOUBLE, VARCHAR] = ['BOOLEAN', 'BIGINT', 'DOUBLE', 'VARCHAR'].map(typeNamed);
const SPREADS = ['var_samp', 'var_pop', 'stddev_samp', 'stddev_pop'];
const RELATIONS = ['covar_samp', 'covar_pop', 'regr_avgx', 'regr_avgy', 'regr_sxx', 'regr_syy', 'regr_sxy'];
const FRACTIONS = ['0', '0.25', '0.5', '0.75', '1', '-0.25'];
const DIRECTIONS = ['', ' DESC', ' NULLS FIRST', ' DESC NULLS FIRST'];

/** In DOUBLE, or as an average, the widest numbers cancel differently in each order. */
const SUMMABLE = ['TINYINT', 'SMALLINT', 'INTEGER', 'DECIMAL(4,1)'];
/** The same goes for the squares of all but these. */
const SQUARABLE = ['TINYINT', 'DECIMAL(4,1)'];

/** An aggregate of `columns`, as a term. Those that depend on the order of rows are ordered by their own value. */
export function randomAggregate(random, expressions, columns) {
  const { sql, type } = expressions.value(columns);
  const argument = `${random.chance(0.2) ? 'DISTINCT ' : ''}${sql}`;
  const call = (names, inside = argument) =>
    `${random.pick(names)}(${inside})${random.chance(0.2) ? ` FILTER (WHERE ${expressions.condition(columns, 0)})` : ''}`;
  const ordered = () => `${argument} ORDER BY ${sql}${random.pick(DIRECTIONS)}`;
  const rounded = (text) => ({ sql: `round(${text} + 1e-7, 3)`, type: DOUBLE });
  const isSummable = SUMMABLE.includes(type.name);
  const isSquarable = SQUARABLE.includes(type.name);
  const isWhole = ['TINYINT', 'SMALLINT', 'INTEGER', 'BIGINT'].includes(type.name);
  return random.oneOf(
    [4, () => ({ sql: call(['count'], '*'), type: BIGINT })],
    [4, () => ({ sql: call(['count']), type: BIGINT })],
    [6, () => ({ sql: call(['min', 'max']), type })],
    [isSummable && 8, () => ({ sql: `CAST(${call(['sum'])} AS DECIMAL(18,2))`, type: typeNamed('DECIMAL(18,2)') })],
    [isSummable && 2, () => rounded(call(['avg']))],
    [isSummable && 2, () => rounded(call(['quantile_cont'], `${argument}, ${random.pick(FRACTIONS)}`))],
    [isSummable && 1, () => rounded(call(['median']))],
    [isSquarable && 3, () => rounded(call(SPREADS))],
    [
      isSquarable && 3,
      () => rounded(call(RELATIONS, `${argument}, CAST(${expressions.condition(columns, 0)} AS INTEGER)`)),
    ],
    [isWhole && 1, () => ({ sql: call(['bit_and', 'bit_or', 'bit_xor']), type })],
    [1, () => ({ sql: call(['quantile_disc'], `${argument}, ${random.pick(FRACTIONS)}`), type })],
    [2, () => ({ sql: call(['first', 'last', 'any_value'], ordered()), type })],
    [1, () => ({ sql: call(['arg_min', 'arg_max'], `${argument}, ${sql}`), type })],
    [type === VARCHAR && 3, () => ({ sql: call(['string_agg'], ordered()), type })],
    [
      1,
      () => ({
        sql: call(['bool_and', 'bool_or'], `CAST(${expressions.condition(columns, 0)} AS BOOLEAN)`),
        type: BOOLEAN,
      }),
    ],
  );
}
