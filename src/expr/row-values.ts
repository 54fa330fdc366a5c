// Comparing two rows that are written out becomes comparisons of their fields, which indexes and joins can serve.

import { MorselError } from '../types/errors.js';
import { isTuple } from '../types/sql-type.js';
import type { Comparison } from '../wasm/vector-operations.js';
import { compare, conjunction, isNull, not } from './conditions.js';
import type { Expr } from './expr.js';
import { tupleExpr } from './nested.js';

export function isRow({ kind, type }: Expr): boolean {
  return kind === 'pack' && isTuple(type);
}

function isEqual(left: Expr, right: Expr): Expr {
  // Beside a constant that is not NULL, plain equality says the same, and an index can serve that.
  const isPlain = right.kind === 'constant' && right.value !== null && left.kind === 'column';
  return isPlain
    ? conjunction('and', [compare('=', left, right), not(isNull(left))])
    : compare('IS NOT DISTINCT FROM', left, right);
}

/** NULL is the greatest value. */
function isLess(left: Expr, right: Expr): Expr {
  const beforeValue = conjunction('or', [isNull(right), compare('<', left, right)]);
  return conjunction('and', [not(isNull(left)), beforeValue]);
}

function pairs(left: Expr, right: Expr): (readonly [Expr, Expr])[] {
  if (left.args.length === right.args.length)
    return left.args.flatMap((field, index) =>
      isRow(field) && isRow(right.args[index])
        ? pairs(field, right.args[index])
        : [[field, right.args[index]] as const],
    );
  throw new MorselError('BINDER', 'A row value can only be compared with a row of as many values');
}

/** As in DuckDB, a NULL field equals another and comes after every value, so the answer is never NULL. */
export function compareRows(operator: Comparison, left: Expr, right: Expr): Expr {
  if (operator === '>') return compareRows('<', right, left);
  if (operator === '>=') return not(compareRows('<', left, right));
  if (operator === '<=') return not(compareRows('<', right, left));
  const fields = pairs(left, right);
  if (operator === '<') {
    const decide = (later: Expr, [a, b]: readonly [Expr, Expr]): Expr =>
      conjunction('or', [isLess(a, b), conjunction('and', [isEqual(a, b), later])]);
    return fields.reduceRight(decide, conjunction('or', []));
  }
  const equal = conjunction(
    'and',
    fields.map(([a, b]) => isEqual(a, b)),
  );
  return operator === '=' || operator === 'IS NOT DISTINCT FROM' ? equal : not(equal);
}

/** With a row of a subquery, equality is the standard's: NULL where a NULL field leaves it open. */
export function compareWithQueryRow(operator: Comparison, left: Expr, values: readonly Expr[]): Expr {
  if (values.length === 1) return compare(operator, left, values[0]);
  const right = tupleExpr(values);
  if (!isRow(left)) return compare(operator, left, right);
  if (operator !== '=' && operator !== '<>') return compareRows(operator, left, right);
  return conjunction(
    operator === '=' ? 'and' : 'or',
    pairs(left, right).map(([a, b]) => compare(operator, a, b)),
  );
}
