import { columnsOf, type Expr } from '../../expr/expr.js';
import type { NestedLoopJoinSpec } from '../../operators/join/join-spec.js';
import { mapLookup } from '../../storage/probe-batch.js';
import { type ColumnId, type JoinNode, type LogicalNode, outputOf } from '../logical.js';
import { boundOf, chooseIndexJoin, type IndexJoin } from '../optimize/index-match.js';
import { inEvaluationOrder } from './conjunct-order.js';
import { type Flow, inLayout, type SpecBuilder } from './flow.js';
import { describeList, describeMatch, storedColumnsOf } from './lower-scan.js';

export type Lower = (node: LogicalNode, needed: ReadonlySet<ColumnId>) => Flow;

type InnerPart = Pick<NestedLoopJoinSpec, 'title' | 'inner' | 'innerColumns'>;

export function withColumnsOf(ids: ReadonlySet<ColumnId>, exprs: readonly Expr[]): Set<ColumnId> {
  return exprs.reduce((all, expr) => columnsOf(expr, all), new Set(ids));
}

function indexInner(
  builder: SpecBuilder,
  { type }: JoinNode,
  { scan, match, tabletKey }: IndexJoin,
  outer: Flow,
  innerIds: readonly ColumnId[],
): InnerPart {
  const { context } = builder;
  const { equalities, lower, upper, position } = match;
  const lookup = {
    equalities: equalities.map(({ values }) => values[0]),
    lower: lower && boundOf(lower),
    upper: upper && boundOf(upper),
  };
  const batchRows = context.request.settings.join_batch_rows;
  const batching = batchRows > 1 ? `batched by ${batchRows}` : 'unbatched';
  return {
    title: `IndexNestedLoopJoin ${type}, ${batching}, ${scan.table.schema.name} by ${describeMatch(context, match)}`,
    inner: {
      method: 'index',
      table: scan.tablePosition,
      index: position,
      lookup: mapLookup(lookup, (expr) => inLayout(expr, outer.layout)),
      tabletKey: tabletKey?.map((expr) => inLayout(expr, outer.layout)),
    },
    innerColumns: storedColumnsOf(scan, innerIds),
  };
}

function blockInner(
  builder: SpecBuilder,
  { type }: JoinNode,
  inner: Flow,
  outer: Flow,
  innerIds: readonly ColumnId[],
): InnerPart {
  const slot = builder.newSlot();
  const types = builder.typesOf(innerIds);
  // Gathered, so that an outer row meets the inner ones in the same order on any number of threads.
  outer.after.push(inner.project(innerIds).gather().end({ kind: 'runSink', title: 'Collect', slot, types, key: [] }));
  return {
    title: `BlockNestedLoopJoin ${type}`,
    inner: { method: 'block', slot },
    innerColumns: types.map((columnType, column) => ({ column, type: columnType })),
  };
}

/** The left side is the outer one, and its pipeline goes on through the join. */
export function lowerJoin(builder: SpecBuilder, join: JoinNode, needed: ReadonlySet<ColumnId>, lower: Lower): Flow {
  const { context } = builder;
  const indexJoin = chooseIndexJoin(context, join.right, join.conditions);
  const conditions = inEvaluationOrder(indexJoin?.residual ?? join.conditions);
  const read = withColumnsOf(needed, conditions);
  const innerIds = [...outputOf(join.right)].filter((id) => read.has(id));
  const outer = lower(join.left, withColumnsOf(read, indexJoin?.match.used.map(({ values }) => values[0]) ?? []));
  const part = indexJoin
    ? indexInner(builder, join, indexJoin, outer, innerIds)
    : blockInner(builder, join, lower(join.right, new Set(innerIds)), outer, innerIds);

  const pairLayout = [...outer.layout, ...innerIds];
  const available = join.mark === undefined ? pairLayout : [...outer.layout, join.mark];
  const output = available.filter((id) => needed.has(id));
  const spec: NestedLoopJoinSpec = {
    kind: 'nestedLoopJoin',
    type: join.type as NestedLoopJoinSpec['type'],
    ...part,
    title: part.title + describeList(context, 'conditions', conditions),
    conditions: conditions.map((condition) => inLayout(condition, pairLayout)),
    output: output.map((id) => available.indexOf(id)),
  };
  return outer.add(spec, output);
}
