import type { HashTableSpec, OuterOutcome } from '../../operators/join/join-spec.js';
import type { JoinNode } from '../logical.js';

export interface Roles {
  readonly outcome: OuterOutcome;
  readonly afterwards?: HashTableSpec['afterwards'];
}

/** When the left side builds, what the join owes to it comes after the right side has probed. */
export function rolesOf({ type, method, isAsOf }: JoinNode): Roles {
  if (isAsOf) return { outcome: 'first', afterwards: type === 'full' ? 'unmatched' : undefined };
  if (type === 'full') return { outcome: 'left', afterwards: 'unmatched' };
  if (method !== 'hashLeft') return { outcome: type };
  if (type === 'mark') return { outcome: 'none', afterwards: 'marked' };
  return { outcome: type === 'left' ? 'inner' : 'none', afterwards: type === 'semi' ? 'matched' : 'unmatched' };
}
