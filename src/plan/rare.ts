import type { Expr } from '../expr/expr.js';
import type { Expression, JoinType, Name, Query, Sample, Select, TableExpression } from '../sql/ast.js';
import type { Binder } from './bind/binder.js';
import type { OuterScope, Relation, Scope } from './bind/scope.js';
import type { JoinNode, LogicalNode } from './logical.js';
import { Pending } from './pending.js';
import type { PlanContext } from './plan-context.js';

type Table<Kind> = TableExpression & { kind: Kind };

/** What few statements need of the planner. It lies in rare/, loads on first use, and can call any function of the library. */
export interface RarePart {
  asOfJoin(
    context: PlanContext,
    type: JoinType,
    sides: Pick<JoinNode, 'left' | 'right' | 'conditions'>,
    at: number,
  ): LogicalNode;
  positionalJoin(context: PlanContext, sides: readonly LogicalNode[], at: number): LogicalNode;
  fullJoinOnSubqueries(
    context: PlanContext,
    join: JoinNode,
    filter: (pairs: LogicalNode) => LogicalNode,
    at: number,
  ): LogicalNode;
  bindPivot(binder: Binder, pivot: Table<'pivot'>, source: Relation, outer?: OuterScope): Relation;
  bindUnpivot(binder: Binder, unpivot: Table<'unpivot'>, source: Relation, outer?: OuterScope): Relation;
  describe(binder: Binder, from: { query: Query; setting?: Name }): Relation;
  bindSystemView(context: PlanContext, name: Name): Relation | undefined;
  isSystemFunction(name: string): boolean;
  bindSystemFunction(
    binder: Binder,
    from: Table<'function'>,
    outer: OuterScope | undefined,
    bindArgument: (argument: Expression) => Expr,
  ): Relation;
  isSystemCall(name: string): boolean;
  bindSystemCall(context: PlanContext, name: string, args: readonly Expr[], at: number): Expr;
  summarize(binder: Binder, source: Relation, at: number): Relation;
  expandStars(context: PlanContext, select: Select, scope: Scope): Select;
  sampled(context: PlanContext, source: LogicalNode, sample: Sample, at: number): LogicalNode;
  fetchRowCount(binder: Binder, count: Expression): Expr;
  limitedToShare(
    context: PlanContext,
    source: LogicalNode,
    percentage: Expr,
    offset: Expr | undefined,
    at: number,
  ): LogicalNode;
}

let installed: RarePart | undefined;

export function installRarePart(part: RarePart): void {
  installed = part;
}

export function rare(): RarePart {
  if (!installed) throw new Pending('rare part');
  return installed;
}
