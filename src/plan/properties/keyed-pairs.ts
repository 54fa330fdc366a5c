import type { HashKey } from '../access/hash-keys.js';
import type { LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { groupKeysOf } from './keys.js';
import { estimateRows } from './row-count.js';
import { jointSelectivity } from './selectivity.js';

function isGroupedBy(node: LogicalNode, keys: readonly HashKey[], side: 'left' | 'right'): boolean {
  const ids = groupKeysOf(node);
  return ids.length > 0 && ids.every((id) => keys.some(({ [side]: key }) => key.kind === 'column' && key.index === id));
}

/**
 * How many pairs of rows agree in a join's keys. This decides whether to guard against very many, so a key of which
 * nothing is known is taken to have few values.
 */
export function keyedPairsOf(
  context: PlanContext,
  keys: readonly HashKey[],
  left: LogicalNode,
  right: LogicalNode,
): number {
  const [leftRows, rightRows] = [left, right].map((side) => estimateRows(context, side));
  const equalities = keys.map(({ conjunct }) => conjunct);
  const unknownCount = Math.sqrt(Math.max(leftRows, rightRows));
  const pairs = leftRows * rightRows * jointSelectivity(context, equalities, unknownCount, [left, right]);
  if (isGroupedBy(right, keys, 'right')) return Math.min(pairs, leftRows);
  return isGroupedBy(left, keys, 'left') ? Math.min(pairs, rightRows) : pairs;
}
