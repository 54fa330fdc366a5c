import { columnsOf, type Expr } from '../../expr/expr.js';
import type { LogicalNode, SharedPlan } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { distinctCountOf, RANGE_SELECTIVITY } from './distinct-count.js';

const DEFAULT_SELECTIVITY = 0.5;
/** For a `range()` whose arguments are not known yet. */
const DEFAULT_ROW_COUNT = 1000;

/** Without it, a chain of plans that each read the last twice would take exponential time. */
const sharedRowCounts = new WeakMap<SharedPlan, number>();

function selectivityOf(context: PlanContext, conjunct: Expr): number {
  const isEquality = conjunct.kind === 'in' || (conjunct.kind === 'compare' && conjunct.operator === '=');
  if (!isEquality)
    return conjunct.kind === 'compare' && /^[<>]=?$/.test(conjunct.operator) ? RANGE_SELECTIVITY : DEFAULT_SELECTIVITY;
  const distinctCounts = Array.from(columnsOf(conjunct), (id) => distinctCountOf(context, id));
  return Math.min(1, (conjunct.args.length - 1) / Math.max(1, ...distinctCounts));
}

/** Conjuncts are taken to be independent, and at least one row to pass. */
export function rowsAfter(context: PlanContext, rowCount: number, conjuncts: readonly Expr[]): number {
  return Math.max(
    1,
    conjuncts.reduce((rows, conjunct) => rows * selectivityOf(context, conjunct), rowCount),
  );
}

function numberIn(expr: Expr | undefined): number | undefined {
  return expr?.kind === 'constant' && expr.value !== null ? Number(expr.value) : undefined;
}

export function estimateRows(context: PlanContext, node: LogicalNode): number {
  switch (node.kind) {
    case 'scan':
      return node.table.rowCount;
    case 'input':
      return node.rowCount;
    case 'values':
      return node.rows.length;
    case 'range': {
      const [start = 0, stop = DEFAULT_ROW_COUNT, step = 1] = node.args.map(numberIn);
      return Math.max(0, (stop - start) / (step || 1));
    }
    case 'shared': {
      const rowCount = sharedRowCounts.get(node.plan) ?? estimateRows(context, node.plan.node);
      sharedRowCounts.set(node.plan, rowCount);
      return rowCount;
    }
    case 'union':
      return node.branches.reduce((rows, branch) => rows + estimateRows(context, branch.node), 0);
    case 'filter':
      return rowsAfter(context, estimateRows(context, node.child), node.conjuncts);
    case 'extend':
    case 'sort':
    case 'repeat':
    case 'groupLimit':
    case 'deduplicate':
    case 'write':
      return estimateRows(context, node.child);
    case 'limit':
      return Math.min(estimateRows(context, node.child), numberIn(node.limit) ?? Infinity);
    case 'aggregate': {
      const ids = node.keys.flatMap(({ expr }) => [...columnsOf(expr)]);
      const groups = ids.reduce((product, id) => product * distinctCountOf(context, id), 1);
      return Math.min(estimateRows(context, node.child), groups);
    }
    case 'join': {
      const left = estimateRows(context, node.left);
      if (node.type !== 'inner' && node.type !== 'left')
        return node.type === 'mark' ? left : left * DEFAULT_SELECTIVITY;
      const pairs = rowsAfter(context, left * estimateRows(context, node.right), node.conditions);
      return node.type === 'left' ? Math.max(left, pairs) : pairs;
    }
  }
}
