import { compare, inList } from '../../expr/conditions.js';
import { columnsOf, type Expr } from '../../expr/expr.js';
import { exprKey } from '../../expr/expr-key.js';
import { canFail } from '../../functions/properties.js';
import type { ColumnId, Computed, LogicalNode } from '../logical.js';
import { asColumnComparison, type ColumnComparison, columnUnder } from '../optimize/column-comparison.js';
import type { PlanContext } from '../plan-context.js';
import { simplify } from './simplify.js';

/** A longer list makes no key ranges, and testing it twice costs about what it saves. */
const MAX_LIST_ITEMS = 1024;
/** Each is copied to every equal column, and further ones hardly narrow a scan. */
const MAX_RESTRICTIONS = 8;

/** A comparison of a column with values that are the same in every row. It cannot fail. */
export type Restriction = Omit<ColumnComparison, 'conjunct'>;

export function restrictionsIn(conjuncts: readonly Expr[]): Restriction[] {
  return conjuncts.flatMap((conjunct) => {
    const comparison =
      conjunct.args.length <= MAX_LIST_ITEMS + 1 && asColumnComparison(conjunct, [...columnsOf(conjunct)]);
    return comparison && comparison.operator !== '<>' && !canFail(conjunct) ? comparison : [];
  });
}

function onCopies(restrictions: readonly Restriction[], computed: readonly Computed[]): Restriction[] {
  return computed.flatMap(({ id, expr }) =>
    expr.kind === 'column'
      ? restrictions.filter((known) => known.id === expr.index).map((known) => ({ ...known, id }))
      : [],
  );
}

/** Those that every row of the node is known to pass. */
export function restrictionsOf(node: LogicalNode): Restriction[] {
  switch (node.kind) {
    case 'filter':
      return [...restrictionsOf(node.child), ...restrictionsIn(node.conjuncts)];
    case 'extend': {
      const below = restrictionsOf(node.child);
      return [...below, ...onCopies(below, node.computed)];
    }
    case 'aggregate':
      return onCopies(restrictionsOf(node.child), node.keys);
    case 'sort':
    case 'limit':
      return restrictionsOf(node.child);
    case 'join':
      if (node.type !== 'inner') return node.type === 'full' ? [] : restrictionsOf(node.left);
      return [...restrictionsOf(node.left), ...restrictionsOf(node.right), ...restrictionsIn(node.conditions)];
    default:
      return [];
  }
}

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
