// Planning never waits. A step that lacks something notes a need with `PlanContext.lack`, and the attempt is given up:
// a step that makes rows or a plan then gives `undefined`, and so do its callers. The engine supplies the need and plans again.

import { constantExpr, type Expr } from '../expr/expr.js';
import type { FileReference } from '../sql/ast.js';
import { NULL_TYPE } from '../types/sql-type.js';
import type { OpenedFiles } from './opened-files.js';
import type { PipelinePlan } from './plan.js';

/** What planning lacks, and has to be fetched before it starts again. */
export type Need =
  /** These parts of morseldb load on first use. */
  | { readonly kind: 'library' | 'listings' | 'guest rules' | 'rare part' }
  /** So does what runs the user functions of a database. */
  | { readonly kind: 'user functions'; load(): Promise<void> }
  /** The columns of files are found asynchronously. `isOwn` says that the statement itself spells them out. */
  | { readonly kind: 'files'; readonly files: readonly FileReference[]; readonly isOwn: boolean }
  /** The plan may read files of a glob that have not been opened yet. */
  | { readonly kind: 'more files'; open(): Promise<OpenedFiles> }
  /** The columns of a `PIVOT` depend on the rows of a query. */
  | { readonly kind: 'rows'; readonly query: PipelinePlan }
  /** The table with this id has been bound without its `rowid`. */
  | { readonly kind: 'rowids'; readonly table: number };

/** What an expression is bound as, for this attempt, if it has met a need. Nearly every function takes a NULL. */
export const STAND_IN: Expr = constantExpr(null, NULL_TYPE);
