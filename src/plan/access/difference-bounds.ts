import { castTo } from '../../expr/coercion.js';
import { compare } from '../../expr/conditions.js';
import { bitsOf } from '../../expr/exact-type.js';
import { callExpr, type Expr, isRowIndependent } from '../../expr/expr.js';
import { BIGINT, decimal, isInteger, MAX_DECIMAL_PRECISION } from '../../types/sql-type.js';
import { type ColumnId, readsAny } from '../logical.js';

function isCall(expr: Expr, name: string, argCount: number): boolean {
  return expr.kind === 'call' && expr.name === name && expr.args.length === argCount;
}

/**
 * What a limit on the difference of two integers says about the one that is built: `a - b < 5` gives `a - 5 < b`, and
 * `abs(a - b) < 5` also gives `b < a + 5`. They are computed in a wider type, where nothing overflows.
 */
export function boundsOfDifference(conjunct: Expr, isBuilt: (id: ColumnId) => boolean): Expr[] {
  if (conjunct.kind !== 'compare' || !/^[<>]=?$/.test(conjunct.operator)) return [];
  const isLimitLast = isRowIndependent(conjunct.args[1]);
  const [measure, limit] = isLimitLast ? conjunct.args : conjunct.args.toReversed();
  const isAbsolute = isCall(measure, 'abs', 1);
  const difference = isAbsolute ? measure.args[0] : measure;
  const isBelow = conjunct.operator.startsWith('<') === isLimitLast;
  if (!isRowIndependent(limit) || !isCall(difference, '-', 2) || (isAbsolute && !isBelow)) return [];
  if (![limit, ...difference.args].every(({ type }) => isInteger(type))) return [];
  const type = bitsOf(limit.type) < bitsOf(BIGINT) ? BIGINT : decimal(MAX_DECIMAL_PRECISION, 0);
  const shifted = (name: '+' | '-', value: Expr): Expr => callExpr(name, type, [value, castTo(limit, type)]);
  const operator = `${isBelow ? '<' : '>'}${conjunct.operator.endsWith('=') ? '=' : ''}` as const;
  const operands = difference.args.map((operand) => castTo(operand, type));
  return (isAbsolute ? [operands, operands.toReversed()] : [operands]).map(([from, taken]) =>
    readsAny(from, isBuilt)
      ? compare(operator, from, shifted('+', taken))
      : compare(operator, shifted('-', from), taken),
  );
}
