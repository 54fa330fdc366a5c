import { tryConstantValue } from '../evaluation/evaluate.js';
import type { Expr } from '../expr/expr.js';
import type { Value } from '../types/value.js';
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

export function rowsIn(
  { low, high, rowsPerNumber, lower, upper }: Interval,
  { heap, parameters }: PlanRequest,
): number {
  const evaluate = (bound: Expr): Value | undefined => tryConstantValue(bound, { heap, arena: 0, parameters });
  const from = lower.reduce((most, bound) => Math.max(most, Number(evaluate(bound) ?? Infinity)), low);
  const to = upper.reduce((least, bound) => Math.min(least, Number(evaluate(bound) ?? -Infinity)), high);
  return to >= from ? Math.max(1, to - from) * rowsPerNumber : 0;
}

export function stillHolds({ interval, rowCount }: SizeGuard, request: PlanRequest): boolean {
  return isOfLikeSize(rowsIn(interval, request), rowCount);
}
