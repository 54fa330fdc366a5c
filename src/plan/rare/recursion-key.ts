import { compare, conjunction, isNull } from '../../expr/conditions.js';
import { columnExpr, type Expr } from '../../expr/expr.js';
import { equalityKey } from '../../expr/ordering.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { aggregateCall, aggregateExpr } from '../../functions/aggregate/bind-call.js';
import type { RecursionKey } from '../../operators/keyed-recursion.js';
import type { KeyItem } from '../../sql/ast.js';
import type { Column } from '../../types/sql-type.js';
import { ExpressionBinder } from '../bind/expression-binder.js';
import { Scope } from '../bind/scope.js';
import type { ColumnId } from '../logical.js';
import { inLayout } from '../lower/flow.js';
import type { PlanContext } from '../plan-context.js';

/** Binds `USING KEY (...)` over the columns of a recursion. A column that it does not name keeps its last value. */
export function bindKey(context: PlanContext, items: readonly KeyItem[], declared: readonly Column[]): RecursionKey {
  const ids = declared.map((column) => context.addColumn(column));
  const scope = new Scope(
    context,
    declared.map(({ name }, position) => ({ name, id: ids[position] })),
  );
  const calls: AggregateCall[] = [];
  const callIds: ColumnId[] = [];
  const add = (call: AggregateCall): Expr => {
    calls.push({ ...call, args: call.args.map((arg) => inLayout(arg, ids)) });
    return context.exprOf(callIds[callIds.push(context.addColumn({ name: call.name, type: call.type })) - 1]);
  };
  const binder = new ExpressionBinder(context, scope, {
    name: 'USING KEY',
    aggregates: { add, argumentClause: { name: 'another aggregate' } },
  });
  // This aggregate is NULL for a key that no row has had yet.
  add(aggregateCall('bool_or', [isNull(context.exprOf(ids[0]))], false));

  const keyIds = new Set<ColumnId>();
  const aggregated = new Map<ColumnId, Expr>();
  for (const { expression, alias } of items) {
    const fail = (message: string): never => {
      throw context.error('BINDER', message, expression.at);
    };
    const call = expression.kind === 'call' ? expression : undefined;
    if (call ? !context.request.functions.find('aggregate', call.name) : expression.kind !== 'column')
      fail('USING KEY takes columns and aggregates');
    if (call?.distinct || call?.filter || call?.orderBy)
      fail('An aggregate in USING KEY takes no DISTINCT, FILTER or ORDER BY');
    if (alias && !call) fail('In USING KEY, only an aggregate takes AS');
    const subject = call ? call.args.at(0) : expression;
    const name =
      alias ??
      (subject?.kind === 'column' ? subject.name : fail('This aggregate needs AS, with the column that it gives'));
    const id = scope.findOwn(undefined, name)?.id;
    if (id === undefined) throw scope.unknownColumn(undefined, name);
    if (aggregated.has(id) || (call && keyIds.has(id))) fail(`USING KEY names "${name.text}" twice`);
    if (call) aggregated.set(id, binder.bind(call));
    else keyIds.add(id);
  }
  if (keyIds.size === 0) throw context.error('BINDER', 'USING KEY needs a column for a key', items[0].expression.at);

  const values = ids.map((id) => {
    const column = context.exprOf(id);
    if (keyIds.has(id) && equalityKey(column) === column) return column;
    return aggregated.get(id) ?? aggregateExpr(keyIds.has(id) ? 'first' : 'last', [column], { distinct: false }, add);
  });
  const changes = values.flatMap(({ type }, position) =>
    keyIds.has(ids[position])
      ? []
      : compare('IS DISTINCT FROM', columnExpr(1 + position, type), columnExpr(1 + ids.length + position, type)),
  );
  return {
    keys: [...keyIds].map((id) => inLayout(equalityKey(context.exprOf(id)), ids)),
    calls,
    results: values.map((value) => inLayout(value, [...callIds, ...keyIds])),
    hasChanged: conjunction('or', [isNull(columnExpr(0, calls[0].type)), ...changes]),
  };
}
