import { Physical } from '../../bindings/generated.js';
import { isExact, scaleOf } from '../../expr/exact-type.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import { BOOLEAN, isUhugeint, physicalOf } from '../../types/sql-type.js';
import type { Comparison } from '../../wasm/vector-operations.js';
import { type ColumnId, readsAny } from '../logical.js';
import type { ColumnComparison } from './access-path.js';

const MIRRORED: Partial<Record<Comparison, ColumnComparison['operator']>> = {
  '=': '=',
  '<>': '<>',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

/** Sees through a cast that keeps each value's ordinal and its place in a rowkey, such as INTEGER to BIGINT. */
export function columnUnder(expr: Expr): ColumnId | undefined {
  if (expr.kind === 'column') return expr.index;
  if (expr.kind !== 'cast' || !isExact(expr.type) || isUhugeint(expr.type) || canFail({ ...expr, orNull: false }))
    return undefined;
  const [{ type: from }] = expr.args;
  const keepsForm = (physicalOf(from) === Physical.I128) === (physicalOf(expr.type) === Physical.I128);
  return isExact(from) && scaleOf(from) === scaleOf(expr.type) && keepsForm ? columnUnder(expr.args[0]) : undefined;
}

export function asColumnComparison(conjunct: Expr, ids: readonly ColumnId[]): ColumnComparison | undefined {
  const match = (
    column: Expr,
    operator: ColumnComparison['operator'] | undefined,
    values: readonly Expr[],
  ): ColumnComparison | undefined => {
    const id = columnUnder(column);
    if (operator === undefined || id === undefined || !ids.includes(id)) return undefined;
    return values.some((value) => readsAny(value, (other) => ids.includes(other)))
      ? undefined
      : { conjunct, id, operator, values };
  };
  const [left, right] = conjunct.args;
  switch (conjunct.kind) {
    case 'compare': {
      const mirrored = MIRRORED[conjunct.operator];
      return (
        match(left, mirrored && (conjunct.operator as ColumnComparison['operator']), [right]) ??
        match(right, mirrored, [left])
      );
    }
    case 'in':
      return match(left, conjunct.args.length === 2 ? '=' : 'IN', conjunct.args.slice(1));
    case 'column':
      return match(conjunct, '=', [constantExpr(1, BOOLEAN)]);
    case 'not':
      return match(left, '=', [constantExpr(0, BOOLEAN)]);
    default:
      return undefined;
  }
}

export function columnComparisonsOf(conjuncts: readonly Expr[], ids: readonly ColumnId[]): ColumnComparison[] {
  return conjuncts.flatMap((conjunct) => asColumnComparison(conjunct, ids) ?? []);
}

export function isLowerBound({ operator }: Pick<ColumnComparison, 'operator'>): boolean {
  return operator === '>' || operator === '>=';
}

export function isUpperBound({ operator }: Pick<ColumnComparison, 'operator'>): boolean {
  return operator === '<' || operator === '<=';
}
