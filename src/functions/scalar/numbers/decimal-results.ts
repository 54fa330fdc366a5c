// The precision and scale of DECIMAL results, which follow DuckDB's.

import { castTo } from '../../../expr/coercion.js';
import { asDecimal, digitsOfBoth } from '../../../expr/exact-type.js';
import type { Expr } from '../../../expr/expr.js';
import { callExpr } from '../../../expr/expr.js';
import { MorselError } from '../../../types/errors.js';
import { DOUBLE, decimal, MAX_DECIMAL_PRECISION, typeText } from '../../../types/sql-type.js';
import { MAX_I64_DIGITS } from '../../../types/type-table.js';

/** The narrowest DECIMAL of the scale that holds it: kernels widen as they go, which is faster than a cast. */
function asOperand(arg: Expr, scale: number): Expr {
  const own = asDecimal(arg.type);
  return castTo(arg, decimal(Math.min(own.precision - own.scale + scale, MAX_DECIMAL_PRECISION), scale));
}

export function bindSum(args: readonly Expr[], name: string): Expr {
  const { wholeDigits: whole, scale } = digitsOfBoth(args[0].type, args[1].type);
  const type = decimal(Math.min(whole + scale + 1, MAX_DECIMAL_PRECISION), scale);
  return callExpr(
    name,
    type,
    args.map((arg) => asOperand(arg, scale)),
  );
}

/** Operands that no one DECIMAL holds are divided as doubles. */
export function bindRemainder(args: readonly Expr[], name: string): Expr {
  const { wholeDigits: whole, scale } = digitsOfBoth(args[0].type, args[1].type);
  const common = whole + scale <= MAX_DECIMAL_PRECISION ? decimal(whole + scale, scale) : undefined;
  return callExpr(
    name,
    common ?? DOUBLE,
    args.map((arg) => castTo(arg, common ?? asDecimal(arg.type))),
  );
}

export function bindProduct(args: readonly Expr[], name: string): Expr {
  const factors = args.map((arg) => asDecimal(arg.type));
  const [left, right] = factors;
  const scale = left.scale + right.scale;
  if (scale > MAX_DECIMAL_PRECISION) {
    const product = factors.map(typeText).join(' * ');
    throw new MorselError('BINDER', `${product} needs ${scale} digits after the point: cast an operand to DOUBLE`);
  }
  // As in DuckDB, a product of 64-bit operands stays in 64 bits, and may overflow there.
  const staysNarrow = Math.max(left.precision, right.precision) <= MAX_I64_DIGITS && scale < MAX_I64_DIGITS;
  const precision = Math.min(left.precision + right.precision, staysNarrow ? MAX_I64_DIGITS : MAX_DECIMAL_PRECISION);
  return callExpr(
    name,
    decimal(precision, scale),
    factors.map((factor, index) => castTo(args[index], factor)),
  );
}

export function sumCanOverflow({ type }: Expr): boolean {
  return asDecimal(type).precision === MAX_DECIMAL_PRECISION;
}

export function productCanOverflow({ type }: Expr): boolean {
  return [MAX_I64_DIGITS, MAX_DECIMAL_PRECISION].includes(asDecimal(type).precision);
}
