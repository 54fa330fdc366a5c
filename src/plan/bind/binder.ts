import type { Query } from '../../sql/ast.js';
import type { PlanContext } from '../plan-context.js';
import type { OuterScope, Relation } from './scope.js';

/** Lets the parts of a query bind the queries inside them, without importing each other in a circle. */
export interface Binder {
  readonly context: PlanContext;
  query(query: Query, outer: OuterScope | undefined): Relation;
}
