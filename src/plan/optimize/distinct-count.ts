import { estimateDistinct } from '../../storage/statistics.js';
import type { ColumnId } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/** The share of rows that one bound of an interval is taken to keep. */
export const RANGE_SELECTIVITY = 0.3;
/** For a column that storage knows nothing about. */
const DEFAULT_DISTINCT_COUNT = 100;

export function distinctCountOf(context: PlanContext, id: ColumnId): number {
  const { origin } = context.columns[id];
  return origin ? estimateDistinct(context.request.heap, origin.table, origin.column) : DEFAULT_DISTINCT_COUNT;
}
