import { primaryKeyOf } from '../../../storage/schema.js';
import type { IndexProbe } from '../../access/access-path.js';
import { alternativesOf } from '../../access/alternatives.js';
import { columnUnder } from '../../access/column-comparison.js';
import { type HashKey, type HashKeys, hashKeysOf } from '../../access/hash-keys.js';
import { chooseIndexProbe } from '../../access/index-match.js';
import { rangeOf } from '../../access/join-range.js';
import type { ScanNode } from '../../logical.js';
import { givesPairs, type JoinMethod, type JoinNode, scanUnder } from '../../logical.js';
import type { PlanContext } from '../../plan-context.js';
import { distinctCountOf } from '../../properties/distinct-count.js';
import { keyedPairsOf } from '../../properties/keyed-pairs.js';
import { RANGE_SELECTIVITY } from '../../properties/selectivity.js';
import type { CostedPlan } from './costed-plan.js';

// Costs are in nanoseconds, roughly, as the operators took on TPC-H.
/** Two more pipelines, and the scan of the side that builds. */
const HASH_SETUP = 100_000;
const HASH_BUILD_ROW = 20;
const HASH_PROBE_ROW = 5;
/**
 * If a table outgrows the caches, this is the further cost of each row that builds, and of each probe that its Bloom
 * filter lets pass.
 */
const CACHE_MISS = 18;
/** Asking that filter costs each probe this much more. */
const BLOOM_TEST = 7;
const CACHED_ROWS = 2 ** 17;
/**
 * The cost of dropping a row in the scan by a runtime filter: first by flags, and then for a key with too many values
 * for flags.
 */
const FLAGGED_ROW = 0.8;
const FILTERED_ROW = 2.5;
const MAX_FLAGGED_VALUES = 2 ** 19;
const PAIR_TEST = 6;
const OUTPUT_ROW = 3;
/** A range join sorts each row that builds, and each probe takes a step for each halving of its chain. */
const SORTED_ROW = 60;
const SEARCH_STEP = 4;
/** A search in an index that is cached, and in one that is not. */
const SMALL_INDEX_PROBE = 40;
const LARGE_INDEX_PROBE = 140;
const CACHED_INDEX_ROWS = 2 ** 15;
/** A merge takes a step for each outer row, and reads the cache lines of the keys in between, up to the cost of a search. */
const MERGE_STEP = 20;
const SKIPPED_KEY = 1.5;
/** A merge gallops over the keys that it skips, and past this many for each outer row, searching together is quicker. */
const MAX_MERGE_GAP = 256;
/**
 * What joins leave of a large input can be a thousand times its estimate, and a hash table bears that better, since it
 * filters the scans too. So a share of the work so far is worth spending to hash a small table.
 */
const INSURED_SHARE = 0.05;
/** Reading a match's columns: from its neighbour's cache line, or from anywhere. */
const NEARBY_FETCH = 4;
const SCATTERED_FETCH = 15;
/** With no more matches than this for each outer row, a hash table of the outer rows would be nearly as large as the table. */
const MAX_NEARBY_MATCHES = 16;
/**
 * Under `SET join_method`, any other method costs this much more. It outweighs real costs, and leaves them comparable.
 */
const UNWANTED_METHOD = 1e15;

interface Option {
  readonly method: JoinMethod;
  readonly search?: JoinNode['search'];
  readonly cost: number;
}

type Join = Omit<JoinNode, 'kind' | 'left' | 'right'>;

function hashCost(build: CostedPlan, probe: CostedPlan, filters: readonly number[], rowCount: number): number {
  const [miss, bloomTest] = build.rowCount > CACHED_ROWS ? [CACHE_MISS, BLOOM_TEST] : [0, 0];
  const matchedShare = Math.min(1, rowCount / probe.rowCount);
  // Each key is filtered by itself, so filters on several keys let far more rows pass than have a match.
  const passedShare = filters.length > 0 ? matchedShare ** (1 / filters.length ** 2) : 1;
  const filtering = filters.length > 0 ? Math.min(...filters) : 0;
  const probing =
    probe.rowCount *
    (passedShare * HASH_PROBE_ROW + matchedShare * miss + (passedShare - matchedShare) * bloomTest + filtering);
  return HASH_SETUP + build.cost + probe.cost + build.rowCount * (HASH_BUILD_ROW + miss) + probing;
}

/** The cost for each row of the runtime filters that would reach the probe side before any other work is spent on it. */
function filtersOf(
  context: PlanContext,
  { node }: CostedPlan,
  keys: readonly HashKey[],
  side: 'left' | 'right',
): number[] {
  if (!scanUnder(node)) return [];
  const ids = keys.flatMap((key) => (key.matchesNull ? [] : (columnUnder(key[side]) ?? [])));
  return ids.map((id) => (distinctCountOf(context, id) > MAX_FLAGGED_VALUES ? FILTERED_ROW : FLAGGED_ROW));
}

/** The ways to search a table that one side builds, each with what it adds to the cost of a plain hash join. */
function searchOptions(
  context: PlanContext,
  join: Join,
  { keys, isNullAware }: HashKeys,
  [left, right]: readonly CostedPlan[],
  method: 'hash' | 'hashLeft',
): Option[] {
  const allPairs = left.rowCount * right.rowCount;
  if (isNullAware || (keys.length === join.conditions.length && !join.test))
    return [{ method, cost: keys.length > 0 ? 0 : allPairs * PAIR_TEST }];
  const [build, probe] = method === 'hash' ? [right, left] : [left, right];
  const range = rangeOf(join, build.hasColumn);
  const alternatives = alternativesOf(join, right.hasColumn);
  if (!range && !alternatives && keys.length > 0) return [{ method, cost: 0 }];
  const pairs = keyedPairsOf(context, keys, left.node, right.node);
  // With a search, such a join would meet its build rows again after they have their match.
  const repeats = method === 'hashLeft' && !givesPairs(join.type) ? pairs * OUTPUT_ROW * RANGE_SELECTIVITY : 0;
  const options: Option[] = [
    { method, cost: (keys.length > 0 ? Math.max(0, pairs - probe.rowCount) : pairs) * PAIR_TEST },
  ];
  if (range) {
    const searching = probe.rowCount * (HASH_PROBE_ROW + Math.log2(1 + pairs / probe.rowCount) * SEARCH_STEP);
    options.push({ method, search: 'range', cost: build.rowCount * SORTED_ROW + searching + repeats });
  }
  if (alternatives) {
    const each = build.rowCount * HASH_BUILD_ROW + probe.rowCount * HASH_PROBE_ROW;
    // A search that is not needed costs little, and one that a low estimate leaves out makes the join quadratic.
    const cost = keys.length > 0 ? alternatives.lists.length * each : Math.min(each, pairs * PAIR_TEST - 1);
    options.push({ method, search: 'alternatives', cost: cost + repeats });
  }
  return options;
}

function hashOptions(
  context: PlanContext,
  join: Join,
  left: CostedPlan,
  right: CostedPlan,
  rowCount: number,
): Option[] {
  const { type, test } = join;
  const hashKeys = hashKeysOf(join, right.hasColumn);
  const { keys } = hashKeys;
  const optionsOf = (method: 'hash' | 'hashLeft', cost: number): Option[] =>
    searchOptions(context, join, hashKeys, [left, right], method).map((option) => ({
      ...option,
      cost: option.cost + cost,
    }));
  const dropsLeft = type === 'inner' || type === 'semi';
  const options = optionsOf(
    'hash',
    hashCost(right, left, dropsLeft ? filtersOf(context, left, keys, 'left') : [], rowCount),
  );
  // An inner join is tried both ways round anyway.
  if (type === 'inner' || type === 'single' || test) return options;
  const matches = givesPairs(type) ? rowCount : Math.max(left.rowCount, right.rowCount / 4);
  const cost =
    hashCost(left, right, type === 'full' ? [] : filtersOf(context, right, keys, 'right'), matches) +
    left.rowCount * OUTPUT_ROW;
  return [...options, ...optionsOf('hashLeft', cost).filter(({ search }) => search || keys.length > 0)];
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
  // A table that is mostly read is better scanned, since the filters of later joins and of a top-N reach only a scan.
  const readsMost = match.rowCount > MAX_NEARBY_MATCHES && left.rowCount * match.rowCount * 2 > scan.table.rowCount;
  const fetch =
    (match.index.isPrimary && !readsMost ? NEARBY_FETCH : SCATTERED_FETCH) + (residual.length > 0 ? PAIR_TEST : 0);
  const isSmall = scan.table.rowCount <= CACHED_INDEX_ROWS;
  const outerCost = left.cost * (isSmall && left.node.kind === 'join' ? 1 + INSURED_SHARE : 1);
  const costOf = (probe: number): number => outerCost + left.rowCount * (probe + match.rowCount * fetch);
  const search = isSmall ? SMALL_INDEX_PROBE : LARGE_INDEX_PROBE;
  const options: Option[] = [{ method: 'index', cost: costOf(search) }];
  const gap = scan.table.rowCount / left.rowCount;
  const step = gap > MAX_MERGE_GAP ? 2 * LARGE_INDEX_PROBE : Math.min(MERGE_STEP + gap * SKIPPED_KEY, search - 1);
  return isOrdered ? [...options, { method: 'merge', cost: costOf(step) }] : options;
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
    ...hashOptions(context, join, left, right, rowCount),
  ];
  const costOf = ({ method, cost }: Option): number =>
    wanted === 'auto' || method.startsWith(wanted) ? cost : cost + UNWANTED_METHOD;
  const best = options.reduce((cheapest, option) => (costOf(option) < costOf(cheapest) ? option : cheapest));
  const { method, search } = best;
  const node: JoinNode = {
    ...join,
    kind: 'join',
    left: left.node,
    right: right.node,
    method,
    search,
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
