import type { Query } from '../sql/ast.js';
import type { Column } from '../types/sql-type.js';
import type { Rights } from './rights.js';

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
  readonly madeBy?: Rights;
  /**
   * Where its names without a schema were found when it was made, if not in its own. A confined connection reads it by
   * these. A key is a folded name, or the `definitionKey` of one.
   */
  readonly schemasOfNames?: readonly (readonly [key: string, schema: string])[];
}
