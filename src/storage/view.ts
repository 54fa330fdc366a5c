import type { FileReference, Query } from '../sql/ast.js';

/** A named query. Its own names are looked up at each use. */
export interface View {
  readonly name: string;
  /** For the first of its columns. */
  readonly columns: readonly string[];
  readonly query: Query;
  readonly files: readonly FileReference[];
}
