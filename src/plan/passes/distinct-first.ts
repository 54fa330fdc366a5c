import type { Expr } from '../../expr/expr.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { aggregateNamed } from '../../functions/aggregate/aggregate-functions.js';
import { aggregateCall } from '../../functions/aggregate/bind-call.js';
import { columnFor, sameExprs } from '../computed.js';
import type { AggregateNode, ColumnId, Computed, LogicalNode } from '../logical.js';
import { extended, mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { estimateRows } from '../properties/row-count.js';
import { fromPartials } from './partial-aggregates.js';

/** Up to this many morsels of pairs of group and value stay in the cache, where one aggregation does better than two. */
const MAX_MORSELS_OF_PAIRS = 2;

/**
 * Many groups are partitioned, but one group's distinct values are not. So where all the DISTINCT aggregates have the
 * same arguments, those become further keys of a first aggregation, in which the other aggregates begin too.
 */
function withDistinctFirst(context: PlanContext, node: AggregateNode): LogicalNode {
  const args = node.aggregates.find(({ call }) => call.distinct)?.call.args;
  const isAlike = (call: AggregateCall): boolean => call.distinct && !call.order && sameExprs(call.args, args ?? []);
  if (!args || !node.aggregates.every(({ call }) => isAlike(call) || fromPartials(call))) return node;

  const pairKeys: Computed[] = [];
  const asKey = (expr: Expr): Expr => context.exprOf(columnFor(context, pairKeys, expr));
  const keys = node.keys.map(({ id, expr }) => ({ id, expr: asKey(expr) }));
  const values = args.map(asKey);
  const pairs: AggregateNode = { kind: 'aggregate', child: node.child, keys: pairKeys, aggregates: [] };
  const isOnlyDistinct = keys.length === 0 && node.aggregates.every(({ call }) => call.distinct);
  const fitsCache = estimateRows(context, pairs) <= MAX_MORSELS_OF_PAIRS * context.request.settings.morsel_rows;
  if (fitsCache && !isOnlyDistinct) return node;

  const partials: { id: ColumnId; call: AggregateCall }[] = [];
  const aggregates: typeof partials = [];
  const results: Computed[] = [];
  for (const { id, call } of node.aggregates) {
    const add = (list: typeof partials, added: AggregateCall): Expr => {
      const column = context.addColumn({ name: context.columns[id].name, type: added.type });
      list.push({ id: column, call: added });
      return context.exprOf(column);
    };
    const expr = fromPartials(call)?.((partial) => {
      const name = aggregateNamed(partial.name).combinedBy ?? partial.name;
      return add(aggregates, aggregateCall(name, [add(partials, partial)], false));
    });
    if (expr) results.push({ id, expr });
    else aggregates.push({ id, call: { ...call, args: values, distinct: false } });
  }
  return extended({ ...node, child: { ...pairs, aggregates: partials }, keys, aggregates }, results);
}

export function distinctFirst(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'aggregate', (node) => withDistinctFirst(context, node));
}
