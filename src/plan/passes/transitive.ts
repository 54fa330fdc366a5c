import { compare, inList } from '../../expr/conditions.js';
import type { Expr } from '../../expr/expr.js';
import { exprKey } from '../../expr/expr-key.js';
import { canFail } from '../../functions/properties.js';
import { columnUnder } from '../access/column-comparison.js';
import type { ColumnId } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import type { Restriction } from '../properties/restrictions.js';
import { simplify } from './simplify.js';

/** Each is copied to every equal column, and further ones hardly narrow a scan. */
const MAX_RESTRICTIONS = 8;

/** For each column of an equality, all the columns that it equals, itself included. */
function equalColumns(conditions: readonly Expr[]): Map<ColumnId, ColumnId[]> {
  const classes = new Map<ColumnId, ColumnId[]>();
  for (const condition of conditions) {
    if (condition.kind !== 'compare' || !['=', 'IS NOT DISTINCT FROM'].includes(condition.operator)) continue;
    const [left, right] = condition.args.map(columnUnder);
    if (left === undefined || right === undefined) continue;
    const merged = [...new Set([...(classes.get(left) ?? [left]), ...(classes.get(right) ?? [right])])];
    for (const id of merged) classes.set(id, merged);
  }
  return classes;
}

/** Equal columns may differ in width, so a constant's type is left out. */
function testKey({ operator, values }: Restriction): string {
  return JSON.stringify([
    operator,
    values.map((value) => (value.kind === 'constant' ? String(value.value) : exprKey(value))),
  ]);
}

/** The further conjuncts that follow from the known restrictions through the equalities among the conditions. */
export function transitiveFilters(
  context: PlanContext,
  conditions: readonly Expr[],
  known: readonly Restriction[],
): Expr[] {
  if (known.length === 0) return [];
  const filters: Expr[] = [];
  for (const ids of new Set(equalColumns(conditions).values())) {
    const own = known.filter(({ id }) => ids.includes(id));
    const present = new Set(own.map((restriction) => restriction.id + testKey(restriction)));
    const tests = [...new Map(own.map((restriction) => [testKey(restriction), restriction]))];
    for (const [key, { operator, values }] of tests.slice(0, MAX_RESTRICTIONS)) {
      for (const id of ids.filter((other) => !present.has(other + key))) {
        const column = context.exprOf(id);
        filters.push(
          simplify(context, operator === 'IN' ? inList(column, values) : compare(operator, column, values[0])),
        );
      }
    }
  }
  return filters.filter((filter) => !canFail(filter));
}
