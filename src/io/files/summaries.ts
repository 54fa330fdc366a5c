import type { Value } from '../../types/value.js';
import type { InputStatistics } from '../../wasm/chunk-reader.js';

/** What a file's metadata says of a column, in a row group or more. */
export interface ColumnSummary {
  /** The rows that are not NULL. */
  readonly valueCount: number;
  /** This is an estimate. */
  readonly distinctCount: number;
  readonly bounds?: readonly [min: NonNullable<Value>, max: NonNullable<Value>];
  /** Whether the bounds are the least and the greatest value. */
  readonly areBoundsExact: boolean;
}

/** Where a part has this many rows for each of its values, the other parts are taken to draw on the same ones. */
const ROWS_OF_SHARED_VALUE = 8;

function areInOrder(parts: readonly ColumnSummary[]): boolean {
  return parts.every(({ bounds }, at) => {
    const before = parts[at - 1]?.bounds;
    return at === 0 || (bounds && before && bounds[0] >= before[1] && bounds[1] > before[0]);
  });
}

function covering(left: ColumnSummary['bounds'], right: ColumnSummary['bounds']): ColumnSummary['bounds'] {
  return left && right && [(right[0] < left[0] ? right : left)[0], (right[1] > left[1] ? right : left)[1]];
}

export function joinSummaries(all: readonly ColumnSummary[]): ColumnSummary {
  const parts = all.filter(({ valueCount }) => valueCount > 0);
  const valueCount = parts.reduce((sum, part) => sum + part.valueCount, 0);
  const total = parts.reduce((sum, part) => sum + part.distinctCount, 0);
  const areShared = total * ROWS_OF_SHARED_VALUE <= valueCount && !areInOrder(parts);
  return {
    valueCount,
    distinctCount: areShared ? parts.reduce((most, part) => Math.max(most, part.distinctCount), 0) : total,
    bounds: parts.map(({ bounds }) => bounds).reduce(covering, parts.at(0)?.bounds),
    areBoundsExact: parts.every(({ areBoundsExact }) => areBoundsExact),
  };
}

/** `isWhole` says that the values are whole numbers as they are stored, as those of dates and decimals are too. */
export function statisticsFrom(summary: ColumnSummary, rowCount: number, isWhole: boolean): InputStatistics {
  const { distinctCount, bounds, areBoundsExact } = summary;
  const range = bounds && isWhole ? { low: Number(bounds[0]), high: Number(bounds[1]) } : undefined;
  return {
    rowCount,
    range,
    distinctCount: Math.max(1, Math.min(distinctCount, range ? range.high - range.low + 1 : Infinity)),
    extremes: areBoundsExact ? bounds : undefined,
  };
}
