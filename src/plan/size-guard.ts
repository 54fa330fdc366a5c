import { tryConstantValue } from '../evaluation/evaluate.js';
import type { Expr } from '../expr/expr.js';
import type { PlanRequest } from './plan-request.js';

/** Whole numbers from `low` to before `high`, over which rows are spread evenly, narrowed by row-independent bounds. */
export interface Interval {
  readonly low: number;
  readonly high: number;
  readonly rowsPerNumber: number;
  readonly lower: readonly Expr[];
  readonly upper: readonly Expr[];
}

/** An estimate that a plan's parameters went into. Plain data, so that a kept plan can check it against new ones. */
export interface SizeGuard {
  readonly interval: Interval;
  readonly rowCount: number;
}

/** A join that suited one size may not suit this many times that size, or this small a part of it. */
const REPLAN_SIZE_RATIO = 10;

export function isOfLikeSize(rowCount: number, planned: number): boolean {
  const ratio = (rowCount + 1) / (planned + 1);
  return ratio < REPLAN_SIZE_RATIO && ratio > 1 / REPLAN_SIZE_RATIO;
}

type Known = Pick<PlanRequest, 'heap' | 'parameters'>;

/** The greatest bound or, with a `sign` of -1, the least. One that is NULL or fails leaves no number. */
function tightest(limit: number, bounds: readonly Expr[], sign: number, { heap, parameters }: Known): number {
  let most = limit * sign;
  for (let index = 0; index < bounds.length; index++) {
    const value = tryConstantValue(bounds[index], { heap, arena: 0, parameters });
    most = Math.max(most, value === undefined || value === null ? Infinity : Number(value) * sign);
  }
  return most * sign;
}

export function rowsIn({ low, high, rowsPerNumber, lower, upper }: Interval, known: Known): number {
  const from = tightest(low, lower, 1, known);
  const to = tightest(high, upper, -1, known);
  return to >= from ? Math.max(1, to - from) * rowsPerNumber : 0;
}

export function stillHolds({ interval, rowCount }: SizeGuard, known: Known): boolean {
  return isOfLikeSize(rowsIn(interval, known), rowCount);
}
