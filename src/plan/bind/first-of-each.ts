import { compare } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import { windowCall } from '../../functions/window/bind-call.js';
import { BIGINT } from '../../types/sql-type.js';
import { sameExpr } from '../computed.js';
import { filtered, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import type { WindowOrdering } from '../window-node.js';
import { DEFAULT_FRAME } from './window-calls.js';

/** `DISTINCT ON`: of the rows that agree in the keys, the first in this order. */
export function firstOfEach(
  context: PlanContext,
  child: LogicalNode,
  partitionBy: readonly Expr[],
  order: readonly WindowOrdering[],
): LogicalNode {
  const id = context.addColumn({ name: 'row_number()', type: BIGINT });
  const orderBy = order.filter(({ expr }) => !partitionBy.some((key) => sameExpr(key, expr)));
  const calls = [{ id, call: { ...windowCall('row_number', []), frame: DEFAULT_FRAME } }];
  const isFirst = compare('=', context.exprOf(id), constantExpr(1n, BIGINT));
  return filtered({ kind: 'window', child, partitionBy, orderBy, calls }, [isFirst]);
}
