// What a limit on a difference says about the operand that a join builds on: `a - b < 5` gives `a - 5 < b`, and
// `abs(a - b) < 5` also gives `b < a + 5`. The limit itself is still tested, so a bound may let more rows pass.

import { castTo } from '../../expr/coercion.js';
import { caseWhen, compare } from '../../expr/conditions.js';
import { alwaysFits, asDecimal, bitsOf, isExact, scaleOf } from '../../expr/exact-type.js';
import { callExpr, constantExpr, type Expr, isRowIndependent } from '../../expr/expr.js';
import { BUILT_INS } from '../../functions/catalog.js';
import { call } from '../../functions/scalar/call.js';
import type { ScalarFunction } from '../../functions/scalar/scalar-function.js';
import {
  BIGINT,
  DOUBLE,
  decimal,
  isDateType,
  isFloating,
  isInteger,
  isSinglePrecision,
  MAX_DECIMAL_PRECISION,
  type SqlType,
  sameType,
  TIMESTAMP,
} from '../../types/sql-type.js';
import { sameExpr } from '../computed.js';
import { type ColumnId, readsAny } from '../logical.js';
import { isInequality } from '../properties/selectivity.js';

/** Widens a limit by more than the rounding of a difference of FLOATs. */
const ROUNDING_SLACK = constantExpr(2 ** -20, DOUBLE);

/** A comparison of `difference`, or of its absolute value, with a value that is the same for all rows. */
interface Limit {
  readonly difference: Expr;
  readonly value: Expr;
  readonly isAbsolute: boolean;
  readonly isUpper: boolean;
  readonly isStrict: boolean;
}

/** A limit in terms of numbers of one type, in which `from - taken` is the difference. */
interface Numbers {
  readonly from: Expr;
  readonly taken: Expr;
  readonly margin: Expr;
}

function roleOf(expr: Expr): ScalarFunction['inDifference'] {
  return expr.kind === 'call' && expr.definition === undefined
    ? BUILT_INS.get('scalar', expr.name).inDifference
    : undefined;
}

function withoutWidening(expr: Expr): Expr {
  const from = expr.kind === 'cast' ? expr.args[0].type : undefined;
  const keepsValue =
    from && isExact(from) && isExact(expr.type) && scaleOf(from) <= scaleOf(expr.type) && alwaysFits(from, expr.type);
  return keepsValue ? expr.args[0] : expr;
}

/** Arithmetic on FLOATs is that on DOUBLEs, and then a rounding, which the slack covers. */
function withoutRounding(expr: Expr): Expr {
  return roleOf(expr) === 'rounding' ? expr.args[0] : expr;
}

function limitOf(conjunct: Expr): Limit | undefined {
  if (!isInequality(conjunct)) return undefined;
  const isValueLast = isRowIndependent(conjunct.args[1]);
  const [operand, value] = isValueLast ? conjunct.args : conjunct.args.toReversed();
  const measure = withoutRounding(withoutWidening(operand));
  const isAbsolute = roleOf(measure) === 'magnitude';
  const isUpper = conjunct.operator.startsWith('<') === isValueLast;
  if (!isRowIndependent(value) || (isAbsolute && !isUpper)) return undefined;
  const signed = isAbsolute ? measure.args[0] : measure;
  const difference = withoutRounding(
    isSinglePrecision(operand.type) && signed.kind === 'cast' ? signed.args[0] : signed,
  );
  return { difference, value, isAbsolute, isUpper, isStrict: !conjunct.operator.endsWith('=') };
}

/** The two numbers that a difference subtracts, and then the limit in their unit. Moments are counted from 1970. */
function termsOf({ difference, value }: Limit): readonly Expr[] | undefined {
  if (roleOf(difference) === 'boundaries' && difference.args.length === 3) {
    const [unit, start, end] = difference.args;
    // Weeks are counted from the start, where other periods are fixed in the calendar.
    if (unit.kind !== 'constant' || String(unit.value).endsWith('week')) return undefined;
    const periodOf = (moment: Expr): Expr => ({ ...difference, args: [unit, constantExpr(0n, moment.type), moment] });
    return [periodOf(end), periodOf(start), value];
  }
  if (difference.kind !== 'call' || difference.name !== '-' || difference.args.length !== 2) return undefined;
  const { args } = difference;
  if (args.every(({ type }) => isDateType(type)))
    return [...args.map((date) => call('-', [date, constantExpr(0, date.type)])), value];
  if (args.every(({ type }) => sameType(type, TIMESTAMP)))
    return [...args, value].map((term) => callExpr('epoch_us', BIGINT, [term]));
  return [...args, value];
}

/** A type in which the sum of any two values of these types is exact, if there is one. */
function roomyTypeOf(types: readonly SqlType[]): SqlType | undefined {
  if (types.every((type) => isInteger(type) && bitsOf(type) < bitsOf(BIGINT))) return BIGINT;
  const decimals = types.map(asDecimal);
  const scale = Math.max(...decimals.map(scaleOf));
  const precision = Math.max(...decimals.map((type) => type.precision - type.scale)) + 1 + scale;
  return precision <= MAX_DECIMAL_PRECISION ? decimal(precision, scale) : undefined;
}

function exactNumbersOf(terms: readonly Expr[]): Numbers | undefined {
  const type = terms.every(({ type }) => isExact(type)) ? roomyTypeOf(terms.map(({ type }) => type)) : undefined;
  const [from, taken, margin] = type ? terms.map((term) => castTo(term, type)) : [];
  return from && { from, taken, margin };
}

function floatingNumbersOf(terms: readonly Expr[], { isUpper }: Limit): Numbers {
  const [from, taken, value] = terms.map((term) => castTo(term, DOUBLE));
  return { from, taken, margin: call(isUpper ? '+' : '-', [value, call('*', [call('abs', [value]), ROUNDING_SLACK])]) };
}

/** A NaN is above every number, so a difference that is one meets a lower limit whatever its operands are. */
function rulesOutNaN(conditions: readonly Expr[], { difference }: Limit): boolean {
  return conditions.map(limitOf).some((other) => {
    const isNumber = other?.value.kind === 'constant' && !Number.isNaN(other.value.value);
    return isNumber && other.isUpper && sameExpr(other.difference, difference);
  });
}

/** Infinities that cancel give a NaN, which as a lower bound would let nothing pass. */
function orNoLowerBound(bound: Expr): Expr {
  const when = compare('=', bound, constantExpr(Number.NaN, DOUBLE));
  return caseWhen([{ when, result: constantExpr(-Infinity, DOUBLE) }], bound);
}

/** The bounds that one of a join's conditions implies, each with the built operand by itself on one side. */
export function boundsOfDifference(
  conjunct: Expr,
  conditions: readonly Expr[],
  isBuilt: (id: ColumnId) => boolean,
): Expr[] {
  const limit = limitOf(conjunct);
  const terms = limit && termsOf(limit);
  if (!limit || !terms) return [];
  const isRounded = terms.every(({ type }) => isFloating(type));
  if (isRounded && !limit.isUpper && !rulesOutNaN(conditions, limit)) return [];
  const numbers = isRounded ? floatingNumbersOf(terms, limit) : exactNumbersOf(terms);
  if (!numbers) return [];
  const { margin } = numbers;
  const bound = (built: Expr, isUpper: boolean, name: '+' | '-', probe: Expr): Expr => {
    const value = callExpr(name, margin.type, [probe, margin]);
    const operator = `${isUpper ? '<' : '>'}${limit.isStrict && !isRounded ? '' : '='}` as const;
    return compare(operator, built, isRounded && !isUpper ? orNoLowerBound(value) : value);
  };
  const operands = [numbers.from, numbers.taken];
  return (limit.isAbsolute ? [operands, operands.toReversed()] : [operands]).map(([from, taken]) =>
    readsAny(from, isBuilt) ? bound(from, limit.isUpper, '+', taken) : bound(taken, !limit.isUpper, '-', from),
  );
}
