import type { Expr } from '../../expr/expr.js';
import { aggregateOverloadOf } from '../../functions/aggregate/bind-call.js';
import type { LeadingGroupsSpec } from '../../operators/aggregate/leading-groups.js';
import { columnFor } from '../computed.js';
import { describeAll } from '../describe.js';
import { type AggregateNode, type Computed, extended } from '../logical.js';
import { Flow, inLayout, type SpecBuilder, withColumnsOf } from './flow.js';
import type { Lower } from './lower-join.js';

function lowerLeading(builder: SpecBuilder, { keys, leading }: AggregateNode): LeadingGroupsSpec | undefined {
  if (!leading) return undefined;
  const order = leading.order.map(({ id, ...direction }) => {
    const column = keys.findIndex((key) => key.id === id);
    return { column, type: keys[column].expr.type, ...direction };
  });
  return { order, window: leading.window, cutoffSlot: leading.cutoff && builder.slotOf(leading.cutoff) };
}

export function lowerAggregate(builder: SpecBuilder, node: AggregateNode, lower: Lower): Flow {
  const { context } = builder;
  const { child, keys, aggregates, isLarge } = node;
  const computed: Computed[] = [];
  const asColumn = (expr: Expr): Expr =>
    expr.kind === 'column' ? expr : context.exprOf(columnFor(context, computed, expr));
  const keyColumns = keys.map(({ expr }) => asColumn(expr));
  const calls = aggregates.map(({ call }) => ({ ...call, args: call.args.map(asColumn) }));
  const needed = withColumnsOf(new Set(), [...keyColumns, ...calls.flatMap(({ args }) => args)]);
  const input = lower(extended(child, computed), needed);

  const orders = calls.flatMap((call) => (call.order ? aggregateOverloadOf(call).order : []));
  if (orders.includes('serial')) input.project([...needed]).gather();

  const place = (expr: Expr): Expr => inLayout(expr, input.layout);
  const grouping = {
    slot: builder.newSlot(),
    keys: keyColumns.map(place),
    aggregates: calls.map((call) => ({ ...call, args: call.args.map(place) })),
  };
  const names = aggregates.map(({ id }) => ` ${context.columns[id].name}`).join(',');
  const by = keys.length > 0 ? ` by ${describeAll(context, keyColumns)}` : '';
  const leading = lowerLeading(builder, node);
  const notes = `${isLarge ? ', many groups expected' : ''}${leading ? ', leading groups only' : ''}`;
  const title = `AggregateSink${names}${by}${notes}`;
  const sink = input.end({ kind: 'aggregateSink', title, isLarge, leading, ...grouping }, orders.length > 0);
  const layout = [...keys, ...aggregates].map(({ id }) => id);
  return new Flow(builder, () => ({ kind: 'aggregateSource', title: 'AggregateSource', ...grouping }), layout, [sink]);
}
