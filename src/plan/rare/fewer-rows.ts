// Samples, and the limits that are no plain number.

import { castTo } from '../../expr/coercion.js';
import { coalesce, compare } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import { call } from '../../functions/scalar/call.js';
import { whole } from '../../functions/table/series.js';
import type { Expression, Sample } from '../../sql/ast.js';
import { BIGINT, DOUBLE } from '../../types/sql-type.js';
import type { Binder } from '../bind/binder.js';
import { ONE_EMPTY_ROW } from '../bind/scope.js';
import { copyOf } from '../computed.js';
import { type Computed, extended, filtered, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { fetchRows, itemOf, numbered, overAllRows, selectFrom, valueNow } from './steps.js';

/** The prime 2 ** 31 - 1, whose square fits a BIGINT. */
const MODULUS = 2147483647;

function sortedBy(context: PlanContext, node: LogicalNode, key: Expr): LogicalNode {
  const computed: Computed[] = [];
  const id = copyOf(context, computed, key);
  return { kind: 'sort', child: extended(node, computed), keys: [{ id, descending: false, nullsFirst: false }] };
}

/** A number from 0 to 1 that looks random, and follows from the row's number and the seed. */
function drawFor(number: Expr, seed: number): Expr {
  let state = number;
  for (const salt of [seed % MODULUS, 0x2545f491, 0x4f6cdd1d]) {
    const mixed = call('%', [
      call('+', [call('*', [call('%', [state, whole(MODULUS)]), whole(48271)]), whole(salt)]),
      whole(MODULUS),
    ]);
    state = call('*', [mixed, mixed]);
  }
  return call('/', [call('%', [state, whole(MODULUS)]), whole(MODULUS)]);
}

/** Each row has the same chance. A percentage draws for each row by itself, and an exact size takes the lowest draws. */
export function sampled(
  context: PlanContext,
  source: LogicalNode,
  { size, isPercentage, isExact, seed }: Sample,
  at: number,
): LogicalNode {
  if (isPercentage && size > 100) throw context.error('BINDER', 'A sample can be at most 100%', at);
  const rows = seed === undefined ? undefined : numbered(context, source, at);
  const draw = rows ? drawFor(rows.number, Math.floor(seed as number)) : call('random', []);
  const node = rows?.node ?? source;
  if (isPercentage && isExact)
    return limitedToShare(context, sortedBy(context, node, draw), constantExpr(size, DOUBLE), undefined, at);
  if (isPercentage) return filtered(node, [compare('<', draw, constantExpr(size / 100, DOUBLE))]);
  return {
    kind: 'limit',
    child: sortedBy(context, node, draw),
    limit: whole(Math.min(Math.round(size), Number.MAX_SAFE_INTEGER)),
  };
}

/** The value of a `LIMIT` or an `OFFSET` that has a subquery. */
export function fetchRowCount(binder: Binder, count: Expression): Expr | undefined {
  const { context } = binder;
  const relation = selectFrom(binder, ONE_EMPTY_ROW, { items: [itemOf(count, 'count')], at: count.at });
  const rows = relation && fetchRows(context, relation, 'LIMIT or OFFSET', count.at);
  return rows && constantExpr(rows[0][0], context.columns[relation.columns[0].id].type);
}

/** `LIMIT n%`. The share is of all the rows, those before the offset too. */
export function limitedToShare(
  context: PlanContext,
  source: LogicalNode,
  percentage: Expr,
  offset: Expr | undefined,
  at: number,
): LogicalNode {
  const rows = numbered(context, source, at);
  const all = overAllRows(context, rows.node, 'count', at);
  const share = Number(valueNow(context, castTo(percentage, DOUBLE), at) ?? 100) / 100;
  if (!(share >= 0 && share <= 1)) throw context.error('BINDER', 'The percentage of a LIMIT must be from 0 to 100', at);
  const count = call('floor', [call('*', [constantExpr(share, DOUBLE), all.number])]);
  const skipped = coalesce([offset ?? whole(0), whole(0)]);
  const kept = filtered(all.node, [compare('<=', call('-', [rows.number, skipped]), castTo(count, BIGINT))]);
  return { kind: 'limit', child: sortedBy(context, kept, rows.number), offset };
}
