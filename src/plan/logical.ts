import type { Expr } from '../expr/expr.js';
import type { AggregateCall } from '../functions/aggregate/aggregate-call.js';
import type { RowWindow } from '../operators/limit.js';
import type { Borrowing } from '../operators/write/deduplicate.js';
import type { Keeper } from '../operators/write/repeated-keys.js';
import type { WriteSpec } from '../operators/write/write.js';
import type { TableVersion } from '../storage/table-version.js';
import { type Window, windowExprs } from './window-node.js';

/** Unique in a statement. Column expressions in a logical plan hold these, so nodes can move without renumbering. */
export type ColumnId = number;

export interface Computed {
  readonly id: ColumnId;
  readonly expr: Expr;
}

export interface SortKey {
  readonly id: ColumnId;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface ScanNode {
  readonly kind: 'scan';
  readonly table: TableVersion;
  /** Its position among the query's tables. */
  readonly tablePosition: number;
  /** One for each column of the table, and a last for the row's ref. */
  readonly ids: readonly ColumnId[];
}

/**
 * - `single` is a left join for a scalar subquery: a second match is an error.
 * - `mark` gives every left row, with a BOOLEAN that says whether it has a match.
 */
export type JoinType = 'inner' | 'left' | 'full' | 'single' | 'semi' | 'anti' | 'mark';

/** `hash` builds on the right side, and `hashLeft` on the left. Without an equality it is a block nested loop. */
export type JoinMethod = 'index' | 'merge' | 'hash' | 'hashLeft';

export interface JoinNode {
  readonly kind: 'join';
  readonly type: JoinType;
  readonly left: LogicalNode;
  readonly right: LogicalNode;
  readonly conditions: readonly Expr[];
  readonly mark?: ColumnId;
  /**
   * For `IN`, `ANY` and `ALL`, in a mark or an anti join. Over the pairs that pass the conditions, the mark is TRUE if
   * this ever is, else NULL if it ever is, else FALSE. An anti join keeps the rows whose mark would be FALSE.
   */
  readonly test?: Expr;
  /** How the error of a single join names its subquery. */
  readonly subject?: string;
  /** Chosen last, once filters are in their places, unless the statement asks for one. */
  readonly method?: JoinMethod;
}

/** Rows that are computed once, however many nodes read them. The node reads no column from outside. */
export interface SharedPlan {
  readonly name: string;
  readonly node: LogicalNode;
  readonly ids: readonly ColumnId[];
}

/** `ids[i]` holds `plan.ids[i]`, and may be the very same id. */
export interface SharedNode {
  readonly kind: 'shared';
  readonly plan: SharedPlan;
  readonly ids: readonly ColumnId[];
}

/** A node, and which of its columns are meant. */
export interface Branch {
  readonly node: LogicalNode;
  readonly ids: readonly ColumnId[];
}

/** `UNION ALL`: the rows of each branch in turn. `ids[i]` holds each branch's `ids[i]`, which has the same type. */
export interface UnionNode {
  readonly kind: 'union';
  readonly branches: readonly Branch[];
  readonly ids: readonly ColumnId[];
}

export interface AggregateNode {
  readonly kind: 'aggregate';
  readonly child: LogicalNode;
  readonly keys: readonly Computed[];
  readonly aggregates: readonly { readonly id: ColumnId; readonly call: AggregateCall }[];
}

export interface SortNode {
  readonly kind: 'sort';
  readonly child: LogicalNode;
  readonly keys: readonly SortKey[];
}

/** As `WriteSpec`, by column ids. Its child's rows go on. */
export interface WriteNode extends Pick<WriteSpec, 'schema' | 'table' | 'checkedIndexes'> {
  readonly kind: 'write';
  readonly child: LogicalNode;
  readonly deleted?: ColumnId;
  readonly added?: readonly ColumnId[];
}

/** As `DeduplicateSpec`, by column ids. */
export interface DeduplicateNode {
  readonly kind: 'deduplicate';
  readonly child: LogicalNode;
  readonly uniqueKeys: readonly (readonly ColumnId[])[];
  readonly keeper: Keeper;
  readonly borrowings?: readonly Borrowing[];
}

/** A limit for each group of rows that agree in the key. */
export interface GroupLimitNode extends RowWindow {
  readonly kind: 'groupLimit';
  readonly child: LogicalNode;
  readonly key: readonly ColumnId[];
}

/** Adds columns to those of its child, and may reorder its rows. */
export interface WindowNode extends Window {
  readonly kind: 'window';
  readonly child: LogicalNode;
}

export type SourceNode =
  | ScanNode
  | {
      readonly kind: 'input';
      readonly name: string;
      readonly input: number;
      readonly rowCount: number;
      readonly ids: readonly ColumnId[];
    }
  | { readonly kind: 'range'; readonly args: readonly Expr[]; readonly ids: readonly ColumnId[] }
  | { readonly kind: 'values'; readonly rows: readonly (readonly Expr[])[]; readonly ids: readonly ColumnId[] };

export type LogicalNode =
  | SourceNode
  | SharedNode
  | UnionNode
  | JoinNode
  | AggregateNode
  | SortNode
  | WriteNode
  | DeduplicateNode
  | GroupLimitNode
  | WindowNode
  /** Each row as many times as its BIGINT column says. `countdown` numbers the copies of a row, from that down to 1. */
  | { readonly kind: 'repeat'; readonly child: LogicalNode; readonly times: ColumnId; readonly countdown?: ColumnId }
  | { readonly kind: 'filter'; readonly child: LogicalNode; readonly conjuncts: readonly Expr[] }
  /** Adds columns to those of its child. Unused ones are dropped when the plan is lowered. */
  | { readonly kind: 'extend'; readonly child: LogicalNode; readonly computed: readonly Computed[] }
  | ({ readonly kind: 'limit'; readonly child: LogicalNode } & RowWindow);

export function rowRefOf({ ids }: ScanNode): ColumnId {
  return ids[ids.length - 1];
}

export function filtered(child: LogicalNode, conjuncts: readonly Expr[]): LogicalNode {
  if (conjuncts.length === 0) return child;
  if (child.kind === 'filter') return { ...child, conjuncts: [...child.conjuncts, ...conjuncts] };
  return { kind: 'filter', child, conjuncts };
}

export function extended(child: LogicalNode, computed: readonly Computed[]): LogicalNode {
  return computed.length === 0 ? child : { kind: 'extend', child, computed };
}

export function conjunctsOf(condition: Expr): readonly Expr[] {
  return condition.kind === 'and' ? condition.args : [condition];
}

/** A shared node is a leaf. */
export function childrenOf(node: LogicalNode): readonly LogicalNode[] {
  if (node.kind === 'union') return node.branches.map((branch) => branch.node);
  if (node.kind === 'join') return [node.left, node.right];
  return 'child' in node ? [node.child] : [];
}

export function mapChildren(node: LogicalNode, map: (child: LogicalNode) => LogicalNode): LogicalNode {
  if (node.kind === 'union')
    return { ...node, branches: node.branches.map(({ node, ids }) => ({ node: map(node), ids })) };
  if (node.kind === 'join') return { ...node, left: map(node.left), right: map(node.right) };
  return 'child' in node ? { ...node, child: map(node.child) } : node;
}

/** Whether the join's rows have the right side's columns too. */
export function givesPairs(type: JoinType): boolean {
  return type !== 'semi' && type !== 'anti' && type !== 'mark';
}

/** The expressions in the node itself. */
export function exprsOf(node: LogicalNode): readonly Expr[] {
  switch (node.kind) {
    case 'range':
      return node.args;
    case 'values':
      return node.rows.flat();
    case 'filter':
      return node.conjuncts;
    case 'extend':
      return node.computed.map(({ expr }) => expr);
    case 'join':
      return node.test ? [...node.conditions, node.test] : node.conditions;
    case 'aggregate':
      return [...node.keys.map(({ expr }) => expr), ...node.aggregates.flatMap(({ call }) => call.args)];
    case 'window':
      return windowExprs(node);
    default:
      return [];
  }
}

/** The columns that a node adds to those of its children. */
export function addedBy(node: LogicalNode): ColumnId[] {
  if (node.kind === 'extend') return node.computed.map(({ id }) => id);
  if (node.kind === 'window') return node.calls.map(({ id }) => id);
  const id = node.kind === 'join' ? node.mark : node.kind === 'repeat' ? node.countdown : undefined;
  return id === undefined ? [] : [id];
}

/** The columns that a node can give. */
export function outputOf(node: LogicalNode, ids: Set<ColumnId> = new Set()): Set<ColumnId> {
  if ('ids' in node) for (const id of node.ids) ids.add(id);
  else if (node.kind === 'aggregate') for (const { id } of [...node.keys, ...node.aggregates]) ids.add(id);
  else outputOf(node.kind === 'join' ? node.left : node.child, ids);
  for (const id of addedBy(node)) ids.add(id);
  if (node.kind === 'join' && givesPairs(node.type)) outputOf(node.right, ids);
  return ids;
}

export function readsOnly(expr: Expr, ids: ReadonlySet<ColumnId>): boolean {
  return expr.kind === 'column' ? ids.has(expr.index) : expr.args.every((arg) => readsOnly(arg, ids));
}

export function readsAny(expr: Expr, isWanted: (id: ColumnId) => boolean): boolean {
  return expr.kind === 'column' ? isWanted(expr.index) : expr.args.some((arg) => readsAny(arg, isWanted));
}
