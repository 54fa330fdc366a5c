// What a query asks of a column, in a form that statistics can rule out.

import type { OrdinalInterval } from '../../storage/column-facts.js';
import { isFloating } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import type { ValueRange } from '../../wasm/chunk-reader.js';
import type { ParquetColumn } from './columns.js';
import { inByteOrder, isBelow, type Statistics } from './statistics.js';

export interface Condition {
  /** The column's position among those that the scan reads. */
  readonly column: number;
  /** Whether a row that the statistics are of may pass. */
  mayHold(statistics: Statistics, leaf: ParquetColumn): boolean;
  /** Only these values pass. */
  readonly values?: readonly Value[];
}

function hasValues({ nullCount, rowCount }: Statistics): boolean {
  return nullCount !== rowCount;
}

/** Writers differ on whether a field's count of NULLs includes the NULLs of its struct. */
function mayHoldNull({ nullCount }: Statistics, { defined, element }: ParquetColumn): boolean {
  return nullCount !== 0n || defined > Number(element.repetition_type !== 'REQUIRED');
}

/** NaN sorts above every number, but is left out of the maximum. */
function mayHoldNan({ nanCount }: Statistics, { type }: ParquetColumn): boolean {
  return isFloating(type) && nanCount !== 0n;
}

function mayHoldRange(statistics: Statistics, leaf: ParquetColumn, { lower, upper }: ValueRange): boolean {
  if (mayHoldNan(statistics, leaf) && upper.every(({ value }) => Number.isNaN(value))) return true;
  return !(
    lower.some(({ value, inclusive }) => isBelow(statistics.max, inByteOrder(leaf, value), !inclusive)) ||
    upper.some(({ value, inclusive }) => isBelow(inByteOrder(leaf, value), statistics.min, !inclusive))
  );
}

export function isNullCondition(column: number): Condition {
  return { column, mayHold: mayHoldNull };
}

/** The value must lie in one of the ranges. */
export function rangeCondition(column: number, ranges: readonly ValueRange[]): Condition {
  const points = ranges.map(({ lower, upper }) => lower.find((low) => upper.some(({ value }) => value === low.value)));
  return {
    column,
    mayHold: (statistics, leaf) =>
      hasValues(statistics) && ranges.some((range) => mayHoldRange(statistics, leaf, range)),
    values: points.every((point) => point !== undefined) ? points.map(({ value }) => value) : undefined,
  };
}

/** The condition that the column has one of these values. */
export function amongCondition(column: number, values: readonly Value[]): Condition {
  const limits = values.map((value) => [{ value, inclusive: true }]);
  return rangeCondition(
    column,
    limits.map((limit) => ({ lower: limit, upper: limit })),
  );
}

export function intervalCondition(column: number, interval: OrdinalInterval, keepsNulls: boolean): Condition {
  return {
    column,
    mayHold(statistics, leaf) {
      if (keepsNulls && mayHoldNull(statistics, leaf)) return true;
      const { low = interval.low } = statistics;
      const high = mayHoldNan(statistics, leaf) ? interval.high : (statistics.high ?? interval.high);
      return hasValues(statistics) && interval.low <= interval.high && low <= interval.high && high >= interval.low;
    },
  };
}
