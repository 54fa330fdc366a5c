import { OrdinalRangeLayout as Range } from '../../bindings/generated.js';
import type { CodedForm } from '../../storage/coded-form.js';
import { physicalOf } from '../../types/sql-type.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { FlatVector } from '../../wasm/vector.js';

/**
 * Integers that lie a whole number of steps from `low`, as truncated times and the bins of a histogram do. The step is
 * 0 for a single value.
 */
export interface Extent {
  readonly low: bigint;
  readonly high: bigint;
  readonly step: bigint;
}

/**
 * One dimension of a directory. A key's offset is its dictionary code, or its steps from the lowest value of the extent.
 * There are `span` offsets, and the last is NULL's.
 */
export interface KeyRange {
  readonly span: number;
  readonly extent?: Extent;
  readonly dictionary?: CodedForm['dictionary'];
}

/** A smaller step saves too little room to be worth the slower loop. */
const MIN_STEP = 8n;

/** The greatest common divisor, or 1 if that is small. */
function commonStep(left: bigint, right: bigint): bigint {
  if (right !== 0n) return commonStep(right, left % right);
  return left > 0n && left < MIN_STEP ? 1n : left;
}

/** Gives nothing if all the values are NULL. */
export function extentOf({ type, data, validity }: FlatVector, count: number, scratch: Scratch): Extent | undefined {
  const { heap } = scratch;
  const measured = scratch.allocate(Range.byteLength);
  heap.kernels.clearRange(measured);
  heap.kernels.measureValues(measured, physicalOf(type), data, validity, count);
  const [low, high] = [heap.getInt64(measured + Range.low), heap.getInt64(measured + Range.high)];
  if (low > high) return undefined;
  let step = 0n;
  while (step !== 1n) {
    const distance = heap.kernels.findOffStep(physicalOf(type), data, validity, count, low, step);
    if (distance === 0n) break;
    step = commonStep(step, BigInt.asUintN(64, distance));
  }
  return { low, high, step };
}

export function joinExtents(left: Extent | undefined, right: Extent | undefined): Extent | undefined {
  if (!left || !right) return left ?? right;
  if (left.low > right.low) return joinExtents(right, left);
  const step = [left.step, right.step, right.low - left.low].reduce(commonStep);
  const { high } = left.high > right.high ? left : right;
  return { low: left.low, high, step };
}

/** A range for the values and all of the old one. It has margins, so that slowly growing keys seldom outgrow it. */
export function integerRange(values: Extent | undefined, old: Extent | undefined): KeyRange {
  const both = joinExtents(values, old);
  if (!both) return { span: 1 };
  const { step } = both;
  if (step === 0n) return { span: 2, extent: both };
  const stepsIn = (extent?: Extent): bigint => (extent ? (extent.high - extent.low) / step + 1n : 0n);
  const margin = (stepsIn(values) / 16n + (stepsIn(old) + 1n) / 2n) * step;
  const low = both.low === old?.low ? both.low : both.low - margin;
  const high = both.high === old?.high ? both.high : both.high + margin;
  const extent = { low, high, step };
  return { span: Number(stepsIn(extent)) + 1, extent };
}
