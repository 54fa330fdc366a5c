import { call, castTo, unify } from '../../expr/build.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import { AGGREGATE_NAMES, aggregateExpr } from '../../operators/aggregate/functions.js';
import type { FrameOffset, WindowCall } from '../../operators/window/window-call.js';
import type { Expression } from '../../sql/ast.js';
import type { Frame, FrameBound } from '../../sql/window-ast.js';
import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import { BIGINT, DATE, DOUBLE, isInteger, type SqlType, typeText } from '../../types/sql-type.js';
import type { PlanContext } from '../plan-context.js';
import type { WindowOrdering } from '../window-node.js';
import { bindAggregateParts } from './bind-aggregate.js';
import type { Call } from './select-calls.js';

interface Overload {
  readonly parameters: readonly ('ANY' | 'BIGINT')[];
  /** Without one, the result is a value of the first argument. */
  readonly type?: SqlType;
}

const COUNTING: Overload[] = [{ parameters: [], type: BIGINT }];
const FRACTION: Overload[] = [{ parameters: [], type: DOUBLE }];
const EDGE: Overload[] = [{ parameters: ['ANY'] }];
const NTH: Overload[] = [{ parameters: ['ANY', 'BIGINT'] }];
const SHIFT: Overload[] = [...EDGE, ...NTH, { parameters: ['ANY', 'BIGINT', 'ANY'] }];

/** Those that are not aggregates. */
export const WINDOW_FUNCTIONS: ReadonlyMap<string, readonly Overload[]> = new Map(
  Object.entries({
    row_number: COUNTING,
    rank: COUNTING,
    dense_rank: COUNTING,
    percent_rank: FRACTION,
    cume_dist: FRACTION,
    ntile: [{ parameters: ['BIGINT'], type: BIGINT }],
    lag: SHIFT,
    lead: SHIFT,
    first_value: EDGE,
    last_value: EDGE,
    nth_value: NTH,
  }),
);

const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ['first', 'first_value'],
  ['last', 'last_value'],
  ['rank_dense', 'dense_rank'],
]);

export const WHOLE_PARTITION: Frame<never> = { unit: 'ROWS', start: { side: 'preceding' }, end: { side: 'following' } };
export const DEFAULT_FRAME: Frame<never> = { unit: 'RANGE', start: { side: 'preceding' }, end: { side: 'current' } };

export function windowCall(name: string, args: readonly Expr[]): Omit<WindowCall, 'frame'> {
  const overloads = WINDOW_FUNCTIONS.get(name) ?? [];
  const overload = overloads.find(
    ({ parameters }) =>
      parameters.length === args.length &&
      args.every(({ type }, index) => parameters[index] === 'ANY' || isInteger(type) || type.name === 'NULL'),
  );
  if (!overload) {
    const given = args.map(({ type }) => typeText(type)).join(', ');
    const signatures = overloads.map(({ parameters }) => `\n  ${name}(${parameters.join(', ')})`).join('');
    throw new MorselError('BINDER', `There is no ${name}(${given}). These signatures exist:${signatures}`);
  }
  if (overload.type) return { name, type: overload.type, args: args.map((arg) => castTo(arg, BIGINT)) };
  const [first, distance = constantExpr(1n, BIGINT), otherwise = constantExpr(null, first.type)] = args;
  const type = first.type.name === 'NULL' ? otherwise.type : first.type;
  return { name, type, operand: castTo(first, type), args: [castTo(distance, BIGINT), castTo(otherwise, type)] };
}

/** The part before `OVER`. `add` gives the column in which a call's results will be. */
export function bindWindowCall(
  context: PlanContext,
  node: Call,
  bind: (expression: Expression) => Expr,
  add: (call: Omit<WindowCall, 'frame'>) => Expr,
): Expr {
  const { distinct, star, ignoresNulls, filter, orderBy, at } = node;
  const name = (!filter && !orderBy && SYNONYMS.get(node.name)) || node.name;
  const isAggregate = !WINDOW_FUNCTIONS.has(name);
  if (isAggregate && !AGGREGATE_NAMES.includes(name)) {
    const hint = didYouMean(name, [...WINDOW_FUNCTIONS.keys(), ...AGGREGATE_NAMES]);
    throw context.error('BINDER', `"${name}" is neither a window function nor an aggregate.${hint}`, at);
  }
  const takesValue = !isAggregate && !WINDOW_FUNCTIONS.get(name)?.[0].type;
  const refused =
    (star && name !== 'count' && '*') ||
    (!isAggregate && ((distinct && 'DISTINCT') || (filter && 'FILTER'))) ||
    (!takesValue && ignoresNulls !== undefined && 'IGNORE NULLS or RESPECT NULLS');
  if (refused) throw context.error('BINDER', `${name} does not take ${refused}`, at);
  if (isAggregate) {
    const parts = bindAggregateParts(context, node, bind);
    return aggregateExpr(name, parts.args, parts, (aggregate) =>
      add({ name, type: aggregate.type, args: [], aggregate }),
    );
  }
  if (orderBy) throw context.error('UNSUPPORTED', `ORDER BY inside the parentheses of ${name} is not supported`, at);
  return add({ ...windowCall(name, node.args.map(bind)), ignoresNulls });
}

export function bindFrame(
  { unit, start, end, exclude }: Frame,
  orderBy: readonly WindowOrdering[],
  bind: (expression: Expression) => Expr,
): Frame<FrameOffset> {
  const bindBound = ({ side, offset }: FrameBound): FrameBound<FrameOffset> => {
    if (!offset) return { side };
    if (unit !== 'RANGE') return { side, offset: { value: castTo(bind(offset), BIGINT) } };
    if (orderBy.length !== 1)
      throw new MorselError('BINDER', 'A RANGE frame with an offset needs exactly one ORDER BY expression');
    const [{ expr: given, descending }] = orderBy;
    // Arithmetic on a TIME goes round the clock, and a frame must not, so the times are put on one day.
    const expr = given.type.name === 'TIME' ? call('+', [constantExpr(0, DATE), given]) : given;
    // Widened, so that a bound may lie beyond the key's type.
    const wide = isInteger(expr.type) ? castTo(expr, BIGINT) : expr;
    const [key, value] = unify(
      [expr, call((side === 'preceding') === descending ? '+' : '-', [wide, bind(offset)])],
      'RANGE',
    );
    return { side, offset: { key, value } };
  };
  return { unit, start: bindBound(start), end: bindBound(end), exclude };
}
