import { tellsEqualsApart } from '../../expr/equal-values.js';
import type { Expr } from '../../expr/expr.js';
import { rankCountOf } from '../../functions/window/window-functions.js';
import { isInteger } from '../../types/sql-type.js';
import { sameExpr } from '../computed.js';
import type { ColumnId, WindowNode } from '../logical.js';
import { asColumnComparison, isUpperBound } from './column-comparison.js';

/** Each partition keeps this many scores, so that room for a chunk of new partitions is a few megabytes. */
const MAX_LEADERS = 128;

/** Whether the conjunct keeps or drops whole partitions, and so may come before the window. */
export function isOnPartitions(conjunct: Expr, window: WindowNode): boolean {
  const isKey = (expr: Expr): boolean => window.partitionBy.some((key) => sameExpr(key, expr));
  const readsOnlyKeys = (expr: Expr): boolean =>
    isKey(expr) || (expr.kind !== 'column' && expr.args.every(readsOnlyKeys));
  return readsOnlyKeys(conjunct) && !tellsEqualsApart(conjunct, isKey);
}

/** The highest value that the conjunct lets one of these columns have. */
function ceilingOf(conjunct: Expr, ids: readonly ColumnId[]): number {
  const comparison = asColumnComparison(conjunct, ids);
  if (!comparison || !(isUpperBound(comparison) || ['=', 'IN'].includes(comparison.operator))) return Infinity;
  const numbers = comparison.values.map((value) =>
    value.kind === 'constant' && isInteger(value.type) ? Number(value.value) : Infinity,
  );
  return numbers.reduce((most, number) => Math.max(most, number)) - Number(comparison.operator === '<');
}

/** As `Window.leaderCount`. Dropping later rows must change none of the window's results for the leaders. */
export function leaderCountOf({ calls }: WindowNode, conjuncts: readonly Expr[]): number | undefined {
  if (!calls.every(({ call }) => rankCountOf(call))) return undefined;
  const ranks = calls.filter(({ call }) => rankCountOf(call) !== 'groups').map(({ id }) => id);
  const count = conjuncts.reduce((least, conjunct) => Math.min(least, ceilingOf(conjunct, ranks)), Infinity);
  return count <= MAX_LEADERS ? Math.max(count, 1) : undefined;
}
