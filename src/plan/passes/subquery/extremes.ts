import { conjunction, isNull } from '../../../expr/conditions.js';
import { type Expr, isVolatile } from '../../../expr/expr.js';
import { unkeyed } from '../../../expr/ordering.js';
import { aggregateCall } from '../../../functions/aggregate/bind-call.js';
import { canFail } from '../../../functions/properties.js';
import { type HashKey, hashKeysOf } from '../../access/hash-keys.js';
import { chooseIndexProbe } from '../../access/index-match.js';
import { Grouping } from '../../grouping.js';
import {
  type ColumnId,
  exprsOf,
  givesPairs,
  type JoinNode,
  type LogicalNode,
  mapNodes,
  readsAny,
} from '../../logical.js';
import { mapExprs } from '../../map-exprs.js';
import type { PlanContext } from '../../plan-context.js';
import { outputOf } from '../../properties/columns.js';
import { keyedPairsOf } from '../../properties/keyed-pairs.js';
import { estimateRows } from '../../properties/row-count.js';

/** With fewer pairs than this for each row of the two sides, comparing them costs no more than grouping. */
const MIN_PAIRS_PER_ROW = 4;

/** The extremes of a list that settle whether a comparison holds with any of its values, where the list comes first. */
const DECIDERS: Partial<Record<string, readonly string[]>> = {
  '<': ['min'],
  '<=': ['min'],
  '>': ['max'],
  '>=': ['max'],
  '<>': ['min', 'max'],
};

function isWorthGrouping(
  context: PlanContext,
  { left, right, conditions, test }: JoinNode,
  keys: readonly HashKey[],
): boolean {
  const [leftRows, rightRows] = [left, right].map((side) => estimateRows(context, side));
  // An index that covers the inequality too answers each left row with one probe.
  if (!test && leftRows < rightRows && chooseIndexProbe(context, right, conditions)?.residual.length === 0)
    return false;
  return keys.length === 0 || keyedPairsOf(context, keys, left, right) >= MIN_PAIRS_PER_ROW * (leftRows + rightRows);
}

function withExtremes(context: PlanContext, join: JoinNode): JoinNode {
  const { right, conditions, test } = join;
  if (givesPairs(join.type) || exprsOf(join).some(isVolatile)) return join;
  const rightIds = outputOf(right);
  const isRight = (id: ColumnId): boolean => rightIds.has(id);
  const { keys } = hashKeysOf({ conditions }, isRight);
  const others = exprsOf(join).filter(
    (expr) => readsAny(expr, isRight) && !keys.some(({ conjunct }) => conjunct === expr),
  );
  const [comparison] = others;
  if (others.length !== 1 || comparison.kind !== 'compare') return join;
  const at = readsAny(comparison.args[0], isRight) ? 0 : 1;
  const value = comparison.args[at];
  const deciders = DECIDERS[comparison.operator];
  if (!deciders || readsAny(value, (id) => !isRight(id)) || readsAny(comparison.args[1 - at], isRight)) return join;
  // The grouping computes the value of every row, and the join only of the rows that meet a left row.
  if (exprsOf(join).length > 1 && canFail(value)) return join;
  if (!isWorthGrouping(context, join, keys)) return join;

  const grouping = new Grouping(context);
  for (const key of keys) grouping.addKey(key.right);
  // A NULL makes a test unknown, so the rows that have one form a group, whose extremes are NULL.
  if (comparison === test) grouping.addKey(isNull(value));
  const names = at === 0 || deciders.length > 1 ? deciders : [deciders[0] === 'min' ? 'max' : 'min'];
  // The extreme of nested values comes with its sort key, which `<>` does not compare.
  const extremes = names.map((name) => unkeyed(grouping.addAggregate(aggregateCall(name, [value], false)), value.type));
  const decided = conjunction(
    'or',
    extremes.map((extreme) => ({ ...comparison, args: comparison.args.with(at, extreme) })),
  );
  const rewrite = (expr: Expr): Expr => {
    if (expr === comparison) return decided;
    const key = keys.find(({ conjunct }) => conjunct === expr);
    const grouped = key && grouping.findKey(key.right);
    return grouped ? { ...expr, args: [key.left, context.exprOf(grouped.id)] } : expr;
  };
  return { ...mapExprs(join, rewrite), right: grouping.over(right) };
}

/**
 * A semi, anti or mark join with one inequality, as `> ALL` or an `EXISTS` with `<>` makes, would compare every pair of
 * rows that agree in its keys. This groups the right side by those keys, and compares with each group's extremes.
 */
export function compareWithExtremes(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'join', (join) => withExtremes(context, join));
}
