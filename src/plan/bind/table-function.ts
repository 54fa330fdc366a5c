import { isRowIndependent } from '../../expr/expr.js';
import type { Expression, Select, TableExpression } from '../../sql/ast.js';
import { BIGINT, NULL_TYPE } from '../../types/sql-type.js';
import type { ColumnId } from '../logical.js';
import type { Binder } from './binder.js';
import { ExpressionBinder } from './expression-binder.js';
import { type OuterScope, type Relation, Scope } from './scope.js';

/** A series of integers that is known before the query starts has a scan of its own. All else is a `SELECT unnest(...)`. */
export function bindTableFunction(
  binder: Binder,
  { name: { text }, args, alias, at }: TableExpression & { kind: 'function' },
  outer: OuterScope | undefined,
): Relation {
  const { context } = binder;
  const name = text.toLowerCase();
  const { source } = context.tableFunction({ text, at });
  if (source.kind === 'series') {
    const scope = new Scope(context, [], outer);
    // A subquery is bound only in the SELECT below, lest nested ones be bound twice at every level.
    const standIns: ColumnId[] = [];
    const add = (): ColumnId => standIns[standIns.push(context.addColumn({ name, type: NULL_TYPE })) - 1];
    const clause = { name: `the arguments of ${name}`, subqueries: { add } };
    const bound = args.map((arg) => new ExpressionBinder(context, scope, clause).bind(arg));
    const range = standIns.length === 0 && bound.every(isRowIndependent) && source.integerRange(bound);
    if (range) {
      const id = context.addColumn({ name, type: BIGINT });
      return { node: { kind: 'range', args: range, ids: [id] }, columns: [{ name, id }] };
    }
  }
  const callOf = (name: string, args: Expression[]): Expression => ({
    kind: 'call',
    name,
    args,
    distinct: false,
    star: false,
    at,
  });
  const expression = callOf('unnest', source.kind === 'series' ? [callOf(name, args)] : args);
  const column = (source.kind === 'list' && alias?.name) || { text: name, at };
  const items: Select['items'] = [{ kind: 'expression', expression, alias: column, text }];
  return binder.query({ kind: 'select', distinct: false, items, groupBy: [], orderBy: [], at }, outer);
}
