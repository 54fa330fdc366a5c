import type { Expr } from '../../expr/expr.js';
import { rankCountOf } from '../../functions/window/bind-call.js';
import { isInteger } from '../../types/sql-type.js';
import { asColumnComparison, isUpperBound } from '../access/column-comparison.js';
import type { ColumnId, LogicalNode, WindowNode } from '../logical.js';
import { mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/** Each partition keeps this many scores, so that room for a chunk of new partitions is a few megabytes. */
const MAX_LIMIT = 128;

/** The highest value that the conjunct lets one of these columns have. */
function ceilingOf(conjunct: Expr, ids: readonly ColumnId[]): number {
  const comparison = asColumnComparison(conjunct, ids);
  if (!comparison || !(isUpperBound(comparison) || ['=', 'IN'].includes(comparison.operator))) return Infinity;
  const numbers = comparison.values.map((value) =>
    value.kind === 'constant' && isInteger(value.type) ? Number(value.value) : Infinity,
  );
  return numbers.reduce((most, number) => Math.max(most, number)) - Number(comparison.operator === '<');
}

/** Dropping the later rows of a partition must change none of the window's results for the first. */
function topNOf({ partitionBy, orderBy, calls }: WindowNode, conjuncts: readonly Expr[]): WindowNode['topN'] {
  if (!calls.every(({ call }) => rankCountOf(call))) return undefined;
  // Without an order all rows are peers, and only their numbers tell the first from the others.
  if (orderBy.length === 0 && (partitionBy.length === 0 || calls.some(({ call }) => rankCountOf(call) !== 'rows')))
    return undefined;
  const ranks = calls.filter(({ call }) => rankCountOf(call) !== 'groups').map(({ id }) => id);
  const count = conjuncts.reduce((least, conjunct) => Math.min(least, ceilingOf(conjunct, ranks)), Infinity);
  return count <= MAX_LIMIT ? { limit: Math.max(count, 1), by: orderBy.length > 0 ? 'order' : 'arrival' } : undefined;
}

/** Lets a window under a filter such as `row_number() <= 3` drop most other rows before it sorts. */
export function limitWindows(_: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'filter', (node) => {
    const { child, conjuncts } = node;
    const topN = child.kind === 'window' ? topNOf(child, conjuncts) : undefined;
    return child.kind === 'window' && topN ? { ...node, child: { ...child, topN } } : node;
  });
}
