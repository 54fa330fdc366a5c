import { isVolatile } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import type { LogicalNode } from '../logical.js';
import { exprsOf } from '../logical.js';

/** Whether the node's own expressions can raise an error. It must then see no row that it did not see as written. */
export function nodeCanFail(node: LogicalNode): boolean {
  return exprsOf(node).some(canFail);
}

/** Whether the node's own expressions have a volatile call. It must then see the very rows that it was written for. */
export function isNodeVolatile(node: LogicalNode): boolean {
  return exprsOf(node).some(isVolatile);
}
