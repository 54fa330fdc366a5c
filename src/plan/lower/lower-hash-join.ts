import { compare } from '../../expr/conditions.js';
import type { Expr } from '../../expr/expr.js';
import { columnsOf } from '../../expr/expr.js';
import type { HashTableSpec, OuterOutcome } from '../../operators/join/join-spec.js';
import { hashKeysIn, sidesOf } from '../access/hash-keys.js';
import { columnFor } from '../computed.js';
import { describeAll } from '../describe.js';
import { type ColumnId, type Computed, extended, type JoinNode, type JoinType } from '../logical.js';
import { outputOf } from '../properties/columns.js';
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

/** This lowers a block nested loop too, which is a hash join without keys. */
export function lowerHashJoin(builder: SpecBuilder, join: JoinNode, needed: ReadonlySet<ColumnId>, lower: Lower): Flow {
  const { context } = builder;
  const buildsLeft = join.method === 'hashLeft';
  const { keys, isNullAware } = hashKeysIn(join);
  const residual = join.conditions.filter((condition) => !keys.some(({ conjunct }) => conjunct === condition));
  const checks = pairChecksOf(join.type, residual, isNullAware ? undefined : join.test);
  const read = withColumnsOf(needed, exprsOfChecks(checks));
  const { outcome, afterwards } = rolesOf(join.type, buildsLeft);
  const { build: buildSide, probe: probeSide } = sidesOf(join);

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
  for (const key of join.runtimeFilters ?? []) {
    const [id] = columnsOf(probeKeys[key]);
    outer.addRuntimeFilter?.(id, table, key, built);
  }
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
