import { castTo, commonTypeOfSet } from '../../expr/coercion.js';
import { compare } from '../../expr/conditions.js';
import { constantExpr } from '../../expr/expr.js';
import { aggregateCall } from '../../functions/aggregate/bind-call.js';
import { call } from '../../functions/scalar/call.js';
import type { SetOperation } from '../../sql/ast.js';
import { BIGINT, NULL_TYPE } from '../../types/sql-type.js';
import { branchOf } from '../branch-of.js';
import { Grouping } from '../grouping.js';
import { type ColumnId, filtered, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { type Relation, sameName } from './scope.js';

/** `INTERSECT` and `EXCEPT` group the rows of both sides together, and go by how many each side has in a group. */
function byCounts(
  context: PlanContext,
  { operator, all }: SetOperation,
  grouping: Grouping,
  union: LogicalNode,
  sides: readonly ColumnId[],
): LogicalNode {
  const [left, right] = sides.map((id) => grouping.addAggregate(aggregateCall('count', [context.exprOf(id)], false)));
  const groups = grouping.over(union);
  const zero = constantExpr(0n, BIGINT);
  if (!all)
    return filtered(groups, [compare('>', left, zero), compare(operator === 'EXCEPT' ? '=' : '>', right, zero)]);
  const { node, ids } = branchOf(context, groups, [call(operator === 'EXCEPT' ? '-' : 'least', [left, right])]);
  return { kind: 'repeat', child: node, times: ids[0] };
}

/** The operands, each with a column for every name that any of them has. */
export function alignByName(context: PlanContext, { at }: SetOperation, operands: readonly Relation[]): Relation[] {
  const all = operands.flatMap(({ columns }) => columns);
  const names = all.filter(({ name }, position) => all.findIndex((other) => sameName(other.name, name)) === position);
  return operands.map(({ node, columns }) => {
    const exprs = names.map(({ name }) => {
      const [column, repeat] = columns.filter((other) => sameName(other.name, name));
      if (repeat) throw context.error('BINDER', `A query of UNION BY NAME has two columns named "${name}"`, at);
      return column ? context.exprOf(column.id) : constantExpr(null, NULL_TYPE);
    });
    const branch = branchOf(context, node, exprs);
    return { node: branch.node, columns: names.map(({ name }, position) => ({ name, id: branch.ids[position] })) };
  });
}

/** The columns have the names of the first operand's. */
export function combine(context: PlanContext, operation: SetOperation, operands: readonly Relation[]): Relation {
  const { operator, all, at } = operation;
  const names = operands[0].columns.map(({ name }) => name);
  for (const [position, { columns }] of operands.entries()) {
    if (columns.length === names.length) continue;
    const message = `The queries of ${operator} must have as many columns as each other, not ${names.length} and ${columns.length}`;
    throw context.error('BINDER', message, operation.operands[position].at);
  }
  const rows = operands.map(({ columns }) => columns.map(({ id }) => context.exprOf(id)));
  const types = names.map((_, column) => {
    const exprs = rows.map((row) => row[column]);
    return context.located(at, () => commonTypeOfSet(exprs, operator));
  });
  const ids = types.map((type, column) =>
    context.addColumn({ name: names[column], type, branches: rows.map((row) => row[column]) }),
  );
  // Each of these columns is NULL except in the rows of its own side.
  const sides = operator === 'UNION' ? [] : ['left', 'right'].map((name) => context.addColumn({ name, type: BIGINT }));
  const branches = operands.map(({ node }, position) =>
    branchOf(context, node, [
      ...rows[position].map((expr, column) => castTo(expr, types[column])),
      ...sides.map((_, side) => constantExpr(side === position ? 1n : null, BIGINT)),
    ]),
  );
  const union: LogicalNode = { kind: 'union', branches, ids: [...ids, ...sides] };
  if (operator === 'UNION' && all)
    return { node: union, columns: ids.map((id, column) => ({ name: names[column], id })) };

  const grouping = new Grouping(context);
  for (const id of ids) grouping.addKey(context.exprOf(id));
  return {
    node: operator === 'UNION' ? grouping.over(union) : byCounts(context, operation, grouping, union, sides),
    columns: grouping.keys.map(({ id }, column) => ({ name: names[column], id })),
  };
}
