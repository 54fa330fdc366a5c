import { compare } from '../../expr/conditions.js';
import type { Expr } from '../../expr/expr.js';
import type { HashTableSpec, OuterOutcome } from '../../operators/join/join-spec.js';
import { columnFor } from '../computed.js';
import { describeAll } from '../describe.js';
import { distinctCountOf } from '../estimate/distinct-count.js';
import { hashKeysOf } from '../joins/hash-keys.js';
import { type ColumnId, type Computed, extended, type JoinNode, type JoinType, outputOf } from '../logical.js';
import { columnUnder } from '../optimize/column-comparison.js';
import type { PlanContext } from '../plan-context.js';
import { Flow, inLayout, type SpecBuilder, withColumnsOf } from './flow.js';
import { addJoin, exprsOfChecks, type Lower, pairChecksOf } from './lower-join.js';

interface Roles {
  readonly outcome: OuterOutcome;
  readonly afterwards?: HashTableSpec['afterwards'];
}

/** When the left side builds, what the join owes to it comes after the right side has probed. */
function rolesOf(type: JoinType, buildsLeft: boolean): Roles {
  if (type === 'full') return { outcome: 'left', afterwards: 'unmatched' };
  if (!buildsLeft) return { outcome: type };
  return { outcome: type === 'left' ? 'inner' : 'none', afterwards: type === 'semi' ? 'matched' : 'unmatched' };
}

/** A probe by such a column finds about one row, which costs less than handing the outer row to another thread. */
function isNearlyUnique(context: PlanContext, id: ColumnId): boolean {
  const { origin } = context.columns[id];
  return origin !== undefined && distinctCountOf(context, id) * 2 > origin.table.rowCount;
}

/** Two pipelines fill the table: one collects its rows, and one links them. Returns the position of the second. */
function buildTable(builder: SpecBuilder, rows: Flow, table: HashTableSpec, keyNames: string): number {
  const isKeyed = table.keys.length > 0;
  // Without keys the rows are gathered, so that an outer row meets them in the same order on any number of threads.
  const collected = (isKeyed ? rows : rows.gather()).end({
    kind: 'hashCollect',
    title: isKeyed ? `HashCollect by ${keyNames}` : 'Collect',
    table,
  });
  const insert = new Flow(builder, () => ({ kind: 'hashInsert', title: 'HashInsert', table }), [], [collected]);
  return insert.end({ kind: 'noopSink', title: 'NoopSink' });
}

/** Also the block nested loop, which is a hash join without keys. */
export function lowerHashJoin(builder: SpecBuilder, join: JoinNode, needed: ReadonlySet<ColumnId>, lower: Lower): Flow {
  const { context } = builder;
  const buildsLeft = join.method === 'hashLeft';
  const rightIds = outputOf(join.right);
  const { keys, isNullAware } = hashKeysOf(join, (id) => rightIds.has(id));
  const residual = join.conditions.filter((condition) => !keys.some(({ conjunct }) => conjunct === condition));
  const checks = pairChecksOf(join.type, residual, isNullAware ? undefined : join.test);
  const read = withColumnsOf(needed, exprsOfChecks(checks));
  const { outcome, afterwards } = rolesOf(join.type, buildsLeft);
  const [buildSide, probeSide] = buildsLeft ? (['left', 'right'] as const) : (['right', 'left'] as const);

  const computed: Computed[] = [];
  const keyIds = keys.map(({ [buildSide]: key }) =>
    key.kind === 'column' ? key.index : columnFor(context, computed, key),
  );
  const innerLayout = [...new Set([...keyIds, ...[...outputOf(join[buildSide])].filter((id) => read.has(id))])];
  const table: HashTableSpec = {
    slot: builder.newSlot(),
    types: builder.typesOf(innerLayout),
    keys: keys.map(({ matchesNull }, key) => ({ position: innerLayout.indexOf(keyIds[key]), matchesNull })),
    hasNullRow: outcome === 'left' || outcome === 'single',
    afterwards,
  };
  const rows = lower(extended(join[buildSide], computed), new Set(innerLayout)).project(innerLayout);
  const built = buildTable(
    builder,
    rows,
    table,
    describeAll(
      context,
      keys.map((key) => key[buildSide]),
    ),
  );

  const probeKeys = keys.map((key) => key[probeSide]);
  const outer = lower(join[probeSide], withColumnsOf(read, probeKeys));
  outer.after.push(built);
  if (context.request.settings.runtime_filters && (outcome === 'inner' || outcome === 'semi' || outcome === 'none')) {
    for (const [key, probeKey] of probeKeys.entries())
      if (!keys[key].matchesNull) outer.offerRuntimeFilter(columnUnder(probeKey), table, key, built);
  }
  outer.feedsCostlyJoin ||= !keyIds.some((id) => isNearlyUnique(context, id));
  if (afterwards) outer.blockRuntimeFilters();

  const keyCondition = (probeKey: Expr, key: number): Expr =>
    inLayout(compare(keys[key].matchesNull ? 'IS NOT DISTINCT FROM' : '=', probeKey, context.exprOf(keyIds[key])), [
      ...outer.layout,
      ...innerLayout,
    ]);
  const inner = {
    method: 'hash',
    table,
    keys: probeKeys.map((key) => inLayout(key, outer.layout)),
    keyConditions: probeKeys.map(keyCondition),
    isNullAware,
  } as const;
  const how = `${join.type}${isNullAware ? ', NULL-aware' : ''}${buildsLeft ? ', left side builds' : ''}`;
  const title =
    keys.length > 0
      ? `HashJoin ${how}, keys [${describeAll(
          context,
          keys.map(({ conjunct }) => conjunct),
        )}]`
      : `BlockNestedLoopJoin ${how}`;
  return addJoin(builder, join, { title, outer, outcome, inner, innerLayout, ...checks }, needed);
}
