import { columnsOfAll } from '../../expr/expr.js';
import {
  type AggregateNode,
  type ColumnId,
  childrenOf,
  givesPairs,
  type JoinNode,
  type LogicalNode,
} from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { allowedCountOf } from './allowed-values.js';
import { estimateInterval } from './bounded-count.js';
import { definedBy, outputOf } from './columns.js';
import { distinctCountOf, distinctCountOfExpr } from './distinct-count.js';
import { jointSelectivity, scanSelectivity } from './selectivity.js';

/** However many rows seem to have a match, an anti join is taken to keep this share. */
const MIN_ANTI_SHARE = 0.1;
/** Nothing tells how a recursion will go. */
const ROWS_OF_A_ROUND = 100;
const ROUNDS = 100;

/** How many rows a semi, an anti, a mark or a left join gives for each of its left rows. */
export function keptShareOf(
  context: PlanContext,
  { type, left, right, conditions, test }: JoinNode,
  leftRows: number,
): number {
  if (type === 'mark') return 1;
  const rightRows = estimateRows(context, right);
  const terms = test ? [...conditions, test] : conditions;
  const matchesPerRow = rightRows * jointSelectivity(context, terms, Math.max(leftRows, rightRows), [left, right]);
  if (type === 'left') return Math.max(1, matchesPerRow);
  // The chance of at least one, if they fall at random.
  const matched = 1 - Math.exp(-matchesPerRow);
  return type === 'semi' ? matched : Math.max(MIN_ANTI_SHARE, 1 - matched);
}

function joinRows(context: PlanContext, join: JoinNode): number {
  const { type } = join;
  const left = estimateRows(context, join.left);
  if (type === 'mark' || type === 'single' || join.isAsOf) return left;
  if (!givesPairs(type)) return left * keptShareOf(context, join, left);
  const right = estimateRows(context, join.right);
  const pairs = left * right * jointSelectivity(context, join.conditions, Math.max(left, right), childrenOf(join));
  return Math.max(pairs, type === 'inner' ? 0 : left, type === 'full' ? right : 0);
}

/**
 * The most combinations of values that these columns can have. The columns of one side of a join have no more than that
 * side has rows.
 */
function mostCombinationsOf(context: PlanContext, node: LogicalNode, ids: readonly ColumnId[]): number {
  if (ids.length === 0) return 1;
  const inInput = (input: LogicalNode): number => {
    const held = outputOf(input);
    return mostCombinationsOf(
      context,
      input,
      ids.filter((id) => held.has(id)),
    );
  };
  const isComputed = definedBy(node).some((id) => ids.includes(id));
  const count =
    (node.kind === 'join' || node.kind === 'extend') && !isComputed
      ? childrenOf(node).reduce((product, input) => product * inInput(input), 1)
      : ids.reduce(
          (product, id) => product * Math.min(distinctCountOf(context, id), allowedCountOf(context, node, id)),
          1,
        );
  return Math.min(count, estimateRows(context, node));
}

function groupCountOf(context: PlanContext, { child, keys }: AggregateNode): number {
  const exprs = keys.map(({ expr }) => expr);
  const groups = exprs.reduce((product, expr) => product * distinctCountOfExpr(context, expr), 1);
  return Math.min(groups, mostCombinationsOf(context, child, [...columnsOfAll(exprs)]));
}

function rowsOf(context: PlanContext, node: LogicalNode): number {
  switch (node.kind) {
    case 'scan':
      return node.table.rowCount;
    case 'input':
      return node.rowCount;
    case 'values':
      return node.rows.length;
    case 'range': {
      const [start, stop, step] = node.args;
      const stride = step.kind === 'constant' ? Number(step.value) || 1 : 1;
      const [lower, upper] = stride > 0 ? [[start], [stop]] : [[stop], [start]];
      return estimateInterval(context, {
        low: -Infinity,
        high: Infinity,
        rowsPerNumber: 1 / Math.abs(stride),
        lower,
        upper,
      });
    }
    case 'shared':
      return estimateRows(context, node.plan.node);
    case 'filter': {
      const { child, conjuncts } = node;
      const rows = estimateRows(context, child);
      return (
        rows *
        (child.kind === 'scan' || (child.kind === 'input' && child.isParquet)
          ? scanSelectivity(context, child, conjuncts)
          : jointSelectivity(context, conjuncts, rows, [child]))
      );
    }
    case 'limit': {
      const high = estimateRows(context, node.child);
      return estimateInterval(context, {
        low: 0,
        high,
        rowsPerNumber: 1,
        lower: [],
        upper: node.limit ? [node.limit] : [],
      });
    }
    case 'aggregate':
      return node.rowCount ?? groupCountOf(context, node);
    case 'join':
      return node.rowCount ?? joinRows(context, node);
    case 'working':
      return ROWS_OF_A_ROUND * (node.isRecurring ? ROUNDS : 1);
    case 'recursion':
      return estimateRows(context, node.branches[0].node) + estimateRows(context, node.branches[1].node) * ROUNDS;
    case 'union':
    case 'sort':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'window':
    case 'repeat':
    case 'extend':
      return childrenOf(node).reduce((rows, child) => rows + estimateRows(context, child), 0);
  }
}

/** Far above any real result, and far enough below overflow that costs can still be compared. */
export const MAX_ROW_ESTIMATE = 1e60;

/** The estimate is at least one row, so that a wrong guess of none cannot make all plans look alike. */
export function estimateRows(context: PlanContext, node: LogicalNode): number {
  const rows = context.rowEstimates.get(node) ?? Math.min(MAX_ROW_ESTIMATE, Math.max(1, rowsOf(context, node)));
  context.rowEstimates.set(node, rows);
  return rows;
}

/** Gives the estimate for a line of `EXPLAIN`. Other statements estimate only what their joins need. */
export function describeEstimate(context: PlanContext, node: LogicalNode): string {
  return context.isExplained ? `, estimated rows ${Number(estimateRows(context, node).toPrecision(2)).toFixed(0)}` : '';
}
