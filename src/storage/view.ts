import type { FileReference, Name, Query } from '../sql/ast.js';
import type { Column } from '../types/sql-type.js';

/** A named query. Its own names are looked up at each use. */
export interface View {
  /** Its full name. */
  readonly name: string;
  /** For the first of its columns. */
  readonly columns: readonly string[];
  /** Its columns when it was made, for `information_schema`, which must not fail when a view has broken. */
  readonly firstColumns: readonly Column[];
  readonly query: Query;
  readonly files: readonly FileReference[];
  /** The names in its `FROM` clauses. */
  readonly tableNames: readonly Name[];
}
