import { compilePredicate } from '../../evaluation/evaluate.js';
import {
  callsUser,
  columnExpr,
  columnsOfAll,
  type Expr,
  hasParameter,
  isRowIndependent,
  replaceColumns,
} from '../../expr/expr.js';
import { allStoredColumns } from '../../storage/schema.js';
import { loadedEntriesOf, sampleOf } from '../../storage/statistics.js';
import { aheadOfRows } from '../../types/errors.js';
import { Scratch } from '../../wasm/scratch.js';
import { columnComparisonsOf, columnUnder, isLowerBound, isUpperBound } from '../access/column-comparison.js';
import type { InputNode, LogicalNode, ScanNode } from '../logical.js';
import { conjunctsOf } from '../logical.js';
import { partition } from '../partition.js';
import type { PlanContext } from '../plan-context.js';
import { allowedCountOf, shareWithinBounds } from './allowed-values.js';
import { distinctCountOfExpr } from './distinct-count.js';

/** The share of rows that one bound of an interval is taken to keep, where nothing better is known. */
export const RANGE_SELECTIVITY = 0.3;
const DEFAULT_SELECTIVITY = 0.5;
/**
 * A sample of this many rows takes some tens of microseconds, and is enough to tell one row in a hundred from one in
 * ten.
 */
const SAMPLE_ROWS = 512;
/** Fewer say only that the share is small. */
const MIN_SAMPLE_HITS = 4;

export function isEquality(conjunct: Expr): conjunct is Expr & { kind: 'compare' } {
  return conjunct.kind === 'compare' && (conjunct.operator === '=' || conjunct.operator === 'IS NOT DISTINCT FROM');
}

export function isInequality(
  conjunct: Expr,
): conjunct is Expr & { kind: 'compare'; operator: '<' | '<=' | '>' | '>=' } {
  return conjunct.kind === 'compare' && /^[<>]=?$/.test(conjunct.operator);
}

/**
 * Estimates a conjunct by its form and by distinct counts. A column of which nothing is known is taken to have
 * `unknownCount` values. `inputs` give the rows that it tests, where those may have been filtered.
 */
export function selectivityOf(
  context: PlanContext,
  conjunct: Expr,
  unknownCount: number,
  inputs: readonly LogicalNode[] = [],
): number {
  if (isRowIndependent(conjunct)) return 1;
  if (conjunct.kind === 'or') {
    const shares = conjunct.args.map((branch) => jointSelectivity(context, conjunctsOf(branch), unknownCount, inputs));
    return Math.min(
      DEFAULT_SELECTIVITY,
      shares.reduce((sum, share) => sum + share),
    );
  }
  if (!isEquality(conjunct) && conjunct.kind !== 'in') {
    return isInequality(conjunct) ? RANGE_SELECTIVITY : DEFAULT_SELECTIVITY;
  }
  const counts = conjunct.args.slice(0, 2).map((side) => {
    const id = columnUnder(side);
    const allowed = id === undefined ? [] : inputs.map((input) => allowedCountOf(context, input, id));
    return Math.min(distinctCountOfExpr(context, side), ...allowed);
  });
  const known = counts.map((count) => (count === Infinity ? unknownCount : count));
  return Math.min(1, (conjunct.args.length - 1) / Math.max(1, ...known));
}

/** Conjuncts are taken to be independent. */
export function jointSelectivity(
  context: PlanContext,
  conjuncts: readonly Expr[],
  unknownCount: number,
  inputs: readonly LogicalNode[] = [],
): number {
  return conjuncts.reduce((share, conjunct) => share * selectivityOf(context, conjunct, unknownCount, inputs), 1);
}

/** Tries the conjuncts on some of the table's rows, which sees through patterns, skew and correlation. */
function sampledSelectivity(context: PlanContext, { table, ids }: ScanNode, conjuncts: readonly Expr[]): number {
  const { heap } = context.request;
  const guessed = jointSelectivity(context, conjuncts, table.rowCount);
  if (conjuncts.length === 0 || table.rowCount === 0) return guessed;
  const entries = loadedEntriesOf(
    heap,
    table,
    [...columnsOfAll(conjuncts)].map((id) => ids.indexOf(id)),
  );
  context.lacksSample ||= entries.length === 0;
  if (entries.length === 0) return guessed;
  const arena = heap.createArena(context.arena);
  try {
    const scratch = new Scratch(heap, arena);
    const sample = sampleOf(entries, SAMPLE_ROWS, scratch).toChunk(allStoredColumns(table.schema));
    const onSample = conjuncts.map((conjunct) =>
      replaceColumns(conjunct, (id, type) => columnExpr(ids.indexOf(id), type)),
    );
    const passing = compilePredicate(onSample, { heap, arena, parameters: [] });
    const hits = aheadOfRows(() => passing(sample, scratch)?.count ?? sample.rowCount);
    if (hits === undefined) return guessed;
    const isTelling = hits >= MIN_SAMPLE_HITS || sample.rowCount >= table.rowCount;
    return isTelling ? hits / sample.rowCount : Math.min(guessed, (hits + 1) / sample.rowCount);
  } finally {
    heap.free(arena);
  }
}

/** Estimates a filter directly on a table or a file. Bounds on numbers go by the column's range, and the rest by a sample. */
export function scanSelectivity(context: PlanContext, scan: ScanNode | InputNode, conjuncts: readonly Expr[]): number {
  const { ids } = scan;
  const bounds = columnComparisonsOf(conjuncts, ids).filter(
    (comparison) => isLowerBound(comparison) || isUpperBound(comparison),
  );
  const settled = new Set<Expr>();
  let share = 1;
  for (const id of new Set(bounds.map((bound) => bound.id))) {
    const own = bounds.filter((bound) => bound.id === id);
    const within = shareWithinBounds(context, id, own);
    if (within === undefined) continue;
    share *= within;
    for (const { conjunct } of own) settled.add(conjunct);
  }
  const open = conjuncts.filter((conjunct) => !settled.has(conjunct));
  if (scan.kind === 'input') return share * jointSelectivity(context, open, scan.rowCount);
  // A kept plan runs again with other parameters, so conjuncts that have them are estimated from distinct counts and
  // not from the sample.
  const [varying, fixed] = partition(open, (conjunct) => hasParameter(conjunct) || callsUser(conjunct));
  return share * jointSelectivity(context, varying, scan.table.rowCount) * sampledSelectivity(context, scan, fixed);
}
