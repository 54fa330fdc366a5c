import { constantExpr } from '../../expr/expr.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { aggregateNamed } from '../../functions/aggregate/bind-call.js';
import { widthOf } from '../../types/sql-type.js';
import type { AggregateNode, ColumnId, LogicalNode } from '../logical.js';
import { extended, mapNodes, rowRefOf } from '../logical.js';
import { partition } from '../partition.js';
import type { PlanContext } from '../plan-context.js';
import { statisticsOfColumn } from '../properties/distinct-count.js';

function isRowCount({ name, args }: AggregateCall): boolean {
  return args.length === 0 && aggregateNamed(name).countsRows === true;
}

/** Block ranges do not order strings and wide values exactly. */
function extremeColumnOf({ name, args: [arg] }: AggregateCall): ColumnId | undefined {
  const isRanged = arg?.kind === 'column' && widthOf(arg.type) <= 8;
  return isRanged && aggregateNamed(name).extreme ? arg.index : undefined;
}

/** Gives nothing unless the footers tell every aggregate. */
function fromFooters(context: PlanContext, { aggregates }: AggregateNode, rowCount: number): LogicalNode | undefined {
  const row = aggregates.flatMap(({ id, call }) => {
    const column = extremeColumnOf(call);
    const extremes = column === undefined ? undefined : statisticsOfColumn(context, column)?.extremes;
    const value = isRowCount(call) ? BigInt(rowCount) : extremes?.[aggregateNamed(call.name).extreme === 'min' ? 0 : 1];
    return value === undefined ? [] : constantExpr(value, context.columns[id].type);
  });
  const ids = aggregates.map(({ id }) => id);
  return row.length === ids.length ? { kind: 'values', rows: [row], ids } : undefined;
}

function summarized(context: PlanContext, node: AggregateNode): LogicalNode {
  const { child: scan, keys, aggregates } = node;
  if (keys.length === 0 && scan.kind === 'input' && scan.isParquet && !context.inputs[scan.input].isPartial)
    return fromFooters(context, node, scan.rowCount) ?? node;
  if (keys.length > 0 || scan.kind !== 'scan') return node;
  const [counts, others] = partition(aggregates, ({ call }) => isRowCount(call));
  const extremesOf = others.flatMap(({ call }) => extremeColumnOf(call) ?? []);
  if (extremesOf.length < others.length || extremesOf.includes(rowRefOf(scan))) return node;
  const extremes: LogicalNode = { ...node, aggregates: others, child: { ...scan, summary: { extremesOf } } };
  if (counts.length === 0) return extremes;
  const computed = counts.map(({ id }) => ({ id, expr: context.exprOf(rowRefOf(scan)) }));
  const count = extended({ ...scan, summary: 'rowCount' }, computed);
  return others.length === 0 ? count : { kind: 'join', type: 'inner', left: extremes, right: count, conditions: [] };
}

/** Answers `count(*)`, `min` and `max` of a whole table from what its rowsets and blocks record, or of files from their footers. */
export function useSummaries(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'aggregate', (node) => summarized(context, node));
}
