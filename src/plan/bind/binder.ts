import type { CommonTable, Query } from '../../sql/ast.js';
import type { SharedPlan } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import type { OuterScope, Relation } from './scope.js';

/** A `WITH` query, and what could be named where it stands. */
export interface CommonTableEntry {
  readonly table: CommonTable;
  readonly binder: Binder;
  readonly outer?: OuterScope;
  /** In the step of a recursion, this gives what the name stands for, by itself or after `recurring`. */
  readonly readWorkingTable?: (isRecurring: boolean) => Relation;
  /** The first use sets this, if later ones can read the same rows. */
  shared?: { readonly plan: SharedPlan; readonly columns: Relation['columns'] };
}

/** Lets the parts of a query bind the queries inside them, without importing each other in a circle. */
export interface Binder {
  readonly context: PlanContext;
  /** The last `WITH` query in reach. Its binder has the one before. */
  readonly commonTable?: CommonTableEntry;
  knowing(commonTable: CommonTableEntry | undefined): Binder;
  /** Gives nothing once the attempt has met a need. */
  query(query: Query, outer: OuterScope | undefined): Relation | undefined;
}
