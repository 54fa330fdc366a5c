import type { Query } from '../sql/ast.js';
import type { Column } from '../types/sql-type.js';

/** A named query. Its own names are looked up at each use. */
export interface View {
  /** The view's full name. */
  readonly name: string;
  /** The names that were declared for the view's first columns. */
  readonly columns: readonly string[];
  /**
   * The columns that the view had when it was made. `information_schema` lists these, since it must not fail when a
   * view has broken. One whose binding was deferred has none.
   */
  readonly firstColumns: readonly (Column & { readonly comment?: string })[];
  readonly query: Query;
  /** The query as it was written. */
  readonly text: string;
  readonly comment?: string;
}
