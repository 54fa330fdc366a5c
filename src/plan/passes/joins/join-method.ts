import { primaryKeyOf } from '../../../storage/schema.js';
import type { IndexProbe } from '../../access/access-path.js';
import { columnUnder } from '../../access/column-comparison.js';
import { type HashKey, hashKeysOf } from '../../access/hash-keys.js';
import { chooseIndexProbe } from '../../access/index-match.js';
import type { ScanNode } from '../../logical.js';
import { givesPairs, type JoinMethod, type JoinNode, scanUnder } from '../../logical.js';
import type { PlanContext } from '../../plan-context.js';
import type { CostedPlan } from './costed-plan.js';

// Costs are in nanoseconds, roughly, as the operators took on TPC-H.
/** Two more pipelines, and the scan of the side that builds. */
const HASH_SETUP = 100_000;
const HASH_BUILD_ROW = 20;
const HASH_PROBE_ROW = 7;
/** For a table past the caches, more for each row that builds or probes. */
const CACHE_MISS = 15;
const CACHED_ROWS = 2 ** 18;
/** Dropping a row in the scan, by a runtime filter. */
const FILTERED_ROW = 1.5;
const PAIR_TEST = 6;
const OUTPUT_ROW = 5;
/** A search in an index that is cached, and in one that is not. */
const SMALL_INDEX_PROBE = 40;
const LARGE_INDEX_PROBE = 140;
const CACHED_INDEX_ROWS = 2 ** 15;
const MERGE_STEP = 22;
/** A merge gallops over the keys that it skips, and past this many for each outer row, searching together is quicker. */
const MAX_MERGE_GAP = 256;
/** Reading a match's columns: from its neighbour's cache line, or from anywhere. */
const NEARBY_FETCH = 4;
const SCATTERED_FETCH = 15;
/**
 * Under `SET join_method`, any other method costs this much more. It outweighs real costs, and leaves them comparable.
 */
const UNWANTED_METHOD = 1e15;

interface Option {
  readonly method: JoinMethod;
  readonly cost: number;
}

type Join = Omit<JoinNode, 'kind' | 'left' | 'right'>;

function hashCost(build: CostedPlan, probe: CostedPlan, isFiltered: boolean, rowCount: number): number {
  const miss = build.rowCount > CACHED_ROWS ? CACHE_MISS : 0;
  const probedRows = isFiltered ? Math.min(probe.rowCount, rowCount) : probe.rowCount;
  const probing = probedRows * (HASH_PROBE_ROW + miss) + (isFiltered ? probe.rowCount * FILTERED_ROW : 0);
  return HASH_SETUP + build.cost + probe.cost + build.rowCount * (HASH_BUILD_ROW + miss) + probing;
}

/** Whether a runtime filter would reach the probe side's rows before any other work is spent on them. */
function isFilterable({ node }: CostedPlan, keys: readonly HashKey[], side: 'left' | 'right'): boolean {
  return scanUnder(node) !== undefined && keys.some((key) => !key.matchesNull && columnUnder(key[side]) !== undefined);
}

function hashOptions(
  { type, conditions, test }: Join,
  left: CostedPlan,
  right: CostedPlan,
  rowCount: number,
): Option[] {
  const { keys } = hashKeysOf({ conditions, test }, right.hasColumn);
  const pairs = keys.length > 0 ? 0 : left.rowCount * right.rowCount * PAIR_TEST;
  const dropsLeft = type === 'inner' || type === 'semi';
  const options: Option[] = [
    { method: 'hash', cost: pairs + hashCost(right, left, dropsLeft && isFilterable(left, keys, 'left'), rowCount) },
  ];
  // An inner join is tried both ways round anyway.
  if (type === 'inner' || type === 'single' || type === 'mark' || test || keys.length === 0) return options;
  const matches = givesPairs(type) ? rowCount : Math.max(left.rowCount, right.rowCount / 4);
  const cost =
    hashCost(left, right, type !== 'full' && isFilterable(right, keys, 'right'), matches) + left.rowCount * OUTPUT_ROW;
  return [...options, { method: 'hashLeft', cost }];
}

/** Whether the outer rows come in the order of the index's first column. */
function isInKeyOrder({ source }: CostedPlan, { match }: IndexProbe): boolean {
  const column = source && primaryKeyOf(source.table.schema)?.columns[0];
  return (
    column !== undefined &&
    match.equalities.length > 0 &&
    columnUnder(match.equalities[0].values[0]) === source?.ids[column]
  );
}

function indexOptions(left: CostedPlan, scan: ScanNode, indexProbe: IndexProbe): Option[] {
  const { match, residual } = indexProbe;
  const isOrdered = isInKeyOrder(left, indexProbe);
  const fetch = (match.index.isPrimary ? NEARBY_FETCH : SCATTERED_FETCH) + (residual.length > 0 ? PAIR_TEST : 0);
  const costOf = (probe: number): number => left.cost + left.rowCount * (probe + match.rowCount * fetch);
  const isSmall = scan.table.rowCount <= CACHED_INDEX_ROWS;
  const options: Option[] = [{ method: 'index', cost: costOf(isSmall ? SMALL_INDEX_PROBE : LARGE_INDEX_PROBE) }];
  const isDense = left.rowCount * MAX_MERGE_GAP >= scan.table.rowCount;
  return isOrdered
    ? [...options, { method: 'merge', cost: costOf(isDense ? MERGE_STEP : 2 * LARGE_INDEX_PROBE) }]
    : options;
}

/** The join of two plans by its cheapest method. `rowCount` is the estimate of its result. */
export function joinPlans(
  context: PlanContext,
  join: Join,
  left: CostedPlan,
  right: CostedPlan,
  rowCount: number,
): CostedPlan {
  const wanted = join.wantedMethod ?? context.request.settings.join_method;
  const scan = scanUnder(right.node);
  const probe = join.type === 'full' ? undefined : chooseIndexProbe(context, right.node, join.conditions);
  const options = [
    ...(scan && probe ? indexOptions(left, scan, probe) : []),
    ...hashOptions(join, left, right, rowCount),
  ];
  const costOf = ({ method, cost }: Option): number =>
    wanted === 'auto' || method.startsWith(wanted) ? cost : cost + UNWANTED_METHOD;
  const best = options.reduce((cheapest, option) => (costOf(option) < costOf(cheapest) ? option : cheapest));
  const { method } = best;
  const node: JoinNode = {
    ...join,
    kind: 'join',
    left: left.node,
    right: right.node,
    method,
    probe: method === 'index' || method === 'merge' ? probe : undefined,
    rowCount,
  };
  return {
    node,
    rowCount,
    cost: costOf(best) + rowCount * OUTPUT_ROW,
    hasColumn: (id) => left.hasColumn(id) || right.hasColumn(id),
    source: best.method === 'hashLeft' || join.type === 'full' ? undefined : left.source,
  };
}
