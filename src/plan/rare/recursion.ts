import { castTo } from '../../expr/coercion.js';
import type { Query } from '../../sql/ast.js';
import { concreteType } from '../../types/nested-type.js';
import type { Column } from '../../types/sql-type.js';
import type { Binder, CommonTableEntry } from '../bind/binder.js';
import { combine } from '../bind/combine.js';
import type { Relation } from '../bind/scope.js';
import { branchOf } from '../branch-of.js';
import type { Branch, ColumnId, WorkingTable } from '../logical.js';
import { bindKey } from './recursion-key.js';

/**
 * Binds a query of `WITH RECURSIVE`. What follows its last `UNION` is the step, and the other operands give the first rows and
 * the columns' types. `bindWith` gives a binder that knows the tables of a `WITH` inside it.
 */
export function bindRecursion(
  entry: CommonTableEntry,
  binder: Binder,
  query: Query,
  bindWith: (binder: Binder, query: Query & { kind: 'with' }) => Binder,
): Relation | undefined {
  const { table: definition, outer } = entry;
  const { context } = binder;
  const union = query.kind === 'with' ? query.query : query;
  if (union.kind !== 'setOperation' || union.operator !== 'UNION' || union.byName) return binder.query(query, outer);
  const inside = (around: Binder): Binder => (query.kind === 'with' ? bindWith(around, query) : around);
  const { operands, rightCount = 1, at } = union;
  const plain = { ...union, orderBy: [], orderByAll: undefined, limit: undefined, offset: undefined };
  const unionOf = (some: Query[]): Query => (some.length > 1 ? { ...plain, operands: some } : some[0]);
  const first = inside(binder).query(unionOf(operands.slice(0, -rightCount)), outer);
  if (!first) return undefined;
  const declared = first.columns.map(({ name, id }, position) => ({
    name: definition.columns[position]?.text ?? name,
    type: concreteType(context.columns[id].type),
  }));
  const keyed = definition.key && bindKey(context, definition.key, declared);
  const results = declared.map(({ name, type }, position) => ({ name, type: keyed?.results[position].type ?? type }));
  const newColumns = (columns: readonly Column[]): Relation['columns'] =>
    columns.map((column) => ({ name: column.name, id: context.addColumn(column) }));

  const table: WorkingTable = { name: definition.name.text };
  let isRead = false;
  const readWorkingTable = (isRecurring: boolean): Relation => {
    const columns = newColumns(isRecurring || !union.all ? results : declared);
    isRead = true;
    table.isRecurringRead ||= isRecurring;
    return { node: { kind: 'working', table, isRecurring, ids: columns.map(({ id }) => id) }, columns };
  };
  const step = inside(binder.knowing({ table: definition, binder, outer, readWorkingTable })).query(
    unionOf(operands.slice(-rightCount)),
    outer,
  );
  if (!step) return undefined;
  if (union.orderBy.length > 0 || union.orderByAll || union.limit || union.offset) {
    if (!isRead && !keyed) return binder.query(query, outer);
    throw context.error(
      'BINDER',
      'A recursive query cannot have ORDER BY, LIMIT or OFFSET: put them where it is read',
      at,
    );
  }
  // This also words the error for a step with another number of columns.
  if ((!isRead && !keyed) || step.columns.length !== declared.length) return combine(context, plain, [first, step]);

  const branches = [first, step].map(({ node, columns }) =>
    branchOf(
      context,
      node,
      columns.map(({ id }, position) => castTo(context.exprOf(id), declared[position].type)),
    ),
  );
  const columns = newColumns(results);
  const ids = columns.map(({ id }) => id);
  const rounds = isRead ? branches : withoutRounds(branches, () => newColumns(declared).map(({ id }) => id));
  return { node: { kind: 'recursion', table, branches: rounds, ids, isDistinct: !union.all, keyed }, columns };
}

/** A step that reads nothing of the recursion runs once, so its rows come with the first ones. */
function withoutRounds(branches: readonly Branch[], newIds: () => ColumnId[]): Branch[] {
  const [all, none] = [newIds(), newIds()];
  return [
    { node: { kind: 'union', branches, ids: all }, ids: all },
    { node: { kind: 'values', rows: [], ids: none }, ids: none },
  ];
}
