import type { Settings } from '../pipeline/settings.js';
import type { Rights } from '../storage/rights.js';
import type { TypedValue } from '../types/sql-type.js';

/** The variables, by their folded names. */
export type Variables = ReadonlyMap<string, TypedValue & { readonly name: string }>;

/** What a statement may see and do. Without any, it is the owner's, and may do everything. */
export interface Permissions {
  /** Temporary objects can still be written. */
  readonly isReadOnly?: boolean;
  /** The rights from `db.connect`, or the rights of the maker of the view, macro or default that is being bound. */
  readonly rights?: Rights;
  /** This prefix comes before the full names of the connection's temporary objects, as a database's name would. */
  readonly tempPrefix?: string;
  readonly memoryLimit?: number;
  /** What the owner's views are bound with, so that no `SET` changes which rows they give. */
  readonly trusted?: () => { readonly settings: Settings; readonly variables: Variables };
  /** This is set while the owner's view is bound for a connection that may not read what the view does. */
  readonly seal?: {
    /** Where the view means a name that it gives without a schema. The key is that of `View.schemasOfNames`. */
    schemaOf(key: string): string;
    /** Whether it may expand a macro that a connection with these rights has made. */
    trusts(maker: Rights): boolean;
    readonly namesUsed: Set<string>;
  };
}
