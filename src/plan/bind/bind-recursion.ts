import { castTo } from '../../expr/coercion.js';
import type { Query } from '../../sql/ast.js';
import { concreteType } from '../../types/nested-type.js';
import { branchOf } from '../branch-of.js';
import type { WorkingTable } from '../logical.js';
import type { Binder, CommonTableEntry } from './binder.js';
import { combine } from './combine.js';
import type { Relation } from './scope.js';

/**
 * Binds a query of `WITH RECURSIVE`. The last operand of its `UNION` is the step, and the others give the first rows and
 * the columns' types. `bindWith` gives a binder that knows the tables of a `WITH` inside it.
 */
export function bindRecursion(
  entry: CommonTableEntry,
  binder: Binder,
  query: Query,
  bindWith: (binder: Binder, query: Query & { kind: 'with' }) => Binder,
): Relation {
  const { table: definition, outer } = entry;
  const { context } = binder;
  const union = query.kind === 'with' ? query.query : query;
  if (union.kind !== 'setOperation' || union.operator !== 'UNION' || union.byName) return binder.query(query, outer);
  const inside = (around: Binder): Binder => (query.kind === 'with' ? bindWith(around, query) : around);
  const { operands, at } = union;
  const plain = { ...union, orderBy: [], orderByAll: undefined, limit: undefined, offset: undefined };
  const start = operands.length > 2 ? { ...plain, operands: operands.slice(0, -1) } : operands[0];
  const first = inside(binder).query(start, outer);
  const declared = first.columns.map(({ name, id }, position) => ({
    name: definition.columns[position]?.text ?? name,
    type: concreteType(context.columns[id].type),
  }));
  const newColumns = (): Relation['columns'] =>
    declared.map((column) => ({ name: column.name, id: context.addColumn(column) }));

  const table: WorkingTable = { name: definition.name.text };
  let isRead = false;
  const readWorkingTable = (): Relation => {
    const columns = newColumns();
    isRead = true;
    return { node: { kind: 'working', table, ids: columns.map(({ id }) => id) }, columns };
  };
  const step = inside(binder.knowing({ table: definition, binder, outer, readWorkingTable })).query(
    operands[operands.length - 1],
    outer,
  );
  if (union.orderBy.length > 0 || union.orderByAll || union.limit || union.offset) {
    if (!isRead) return binder.query(query, outer);
    throw context.error(
      'BINDER',
      'A recursive query cannot have ORDER BY, LIMIT or OFFSET: put them where it is read',
      at,
    );
  }
  // This also words the error for a step with another number of columns.
  if (!isRead || step.columns.length !== declared.length) return combine(context, plain, [first, step]);

  const branches = [first, step].map(({ node, columns }) =>
    branchOf(
      context,
      node,
      columns.map(({ id }, position) => castTo(context.exprOf(id), declared[position].type)),
    ),
  );
  const columns = newColumns();
  return {
    node: { kind: 'recursion', table, branches, ids: columns.map(({ id }) => id), isDistinct: !union.all },
    columns,
  };
}
