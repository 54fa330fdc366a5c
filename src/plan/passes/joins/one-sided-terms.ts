import { type Expr, isRowIndependent, isVolatile } from '../../../expr/expr.js';
import { canFail } from '../../../functions/properties.js';
import { hashKeysIn } from '../../access/hash-keys.js';
import { columnFor } from '../../computed.js';
import { type Computed, extended, type JoinNode, type LogicalNode, mapNodes, readsOnly } from '../../logical.js';
import type { PlanContext } from '../../plan-context.js';
import { outputOf } from '../../properties/columns.js';
import { keyedPairsOf } from '../../properties/keyed-pairs.js';
import { estimateRows } from '../../properties/row-count.js';

/** A row must be in about this many pairs to repay a column of its own. */
const MIN_PAIRS_PER_ROW = 4;

function hasCall(expr: Expr): boolean {
  return expr.kind === 'call' || expr.args.some(hasCall);
}

function withTermsComputed(context: PlanContext, join: JoinNode): JoinNode {
  // A search has few pairs to test, and knows its conditions by their form.
  if (join.probe || join.search || !join.conditions.some(hasCall)) return join;
  const { keys } = hashKeysIn(join);
  const pairs = keyedPairsOf(context, keys, join.left, join.right);
  const [left, right] = [join.left, join.right].map((node) => ({
    node,
    ids: outputOf(node),
    repeats: pairs >= MIN_PAIRS_PER_ROW * estimateRows(context, node),
    computed: [] as Computed[],
  }));
  const replace = (expr: Expr): Expr => {
    if (!hasCall(expr) || isRowIndependent(expr)) return expr;
    const side = [left, right].find(({ ids, repeats }) => repeats && readsOnly(expr, ids));
    // Moved below the join, the expression is also computed for rows that are in no pair, or that an earlier condition
    // rejects.
    if (side && !canFail(expr) && !isVolatile(expr)) return context.exprOf(columnFor(context, side.computed, expr));
    return { ...expr, args: expr.args.map(replace) };
  };
  const conditions = join.conditions.map((term) =>
    keys.some(({ conjunct }) => conjunct === term) ? term : replace(term),
  );
  return { ...join, conditions, left: extended(left.node, left.computed), right: extended(right.node, right.computed) };
}

/** Computes what a join's conditions ask of one side alone once for each of that side's rows, and not for each pair. */
export function computeOneSidedTerms(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'join', (join) => withTermsComputed(context, join));
}
