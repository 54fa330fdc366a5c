import type { FileReference } from '../sql/ast.js';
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

/**
 * Planning never waits, so it gives this in place of a plan. Most needs show in a statement's text before it is bound.
 * The binder is recursive, and abandons its work by throwing this when it meets another. `tryPlanning` turns that into a value.
 */
export class Pending {
  constructor(readonly need: Need) {}
}
