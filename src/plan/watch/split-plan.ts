import { tryConstantValue } from '../../evaluation/evaluate.js';
import { columnExpr, constantExpr, type Expr } from '../../expr/expr.js';
import { equalityKey, sortKey } from '../../expr/ordering.js';
import { isWholePartition } from '../../functions/window/window-call.js';
import { KeptLayout } from '../../operators/watch/kept-layout.js';
import { retractionOf } from '../../operators/watch/retractable.js';
import { BOOLEAN, type SqlType } from '../../types/sql-type.js';
import { branchOf } from '../branch-of.js';
import {
  type AggregateNode,
  type Branch,
  type ColumnId,
  exprsOf,
  type LogicalNode,
  mapChildren,
  type SharedNode,
  type SharedPlan,
  type WindowNode,
} from '../logical.js';
import { fromReadersDown } from '../passes/shared-plans.js';
import type { PlanContext } from '../plan-context.js';
import { outputOf, readBy } from '../properties/columns.js';
import { estimateRows } from '../properties/row-count.js';
import type { KeptPart, KeptShape } from './kept-part.js';
import { firstOf, obstacleAt, obstacleIn, scansIn, unsteadyPartOf } from './linear.js';

/** The steps that may stand over kept rows. Under any other, a table is better read through its indexes. */
const ROW_READERS: readonly LogicalNode['kind'][] = ['extend', 'filter', 'limit', 'sort', 'union', 'window'];

/** Kept rows do not come in their table's order. */
function mindsArrival({ orderBy, calls }: WindowNode): boolean {
  return (
    orderBy.length === 0 &&
    calls.some(({ call: { aggregate, frame } }) => !aggregate || aggregate.order || !isWholePartition(frame, false))
  );
}

/** Cuts the parts that can be kept out of a query, and puts inputs in their places. */
export class PlanSplitter {
  /** A part's position here is that of its input. */
  readonly parts: KeptPart[] = [];
  /** Why a table is still read by what is left. The obstacle nearest to the first such table sets this. */
  obstacle?: string;
  /** The columns that the readers of each shared plan need. */
  private readonly demands = new Map<SharedPlan, Set<ColumnId>>();

  constructor(private readonly context: PlanContext) {}

  /** Gives what is left of the query. */
  splitQuery(root: LogicalNode, result: readonly ColumnId[]): LogicalNode {
    return fromReadersDown(root, (node, plan) =>
      plan
        ? this.split(node, this.demands.get(plan) ?? new Set(), 'a subquery with several readers')
        : this.split(node, new Set(result)),
    );
  }

  /** `needed` may also hold columns of other nodes. `above` is what keeps rows from being kept here. */
  private split(node: LogicalNode, needed: ReadonlySet<ColumnId>, above?: string): LogicalNode {
    const splitChildren = (refusal?: string): LogicalNode => {
      const below = readBy(node, new Set(needed));
      return mapChildren(node, (child) => this.split(child, below, refusal ?? above));
    };
    if (node.kind === 'shared') this.noteDemand(node, needed);
    if (scansIn(node).length === 0) return splitChildren();
    const obstacle = obstacleIn(node);
    if (!obstacle && !above) return this.keepRows(node, needed);
    if (!obstacle) {
      this.obstacle ??= above;
      return node;
    }
    const top = node.kind === 'limit' ? this.keepTop(node, needed) : undefined;
    if (top) return top;
    const refusal = this.refusalAt(node, obstacle);
    return node.kind === 'aggregate' && !refusal ? this.keepGroups(node) : splitChildren(refusal);
  }

  private noteDemand({ plan, ids }: SharedNode, needed: ReadonlySet<ColumnId>): void {
    const demand = this.demands.get(plan) ?? new Set();
    this.demands.set(plan, demand);
    for (const [column, id] of ids.entries()) if (needed.has(id)) demand.add(plan.ids[column]);
  }

  /** Why the rows under the node cannot be kept for it. */
  private refusalAt(node: LogicalNode, obstacle: string): string | undefined {
    if (node.kind === 'aggregate') return this.obstacleInGrouping(node);
    if (node.kind === 'window' && mindsArrival(node)) return 'a window without ORDER BY';
    const unsteady = firstOf(exprsOf(node), unsteadyPartOf);
    if (ROW_READERS.includes(node.kind)) return unsteady;
    return obstacleAt(node) ?? (node.kind === 'join' ? `a join with ${obstacle}` : obstacle);
  }

  private obstacleInGrouping(node: AggregateNode): string | undefined {
    const call = node.aggregates.find(({ call }) => !retractionOf(call))?.call;
    if (call) return `the aggregate ${call.name}, which cannot take a row back`;
    const keys = [
      ...node.keys.map(({ expr }) => expr),
      ...node.aggregates.flatMap(({ call }) => (call.distinct ? call.args : [])),
    ];
    if (keys.some((key) => equalityKey(key) !== key)) return 'a grouping by values that are equal in several spellings';
    const below = obstacleIn(node.child);
    return firstOf(exprsOf(node), unsteadyPartOf) ?? (below && `a grouping over ${below}`);
  }

  private keepGroups(node: AggregateNode): LogicalNode {
    const { child, keys, aggregates } = node;
    const all = this.rowsOf(child, exprsOf(node));
    const ids = [...all.ids.slice(0, keys.length), ...new Set(all.ids.slice(keys.length))];
    let next = keys.length;
    const place = ({ type }: Expr): Expr => columnExpr(ids.indexOf(all.ids[next++]), type);
    const layout = new KeptLayout({
      keys: keys.map(({ expr }) => expr.type),
      aggregates: aggregates.map(({ call }) => ({ ...call, args: call.args.map(place) })),
    });
    const output = [...keys, ...aggregates].map(({ id }) => id);
    return this.keep({ kind: 'groups', layout }, { node: all.node, ids }, output, estimateRows(this.context, node));
  }

  private keepRows(node: LogicalNode, needed: ReadonlySet<ColumnId>): LogicalNode {
    const rows = this.rowsOf(node, this.columnsOf(node, needed));
    return this.keep({ kind: 'rows', types: this.typesOf(rows) }, rows, rows.ids, estimateRows(this.context, node));
  }

  private keepTop(node: LogicalNode & { kind: 'limit' }, needed: ReadonlySet<ColumnId>): LogicalNode | undefined {
    const { context } = this;
    const sort = node.child.kind === 'sort' ? node.child : undefined;
    const source = sort?.child ?? node.child;
    const wanted = this.countOf(node.limit, Infinity) + this.countOf(node.offset, 0);
    if (!Number.isSafeInteger(wanted * 2) || obstacleIn(source)) return undefined;
    const keys = sort?.keys ?? [];
    const columns = this.columnsOf(source, new Set([...needed, ...keys.map(({ id }) => id)]));
    const all = this.rowsOf(source, [...keys.map(({ id }) => sortKey(context.exprOf(id))), ...columns]);
    const rows = { node: all.node, ids: [...new Set(all.ids)] };
    const order = keys.map(({ descending, nullsFirst }, position) => {
      return { column: rows.ids.indexOf(all.ids[position]), descending, nullsFirst };
    });
    const reader = this.keep({ kind: 'top', types: this.typesOf(rows), order, wanted }, rows, rows.ids, wanted);
    return { ...node, child: sort ? { ...sort, child: reader } : reader };
  }

  /** Gives NaN for a count that is not settled, or is an error. */
  private countOf(count: Expr | undefined, otherwise: number): number {
    if (!count) return otherwise;
    const value = unsteadyPartOf(count) ? undefined : tryConstantValue(count, { ...this.context.request, arena: 0 });
    return value === null ? otherwise : Number(value) >= 0 ? Number(value) : NaN;
  }

  private columnsOf(node: LogicalNode, needed: ReadonlySet<ColumnId>): Expr[] {
    return [...outputOf(node)].flatMap((id) => (needed.has(id) ? this.context.exprOf(id) : []));
  }

  /** Rows have at least one column, so that they have a record. */
  private rowsOf(node: LogicalNode, exprs: readonly Expr[]): Branch {
    return branchOf(this.context, node, exprs.length > 0 ? exprs : [constantExpr(1, BOOLEAN)]);
  }

  private typesOf({ ids }: Branch): SqlType[] {
    return ids.map((id) => this.context.columns[id].type);
  }

  private keep(shape: KeptShape, rows: Branch, ids: readonly ColumnId[], rowCount: number): LogicalNode {
    const input = this.parts.length;
    const reader: LogicalNode = { kind: 'input', name: `state ${input + 1}`, input, rowCount, ids };
    this.parts.push({ shape, rows, reader });
    return reader;
  }
}
