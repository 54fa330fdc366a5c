// The joins that give each row at most one partner: ASOF and POSITIONAL.

import { coalesce, compare, isNull, not } from '../../expr/conditions.js';
import { constantExpr } from '../../expr/expr.js';
import type { JoinType } from '../../sql/ast.js';
import { BOOLEAN } from '../../types/sql-type.js';
import { asBound, rangeOf } from '../access/join-range.js';
import { copyOf } from '../computed.js';
import { type Computed, extended, filtered, type JoinNode, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { outputOf } from '../properties/columns.js';
import { numbered } from './steps.js';

/** Each left row searches the right rows, which are sorted, so the first that passes the conditions is the nearest. */
export function asOfJoin(
  context: PlanContext,
  type: JoinType,
  { left, right, conditions }: Pick<JoinNode, 'left' | 'right' | 'conditions'>,
  at: number,
): LogicalNode {
  const rightIds = outputOf(right);
  const isRight = (id: number): boolean => rightIds.has(id);
  const bounds = conditions.filter((condition) => asBound(condition, isRight));
  if (bounds.length !== 1 || rangeOf({ conditions }, isRight)?.bounds[0].conjunct !== bounds[0])
    throw context.error(
      'BINDER',
      'An ASOF JOIN needs exactly one inequality between its sides, such as a.time >= b.time',
      at,
    );
  if (type === 'semi' || type === 'anti') return { kind: 'join', type, left, right, conditions };
  const mark: Computed[] = [];
  const isFromRight = not(isNull(context.exprOf(copyOf(context, mark, constantExpr(1, BOOLEAN)))));
  const join: JoinNode = {
    kind: 'join',
    type: type === 'inner' || type === 'left' ? 'single' : 'full',
    isAsOf: true,
    method: 'hash',
    search: 'range',
    left,
    right: extended(right, mark),
    conditions,
  };
  return filtered(join, type === 'inner' || type === 'right' ? [isFromRight] : []);
}

/** A full join on the numbers of the rows, in their order. */
export function positionalJoin(context: PlanContext, sides: readonly LogicalNode[], at: number): LogicalNode {
  const [left, right] = sides.map((side) => numbered(context, side, at));
  const conditions = [compare('=', left.number, right.number)];
  const position: Computed[] = [];
  const id = copyOf(context, position, coalesce([left.number, right.number]));
  const child = extended({ kind: 'join', type: 'full', left: left.node, right: right.node, conditions }, position);
  return { kind: 'sort', child, keys: [{ id, descending: false, nullsFirst: false }] };
}
