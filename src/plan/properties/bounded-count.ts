import { hasParameter } from '../../expr/expr.js';
import type { PlanContext } from '../plan-context.js';
import type { Interval } from '../size-guard.js';
import { rowsIn } from '../size-guard.js';

export function estimateInterval(context: PlanContext, interval: Interval): number {
  const rowCount = rowsIn(interval, context.request);
  if (interval.lower.some(hasParameter) || interval.upper.some(hasParameter))
    context.sizeGuards.push({ interval, rowCount });
  return rowCount;
}
