import { isFloating, isString } from '../../types/sql-type.js';
import type { Heap } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { type ColumnSummary, joinSummaries } from '../files/summaries.js';
import type { ParquetColumn } from './columns.js';
import type { Footer } from './footer.js';
import type { Statistics } from './statistics.js';

function summaryOfGroup({ type }: ParquetColumn, statistics: Statistics): ColumnSummary {
  const { rowCount, nullCount, distinctCount, min, max, isLoose } = statistics;
  const valueCount = Number(rowCount - (nullCount ?? 0n));
  // The bounds of strings may be cut short, and those of floats leave NaN out.
  const hasBounds = min !== undefined && min !== null && max !== undefined && max !== null && !isString(type);
  return {
    valueCount,
    distinctCount: Math.min(Number(distinctCount) || Infinity, valueCount),
    bounds: hasBounds ? [min, max] : undefined,
    areBoundsExact: !isLoose && !isFloating(type),
  };
}

/** Each plan asks again, so they last as long as the statistics that they are made from. */
const known = new WeakMap<readonly Statistics[], ColumnSummary>();

/** `column` is a position among the columns that can be read. */
export function summaryOf(footer: Footer, column: number, heap: Heap): ColumnSummary | undefined {
  const leaf = footer.readable[column];
  const scratch = new Scratch(heap, 0);
  try {
    const groups = leaf.isLeaf ? footer.statistics.ofGroups(leaf, scratch) : undefined;
    if (!groups) return undefined;
    const summary = known.get(groups) ?? joinSummaries(groups.map((statistics) => summaryOfGroup(leaf, statistics)));
    known.set(groups, summary);
    return summary;
  } finally {
    scratch.release();
  }
}
