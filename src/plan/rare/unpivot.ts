import type { Expression, SelectItem, TableExpression } from '../../sql/ast.js';
import type { Binder } from '../bind/binder.js';
import { type OuterScope, type Relation, Scope } from '../bind/scope.js';
import { Stars } from './stars.js';
import { callOf, columnsNamedIn, itemOf, referenceTo, selectFrom, textOf } from './steps.js';

/** UNPIVOT unnests a list of the columns' names beside lists of their values. */
export function bindUnpivot(
  binder: Binder,
  { on, name, values, includesNulls, at }: TableExpression & { kind: 'unpivot' },
  source: Relation,
  outer: OuterScope | undefined,
): Relation | undefined {
  const { context } = binder;
  const stars = new Stars(context, new Scope(context, source.columns));
  const entries = on.flatMap(({ expressions: given, alias }) => {
    // A string stands for the column of that name.
    const expressions = given.map(
      (part): Expression =>
        part.kind === 'string' ? { kind: 'column', name: { text: part.value, at }, at: part.at } : part,
    );
    const expanded = stars.expandAll(expressions);
    return (expressions.length === 1 ? expanded.map((part) => [part]) : [expanded]).map((parts) => ({
      parts,
      alias,
      columns: columnsNamedIn(context, parts, source),
    }));
  });
  for (const { parts } of entries) {
    if (parts.length === values.length) continue;
    throw context.error(
      'BINDER',
      `Each entry of this UNPIVOT must have ${values.length} columns, one for each VALUE`,
      parts[0].at,
    );
  }
  const unnestOf = (elements: Expression[]): Expression => callOf('unnest', [callOf('list_value', elements, at)], at);
  const kept = source.columns.filter(
    (column) => !column.isHidden && !entries.some(({ columns }) => columns.includes(column)),
  );
  const labels = entries.map(({ alias, columns }) =>
    textOf(alias?.text ?? columns.map((column) => column.name).join('_'), at),
  );
  const items: SelectItem[] = [
    ...kept.map((column) => itemOf(referenceTo(column, at), column.name)),
    itemOf(unnestOf(labels), name.text),
    ...values.map(({ text }, position) => itemOf(unnestOf(entries.map(({ parts }) => parts[position])), text)),
  ];
  const rows = selectFrom(binder, source, { items, at }, outer);
  if (!rows || includesNulls) return rows;
  const args = rows.columns
    .slice(-values.length)
    .map(
      (column): Expression => ({ kind: 'not', operand: { kind: 'isNull', operand: referenceTo(column, at), at }, at }),
    );
  return selectFrom(binder, rows, { items: [{ kind: 'star', at }], where: { kind: 'and', args, at }, at }, outer);
}
