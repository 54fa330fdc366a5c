// Planning never waits. A step that lacks something notes a need with `PlanContext.lack`, and the attempt is given up:
// a step that makes rows or a plan then gives `undefined`, and so do its callers. The engine supplies the need and plans again.

import { constantExpr, type Expr } from '../expr/expr.js';
import type { FileReference } from '../sql/ast.js';
import { NULL_TYPE } from '../types/sql-type.js';
import type { OpenedFiles } from './opened-files.js';
import type { PipelinePlan } from './plan.js';
import type { Amendment } from './plan-request.js';

/** What planning lacks, and has to be fetched before it starts again. */
export type Need =
  /** These parts of morseldb load on first use. */
  | { readonly kind: 'library' | 'listings' | 'guest rules' | 'rare part' }
  /** The code that runs the user functions of a database loads on first use too. */
  | { readonly kind: 'user functions'; load(): Promise<void> }
  /** The columns of files are found asynchronously. `isOwn` says that the statement itself spells them out. */
  | { readonly kind: 'files'; readonly files: readonly FileReference[]; readonly isOwn: boolean }
  /** The plan may read files of a glob that have not been opened yet. */
  | { readonly kind: 'more files'; open(): Promise<OpenedFiles> }
  /** The columns of a `PIVOT` depend on the rows of a query. */
  | { readonly kind: 'rows'; readonly query: PipelinePlan }
  /** Binding has shown that something earlier must be bound otherwise, as a table must be whose `rowid` is used. */
  | { readonly kind: 'amendment'; readonly amendment: Amendment };

/**
 * An expression that has met a need is bound as this, until its query ends and gives nothing. It is a NULL because that is
 * of any type, so the expressions around it can still be bound.
 */
export const STAND_IN: Expr = constantExpr(null, NULL_TYPE);
