import type { LogicalNode, SortKey } from '../logical.js';

/**
 * The keys, then the grouping columns that they lack. The order of groups depends on the threads, so without these a
 * group could be on two pages of a result, or on none.
 */
export function withTieBreakers(node: LogicalNode, keys: readonly SortKey[]): readonly SortKey[] {
  if (node.kind === 'filter' || node.kind === 'extend' || node.kind === 'window')
    return withTieBreakers(node.child, keys);
  if (node.kind !== 'aggregate') return keys;
  const missing = node.keys.filter(({ id }) => !keys.some((key) => key.id === id));
  return [...keys, ...missing.map(({ id }) => ({ id, descending: false, nullsFirst: false }))];
}
