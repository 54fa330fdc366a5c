import type { Expr } from '../expr/expr.js';
import { BUILT_INS, type FunctionEntry } from '../functions/catalog.js';
import type { PlannedSource, UserSource } from '../functions/table/table-function.js';
import type {
  Call,
  Expression,
  FileReference,
  JoinType,
  Name,
  Ordering,
  Query,
  Sample,
  Select,
  Statement,
  TableExpression,
  WindowExpression,
} from '../sql/ast.js';
import type { Macro } from '../storage/definition.js';
import type { TableSchema } from '../storage/schema.js';
import type { View } from '../storage/view.js';
import type { Binder, CommonTableEntry } from './bind/binder.js';
import type { Clause } from './bind/clause.js';
import type { OuterScope, Relation, Scope } from './bind/scope.js';
import type { ColumnId, JoinNode, LogicalNode } from './logical.js';
import type { Plan } from './plan.js';
import type { PlanContext } from './plan-context.js';

type Table<Kind> = TableExpression & { kind: Kind };

export type RareStatement = Statement & {
  kind: 'alter' | 'merge' | 'comment' | 'createMacro' | 'createType' | 'createSequence' | 'ownSequence';
};

/** What few statements need of the planner. It lies in rare/, loads on first use, and can call any function of the library. */
export interface RarePart {
  readonly FUNCTIONS: readonly FunctionEntry[];
  planRareStatement(context: PlanContext, statement: RareStatement): Plan | undefined;
  /** Plans the drop of a macro, a sequence or a type. */
  planDropDefinition(context: PlanContext, statement: Statement & { kind: 'drop' }): Plan;
  bindMacroCall(
    context: PlanContext,
    scope: Scope,
    clause: Clause,
    node: Call | WindowExpression,
    macro: Macro,
    args: Expression[],
    bind: (expression: Expression) => Expr,
  ): Expr;
  bindTableMacro(
    context: PlanContext,
    macro: Macro,
    from: Table<'function'>,
    bindArgument: (argument: Expression) => Expr,
    bindQuery: (query: Query) => Relation | undefined,
  ): Relation | undefined;
  bindViewAsMaker(context: PlanContext, view: View, bind: () => Relation | undefined): Relation | undefined;
  bindWithCommonRights<Result>(context: PlanContext, table: TableSchema, bind: () => Result): Result;
  bindUserTable(context: PlanContext, source: UserSource, from: Table<'function'>, args: readonly Expr[]): Relation;
  resolveFile(context: PlanContext, file: FileReference): FileReference;
  withRowids(context: PlanContext, scan: LogicalNode): LogicalNode;
  findRowid(context: PlanContext, scope: Scope, table: Name | undefined, at: number): ColumnId | undefined;
  checkRowidsOfWrite(context: PlanContext, statement: Statement & { kind: 'update' | 'delete' }): void;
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
  bindPivot(binder: Binder, pivot: Table<'pivot'>, source: Relation, outer?: OuterScope): Relation | undefined;
  bindUnpivot(binder: Binder, unpivot: Table<'unpivot'>, source: Relation, outer?: OuterScope): Relation | undefined;
  describe(binder: Binder, from: { query: Query; setting?: Name }): Relation | undefined;
  bindSystemView(context: PlanContext, name: Name): Relation | undefined;
  bindPlannedTable(
    binder: Binder,
    source: PlannedSource,
    from: Table<'function'>,
    outer: OuterScope | undefined,
  ): Relation | undefined;
  bindRecursion(
    entry: CommonTableEntry,
    binder: Binder,
    query: Query,
    bindWith: (binder: Binder, query: Query & { kind: 'with' }) => Binder,
  ): Relation | undefined;
  nearestRows(
    binder: Binder,
    candidates: Relation,
    nearest: Ordering & { count: number },
    left: OuterScope,
  ): Relation | undefined;
  summarize(binder: Binder, source: Relation, at: number): Relation | undefined;
  expandStars(context: PlanContext, select: Select, scope: Scope): Select;
  sampled(context: PlanContext, source: LogicalNode, sample: Sample, at: number): LogicalNode;
  fetchRowCount(binder: Binder, count: Expression): Expr | undefined;
  limitedToShare(
    context: PlanContext,
    source: LogicalNode,
    percentage: Expr,
    offset: Expr | undefined,
    at: number,
  ): LogicalNode;
}

/** What only lists the catalog does without the library. Tools ask for it as soon as they connect. */
type ListingPart = Pick<RarePart, 'describe' | 'bindSystemView'>;

let installed: RarePart | undefined;
let installedListings: ListingPart | undefined;

/** The library must have loaded, since this part writes calls of its functions. */
export function installRarePart(part: RarePart): void {
  if (!installed) BUILT_INS.add(part.FUNCTIONS);
  installed = part;
  installListings(part);
}

export function installListings(part: ListingPart): void {
  installedListings = part;
}

export function rare(context: PlanContext): RarePart | undefined {
  return installed ?? context.lack({ kind: 'rare part' });
}

export function listings(context: PlanContext): ListingPart | undefined {
  return installedListings ?? context.lack({ kind: 'listings' });
}
