import { columnsOf, type Expr, isVolatile } from '../../expr/expr.js';
import { type ColumnTest, MAX_PUSHED_TERMS } from '../../operators/scan/table-access.js';
import { isString } from '../../types/sql-type.js';
import type { ColumnId } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import type { ColumnTerm } from './access-path.js';
import { asColumnComparison, isLowerBound, isUpperBound } from './column-comparison.js';
import { boundOf } from './index-match.js';

/** The smallest and largest of a longer list would hardly rule out a block. */
const MAX_BOUNDED_LIST = 1024;

function testOf(context: PlanContext, conjunct: Expr, id: ColumnId): ColumnTest | undefined {
  const negated = conjunct.kind === 'not' ? conjunct.args[0] : undefined;
  const nullTest = negated ?? conjunct;
  if (nullTest.kind === 'isNull' && nullTest.args[0].kind === 'column')
    return { kind: negated ? 'isNotNull' : 'isNull' };
  // All that a struct's own segment tells is where it is NULL.
  if (context.columns[id].fields) return undefined;
  const comparison = asColumnComparison(conjunct, [id]);
  if (!comparison || comparison.values.length > MAX_BOUNDED_LIST) {
    return isString(context.columns[id].type) ? { kind: 'other' } : undefined;
  }
  if (comparison.operator === 'IN') return { kind: 'among', values: comparison.values };
  if (comparison.operator === '<>') return { kind: 'unequal', value: comparison.values[0] };
  const bounds = [boundOf(comparison)];
  return {
    kind: 'range',
    lower: isUpperBound(comparison) ? [] : bounds,
    upper: isLowerBound(comparison) ? [] : bounds,
  };
}

/** The conjuncts on one column that a scan can test in stored form. All the bounds on a column make one term. */
export function pushedTermsOf(context: PlanContext, conjuncts: readonly Expr[]): ColumnTerm[] {
  const terms: ColumnTerm[] = [];
  for (const conjunct of conjuncts) {
    const [id, ...otherIds] = columnsOf(conjunct);
    const test =
      id !== undefined && otherIds.length === 0 && !isVolatile(conjunct) ? testOf(context, conjunct, id) : undefined;
    if (!test) continue;
    const earlier = terms.findIndex((term) => term.id === id && term.test.kind === 'range');
    const other = terms[earlier]?.test;
    if (test.kind === 'range' && other?.kind === 'range') {
      const merged = { ...test, lower: [...other.lower, ...test.lower], upper: [...other.upper, ...test.upper] };
      terms[earlier] = { id, test: merged, conjuncts: [...terms[earlier].conjuncts, conjunct] };
    } else if (terms.length < MAX_PUSHED_TERMS) {
      terms.push({ id, test, conjuncts: [conjunct] });
    }
  }
  return terms;
}
