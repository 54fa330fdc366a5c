import type { KeptLayout } from '../../operators/watch/kept-layout.js';
import type { TopN } from '../../operators/watch/kept-top.js';
import type { SqlType } from '../../types/sql-type.js';
import type { Branch, LogicalNode } from '../logical.js';

export type KeptShape =
  | { readonly kind: 'groups'; readonly layout: KeptLayout }
  | { readonly kind: 'rows' | 'matches'; readonly types: readonly SqlType[] }
  | ({ readonly kind: 'top' } & TopN);

/** A part of a query whose rows a watch keeps. */
export interface KeptPart {
  readonly shape: KeptShape;
  /** The linear plan that fills it. */
  readonly rows: Branch;
  /** What reads it in the rest of the query. */
  readonly reader?: LogicalNode;
}
