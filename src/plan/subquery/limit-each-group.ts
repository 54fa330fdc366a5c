import type { RowWindow } from '../../operators/limit.js';
import type { ColumnId, LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

export function limitEachGroup(
  context: PlanContext,
  _child: LogicalNode,
  _key: readonly ColumnId[],
  _window: RowWindow,
): LogicalNode {
  throw context.error('UNSUPPORTED', 'LIMIT and OFFSET are not supported in a correlated subquery', undefined);
}
