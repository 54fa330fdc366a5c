import { MAX_EXACT_DOUBLE_SCALE, Physical } from '../bindings/generated.js';
import {
  BIGINT,
  DOUBLE,
  decimal,
  HUGEINT,
  INTEGER,
  isDoublePrecision,
  MAX_DECIMAL_PRECISION,
  physicalOf,
  type SqlType,
  sameType,
  UHUGEINT,
  VARCHAR,
} from '../types/sql-type.js';
import type { Scalar } from '../types/value.js';
import { holds, isExact, POWERS_OF_TEN, scaleOf } from './exact-type.js';
import { constantExpr, type Expr } from './expr.js';

/** `1` takes a narrower type from its neighbour, and `1::INTEGER` does not. Only binding tells them apart. */
const integerLiterals = new WeakSet<Expr>();

/** The text may start with a minus sign. */
export function numberLiteral(text: string): Expr {
  const plain = text.replaceAll('_', '');
  const parts = /^(-?)(\d*)(\.(\d*))?$/.exec(plain);
  if (!parts) return constantExpr(Number(plain), DOUBLE);
  const [, sign, whole, point, fraction = ''] = parts;
  const scaled = BigInt(sign + whole + fraction);
  const integer = [INTEGER, BIGINT, HUGEINT, UHUGEINT].find((type) => holds(type, scaled));
  if (point) {
    const precision = whole.length + fraction.length;
    if (precision <= MAX_DECIMAL_PRECISION) return constantExpr(scaled, decimal(precision, fraction.length));
  } else if (integer) {
    const literal = constantExpr(integer === INTEGER ? Number(scaled) : scaled, integer);
    integerLiterals.add(literal);
    return literal;
  }
  return constantExpr(Number(plain), DOUBLE);
}

export function isIntegerLiteral(expr: Expr): boolean {
  return integerLiterals.has(expr);
}

/** Text that is given with the query takes the type that its place asks for. */
export function isTextLiteral(expr: Expr): boolean {
  return sameType(expr.type, VARCHAR) && (expr.kind === 'constant' || expr.kind === 'parameter');
}

/** The same number as a constant of another type. Gives nothing for other expressions, or if digits would be lost. */
export function convertExactly(expr: Expr, type: SqlType): Expr | undefined {
  if (expr.kind !== 'constant' || !isExact(expr.type) || expr.value === null) return undefined;
  const value = BigInt(expr.value as Scalar);
  const shift = scaleOf(type) - scaleOf(expr.type);
  if (isDoublePrecision(type)) {
    const roundsOnce = Number.isSafeInteger(Number(value)) && -shift <= MAX_EXACT_DOUBLE_SCALE;
    return roundsOnce ? constantExpr(Number(value) / POWERS_OF_TEN[-shift], type) : undefined;
  }
  if (!isExact(type)) return undefined;
  const unit = 10n ** BigInt(Math.abs(shift));
  if (shift < 0 && value % unit !== 0n) return undefined;
  const scaled = shift < 0 ? value / unit : value * unit;
  if (!holds(type, scaled)) return undefined;
  return constantExpr(physicalOf(type) === Physical.I32 ? Number(scaled) : scaled, type);
}
