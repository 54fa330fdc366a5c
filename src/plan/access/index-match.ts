import { type Expr, isRowIndependent } from '../../expr/expr.js';
import type { Bound } from '../../storage/probe-batch.js';
import type { LogicalNode, ScanNode } from '../logical.js';
import { scanUnder } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { distinctCountOf } from '../properties/distinct-count.js';
import { RANGE_SELECTIVITY } from '../properties/selectivity.js';
import type { ColumnComparison, IndexMatch, IndexProbe } from './access-path.js';
import { columnComparisonsOf, isLowerBound, isUpperBound } from './column-comparison.js';
import { tabletKeyOf } from './tablet-key.js';

/** This many ranges are one batch of probes. */
export const MAX_KEY_RANGES = 1024;

export function boundOf({ operator, values }: ColumnComparison): Bound<Expr> {
  return { value: values[0], inclusive: operator !== '<' && operator !== '>' };
}

function matchIndex(
  context: PlanContext,
  scan: ScanNode,
  position: number,
  comparisons: readonly ColumnComparison[],
  maxRanges: number,
): IndexMatch {
  const index = scan.table.schema.indexes[position];
  const equalities: ColumnComparison[] = [];
  let rangeCount = 1;
  let rowCount = scan.table.rowCount;
  let next: ColumnComparison[] = [];
  for (const column of index.columns) {
    next = comparisons.filter(({ id }) => id === scan.ids[column]);
    const equality =
      next.find(({ operator }) => operator === '=') ??
      next.find(({ operator, values }) => operator === 'IN' && rangeCount * values.length <= maxRanges);
    if (!equality) break;
    next = [];
    equalities.push(equality);
    rangeCount *= equality.values.length;
    rowCount *= Math.min(1, equality.values.length / distinctCountOf(context, equality.id));
  }
  const lower = next.find(isLowerBound);
  const upper = next.find(isUpperBound);
  const bounds = [lower, upper].filter((bound) => bound !== undefined);
  if (index.isUnique && equalities.length === index.columns.length) rowCount = Math.min(rowCount, rangeCount);
  rowCount *= RANGE_SELECTIVITY ** bounds.length;
  return { index, position, equalities, lower, upper, used: [...equalities, ...bounds], rowCount };
}

function bestMatch(matches: readonly IndexMatch[]): IndexMatch | undefined {
  return matches.toSorted((left, right) => left.rowCount - right.rowCount || right.used.length - left.used.length)[0];
}

function matchIndexes(
  context: PlanContext,
  scan: ScanNode,
  conjuncts: readonly Expr[],
  maxRanges: number,
): IndexMatch[] {
  const comparisons = columnComparisonsOf(conjuncts, scan.ids);
  return scan.table.schema.indexes.map((_, position) => matchIndex(context, scan, position, comparisons, maxRanges));
}

/** The index that narrows a scan most. */
export function chooseKeyRanges(
  context: PlanContext,
  scan: ScanNode,
  conjuncts: readonly Expr[],
): IndexMatch | undefined {
  const matches = matchIndexes(context, scan, conjuncts, MAX_KEY_RANGES).filter(({ used }) => used.length > 0);
  // A range of the primary key always helps, where a secondary index may turn out to hold too many rows.
  const isSure = ({ index, equalities }: IndexMatch): boolean => index.isPrimary || equalities.length > 0;
  return bestMatch(matches.filter(isSure)) ?? bestMatch(matches);
}

/** How to probe `inner` for each outer row, if it is a table and one of its indexes is of use. */
export function chooseIndexProbe(
  context: PlanContext,
  inner: LogicalNode,
  conditions: readonly Expr[],
): IndexProbe | undefined {
  const scan = scanUnder(inner);
  if (!scan) return undefined;
  const conjuncts = inner.kind === 'filter' ? [...conditions, ...inner.conjuncts] : conditions;
  const usesOuterRow = ({ used }: IndexMatch): boolean => used.some(({ values }) => !isRowIndependent(values[0]));
  const match = bestMatch(matchIndexes(context, scan, conjuncts, 1).filter(usesOuterRow));
  const tabletKey = tabletKeyOf(scan, conjuncts, 1)?.map(({ values }) => values[0]);
  return match && { match, residual: withoutUsed(conjuncts, match), tabletKey };
}

export function withoutUsed(conjuncts: readonly Expr[], { used }: IndexMatch): Expr[] {
  return conjuncts.filter((conjunct) => !used.some((comparison) => comparison.conjunct === conjunct));
}
