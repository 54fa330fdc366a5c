import { compare } from '../../expr/conditions.js';
import type { Expr } from '../../expr/expr.js';
import type { HashInnerSpec, HashTableSpec, KeySpec } from '../../operators/join/join-spec.js';
import { type Alternatives, alternativesOf } from '../access/alternatives.js';
import { type HashKey, type HashKeys, hashKeysIn, sidesOf } from '../access/hash-keys.js';
import { rolesOf } from '../access/hash-roles.js';
import { boundsIn, type JoinRange, rangeOf } from '../access/join-range.js';
import { columnFor } from '../computed.js';
import { describeAll } from '../describe.js';
import { type ColumnId, type Computed, extended, type JoinNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { outputOf } from '../properties/columns.js';
import { Flow, inLayout, type SpecBuilder, withColumnsOf } from './flow.js';
import { addJoin, exprsOfChecks, type Lower, pairChecksOf } from './lower-join.js';
import { describeList } from './lower-scan.js';
import { sortFlow } from './sort-flow.js';

/** Two pipelines fill the table: one collects its rows, and one links them. Returns the position of the second. */
function buildTable(builder: SpecBuilder, rows: Flow, table: HashTableSpec, keyNames: string): number {
  const isKeyed = table.keys.length > 0;
  // Without keys the rows are gathered, so that an outer row meets them in the same order on any number of threads.
  const collected = (isKeyed && !table.ordered ? rows : rows.gather()).end({
    kind: 'hashCollect',
    title: isKeyed ? `HashCollect by ${keyNames}` : 'Collect',
    table,
  });
  const insert = new Flow(builder, () => ({ kind: 'hashInsert', title: 'HashInsert', table }), [], [collected]);
  return insert.end({ kind: 'noopSink', title: 'NoopSink' });
}

/** What a join's table is searched by. */
interface Search extends HashKeys {
  readonly range?: JoinRange;
  readonly alternatives?: Alternatives;
}

function searchOf(join: JoinNode): Search {
  const hashKeys = hashKeysIn(join);
  if (!join.search) return hashKeys;
  const ids = outputOf(join.search === 'range' ? join[sidesOf(join).build] : join.right);
  return join.search === 'range'
    ? { ...hashKeys, range: rangeOf(join, (id) => ids.has(id)) }
    : { ...hashKeys, alternatives: alternativesOf(join, (id) => ids.has(id)) };
}

function titleOf(context: PlanContext, join: JoinNode, { keys, isNullAware, range, alternatives }: Search): string {
  const name = range ? 'RangeJoin' : keys.length > 0 || alternatives ? 'HashJoin' : 'BlockNestedLoopJoin';
  const conjunctsIn = (terms: readonly { conjunct: Expr }[]): Expr[] => terms.map(({ conjunct }) => conjunct);
  return [
    `${name} ${join.isAsOf ? 'as of' : join.type}`,
    isNullAware ? ', NULL-aware' : '',
    join.method === 'hashLeft' ? ', left side builds' : '',
    describeList(context, 'keys', conjunctsIn(keys)),
    describeList(context, 'bounds', conjunctsIn(boundsIn(range))),
    alternatives ? `, ${alternatives.lists.length} alternatives` : '',
  ].join('');
}

/** Lowers the side that builds, with only the columns that are `read`. `built` is the pipeline to wait for. */
function lowerBuildSide(
  builder: SpecBuilder,
  join: JoinNode,
  { keys, range, alternatives }: Search,
  read: ReadonlySet<ColumnId>,
  checked: ReadonlySet<ColumnId>,
  lower: Lower,
): { table: HashTableSpec; layout: readonly ColumnId[]; built: number } {
  const { context } = builder;
  const { outcome, afterwards } = rolesOf(join);
  const { build } = sidesOf(join);
  const computed: Computed[] = [];
  const layout: ColumnId[] = [];
  const place = (id: ColumnId): number => (layout.includes(id) ? layout.indexOf(id) : layout.push(id) - 1);
  const positionOf = (expr: Expr): number =>
    place(expr.kind === 'column' ? expr.index : columnFor(context, computed, expr));
  const keySpecOf = (key: HashKey): KeySpec => ({ position: positionOf(key[build]), matchesNull: key.matchesNull });
  const searched = {
    keys: keys.map(keySpecOf),
    alternatives: alternatives?.lists.map((list) => list.map(keySpecOf)),
    ordered: range?.bounds.map((bound) => ({ position: positionOf(bound.build), descending: bound.isUpper })),
  };
  for (const id of outputOf(join[build])) if (read.has(id)) place(id);
  const table: HashTableSpec = {
    ...searched,
    slot: builder.newSlot(),
    types: builder.typesOf(layout),
    checked: layout.flatMap((id, position) => (join.isAsOf || checked.has(id) ? position : [])),
    hasNullRow: outcome === 'left' || outcome === 'single' || outcome === 'first',
    afterwards,
  };
  const kept = new Set(layout);
  let rows = lower(extended(join[build], computed), kept);
  if (searched.ordered) {
    const [{ position, descending }] = searched.ordered;
    rows = sortFlow(builder, rows, [{ id: layout[position], descending, nullsFirst: false }], kept, {});
  }
  const keyNames = describeAll(
    context,
    keys.map((key) => key[build]),
  );
  return { table, layout, built: buildTable(builder, rows.project(layout), table, keyNames) };
}

/** This also lowers a range join, whose chains are sorted, and a block nested loop, which has no keys. */
export function lowerHashJoin(builder: SpecBuilder, join: JoinNode, needed: ReadonlySet<ColumnId>, lower: Lower): Flow {
  const { context } = builder;
  const search = searchOf(join);
  const { keys, isNullAware, range, alternatives } = search;
  const covered = [...keys, ...boundsIn(range)];
  const residual = join.conditions.filter((condition) => !covered.some(({ conjunct }) => conjunct === condition));
  const checks = pairChecksOf(join.type, residual, isNullAware ? undefined : join.test);
  const read = withColumnsOf(needed, exprsOfChecks(checks));
  const checked = withColumnsOf(new Set(), exprsOfChecks(checks));
  const { outcome } = rolesOf(join);
  const { probe: probeSide } = sidesOf(join);
  const loop = join.keptThrough ? builder.loopOf(join.keptThrough).parent : builder.loop;
  const {
    table,
    layout: innerLayout,
    built,
  } = builder.within(loop, () => lowerBuildSide(builder, join, search, read, checked, lower));

  const probeKeys = keys.map((key) => key[probeSide]);
  for (const filter of join.runtimeFilters ?? []) builder.runtimeFilters.set(filter, { table, built });
  const outer = lower(
    join[probeSide],
    withColumnsOf(read, [...probeKeys, ...boundsIn(range).map(({ probe }) => probe)]),
  );
  outer.after.push(built);
  const keyCondition = ({ position, matchesNull }: KeySpec, key: number): Expr =>
    inLayout(
      compare(matchesNull ? 'IS NOT DISTINCT FROM' : '=', probeKeys[key], context.exprOf(innerLayout[position])),
      [...outer.layout, ...innerLayout],
    );
  const place = (expr: Expr): Expr => inLayout(expr, outer.layout);
  const inner: HashInnerSpec = {
    method: 'hash',
    table,
    keys: probeKeys.map(place),
    alternatives: alternatives?.lists.map((list) => list.map((key) => place(key[probeSide]))),
    onlyFirstDecides: alternatives?.isOfTest,
    bounds: range?.bounds.map(({ probe, isStrict }) => ({ value: place(probe), isStrict })),
    end: range?.end && { value: place(range.end.probe), isStrict: !range.end.isStrict },
    keyConditions: table.keys.map(keyCondition),
    isNullAware,
    skipsMatched: outcome === 'none',
  };
  const title = titleOf(context, join, search);
  return addJoin(builder, join, { title, outer, outcome, inner, innerLayout, ...checks }, needed);
}
