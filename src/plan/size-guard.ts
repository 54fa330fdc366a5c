import { evaluateConstant } from '../evaluation/evaluate.js';
import type { Expr } from '../expr/expr.js';
import { parameterValue } from '../expr/expr.js';
import { isValueError } from '../types/errors.js';
import type { Value } from '../types/value.js';
import { Scratch } from '../wasm/scratch.js';
import { readValue } from '../wasm/values.js';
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

/** An error is left for the query to raise. */
function evaluate(expr: Expr, { heap, parameters }: PlanRequest): Value {
  if (expr.kind === 'constant') return expr.value;
  if (expr.kind === 'parameter') return parameterValue(parameters, expr.index);
  const arena = heap.createArena(0);
  try {
    const scratch = new Scratch(heap, arena);
    return readValue(heap, evaluateConstant(expr, { heap, arena, parameters }, scratch), 0);
  } catch (error) {
    if (isValueError(error)) return null;
    throw error;
  } finally {
    heap.free(arena);
  }
}

export function rowsIn({ low, high, rowsPerNumber, lower, upper }: Interval, request: PlanRequest): number {
  const from = lower.reduce((most, bound) => Math.max(most, Number(evaluate(bound, request) ?? Infinity)), low);
  const to = upper.reduce((least, bound) => Math.min(least, Number(evaluate(bound, request) ?? -Infinity)), high);
  return to >= from ? Math.max(1, to - from) * rowsPerNumber : 0;
}

export function stillHolds({ interval, rowCount }: SizeGuard, request: PlanRequest): boolean {
  return isOfLikeSize(rowsIn(interval, request), rowCount);
}
