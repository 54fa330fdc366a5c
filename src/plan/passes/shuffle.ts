import type { Expr } from '../../expr/expr.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { aggregateOverloadOf } from '../../functions/aggregate/aggregate-functions.js';
import { isClustered } from '../../storage/statistics.js';
import { isString } from '../../types/sql-type.js';
import { sameExprs } from '../computed.js';
import type { AggregateNode, LogicalNode } from '../logical.js';
import { mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { distinctCountOf } from '../properties/distinct-count.js';
import { estimateRows } from '../properties/row-count.js';

/**
 * A column is shuffled only if it has at least this many times `morsel_rows` distinct values. Fewer are merged in a few
 * milliseconds.
 */
const MIN_MORSELS_OF_VALUES = 4;
/** Combining a value costs about as much as shuffling this many rows. */
const MAX_ROWS_PER_VALUE = 16;

/**
 * Strings are not shuffled, since hashing them is costly. Nor are clustered columns, whose values mostly reach one
 * driver already.
 */
function isWorthShuffling(context: PlanContext, input: LogicalNode, expr: Expr): expr is Expr & { kind: 'column' } {
  const { heap, settings } = context.request;
  if (expr.kind !== 'column' || isString(expr.type)) return false;
  const { origin } = context.columns[expr.index];
  const minValues = MIN_MORSELS_OF_VALUES * settings.morsel_rows;
  if (!origin || origin.table.rowCount < minValues) return false;
  const values = distinctCountOf(context, expr.index);
  if (values < minValues || isClustered(heap, origin.table, origin.column)) return false;
  const rows = estimateRows(context, input);
  return rows >= values && rows <= values * MAX_ROWS_PER_VALUE;
}

/** A column with so many values that sinks should each take a share of them, and have nothing to combine. */
function chooseShuffle(
  context: PlanContext,
  { child: input, keys, aggregates }: AggregateNode,
): AggregateNode['shuffle'] {
  const calls = aggregates.map(({ call }) => call);
  if (calls.some(({ order }) => order)) return undefined;
  const key = keys.map(({ expr }) => expr).find((expr) => isWorthShuffling(context, input, expr));
  if (key) return { id: key.index, disjoint: 'groups' };
  const distinct = calls.filter((call) => call.distinct);
  const keepsOtherValues = (call: AggregateCall): boolean =>
    (aggregateOverloadOf(call).repeats ?? 'ignored') !== 'ignored' ||
    (call.distinct && !sameExprs(call.args, distinct[0].args));
  if (distinct.length === 0 || calls.some(keepsOtherValues)) return undefined;
  const value = distinct[0].args.find((expr) => isWorthShuffling(context, input, expr));
  return value && { id: value.index, disjoint: 'values' };
}

export function shuffleGroupings(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'aggregate', (node) => {
    const shuffle = chooseShuffle(context, node);
    return shuffle ? { ...node, shuffle } : node;
  });
}
