import type { Expression, Ordering } from '../../sql/ast.js';
import type { Binder } from '../bind/binder.js';
import type { OuterScope, Relation } from '../bind/scope.js';
import { callOf, itemOf, referenceTo, selectFrom } from './steps.js';

/**
 * The right side of a `NEAREST` join, as a lateral query. It is a rank and not a limit, so that the pairs which cannot
 * be among the nearest are dropped as they come, and never sorted.
 */
export function nearestRows(
  binder: Binder,
  candidates: Relation,
  { count, ...key }: Ordering & { count: number },
  left: OuterScope,
): Relation | undefined {
  const { at } = key.expression;
  const call = callOf('row_number', [], at);
  const rank: Expression = { kind: 'window', call, over: { partitionBy: [], orderBy: [key], at }, at };
  const ranked = selectFrom(
    binder,
    candidates,
    {
      items: candidates.columns.map((column, position) => itemOf(referenceTo(column, at), `column ${position}`)),
      where: { kind: 'not', operand: { kind: 'isNull', operand: key.expression, at }, at },
      qualify: { kind: 'compare', operator: '<=', left: rank, right: { kind: 'number', text: String(count), at }, at },
      at,
    },
    left,
  );
  if (!ranked) return undefined;
  const { node, columns } = ranked;
  return { node, columns: candidates.columns.map((column, position) => ({ ...column, id: columns[position].id })) };
}
