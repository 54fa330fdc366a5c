import type { Expr } from '../expr/expr.js';
import type { AggregateCall } from '../functions/aggregate/aggregate-call.js';
import type { RecursionKey } from '../operators/keyed-recursion.js';
import type { RowWindow } from '../operators/limit.js';
import type { CarriedColumn } from '../operators/write/deduplicate.js';
import type { KeptRow } from '../operators/write/repeated-keys.js';
import type { WriteSpec } from '../operators/write/write.js';
import type { Seal } from '../pipeline/operator.js';
import type { TableVersion } from '../storage/table-version.js';
import type { ColumnTerm, IndexProbe, ScanAccess } from './access/access-path.js';
import { type Window, windowExprs } from './window-node.js';

/**
 * A column's id is unique in a statement. Column expressions in a logical plan hold ids, so nodes can move without
 * renumbering.
 */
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

/** One key of a hash join, which scans under its probing side test their rows against. It is known by its identity. */
export interface RuntimeFilter {
  /** The key's position among the join's keys. */
  readonly key: number;
}

/**
 * Lets a scan drop the rows that sort after all the rows that a top-N above it holds so far. It is known by its
 * identity.
 */
export interface ScanCutoff {
  /** The first key of the top-N. */
  readonly key: SortKey;
  /** Whether the scan takes its last morsel first. */
  readonly isBackward: boolean;
}

export interface ScanNode {
  readonly kind: 'scan';
  readonly table: TableVersion;
  /** The table's position among the query's tables. */
  readonly tablePosition: number;
  /** There is an id for each column of the table, then for each field of its structs, and a last for the row's ref. */
  readonly ids: readonly ColumnId[];
  /** If this is absent, every row is read and the filter above is computed on its values. */
  readonly access?: ScanAccess;
  /** The rows must come in the order of the primary key. */
  readonly isInKeyOrder?: boolean;
  /**
   * With `rowCount` the scan gives one row, which has the number of the table's rows in the place of a ref. With
   * `extremesOf` it may leave out any rows, but for some that hold the least and the greatest value of those columns.
   */
  readonly summary?: 'rowCount' | { readonly extremesOf: readonly ColumnId[] };
  /** A row can be dropped if its value in the column `id` does not pass the filter. */
  readonly runtimeFilters?: readonly {
    readonly id: ColumnId;
    readonly filter: RuntimeFilter;
    /** The position of an index in which a few keys can be looked up. */
    readonly index?: number;
  }[];
  readonly cutoff?: ScanCutoff;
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
   * This is the comparison of `IN`, `ANY` or `ALL`, in a mark or an anti join. Over the pairs that pass the conditions,
   * the mark is TRUE if this ever is, else NULL if it ever is, else FALSE. An anti join keeps the rows whose mark would
   * be FALSE.
   */
  readonly test?: Expr;
  /** How the error of a single join names its subquery. */
  readonly subject?: string;
  /**
   * A left row has at most one match: the nearest by the join's one inequality. The join is `single` or `full`, and
   * keeps the method and the search that it was bound with.
   */
  readonly isAsOf?: boolean;
  /** Its hash table is built once for all the rounds of this recursion, and of those within it. */
  readonly keptThrough?: WorkingTable;
  /** The method that the statement itself asks for. */
  readonly wantedMethod?: JoinMethod;
  /** Chosen once filters are in their places. Until then, or without that pass, it is `hash`. */
  readonly method?: JoinMethod;
  /** What a hash join searches its table by, beside its keys: inequalities, or the branches of an OR. */
  readonly search?: 'range' | 'alternatives';
  /** The methods `index` and `merge` have this. */
  readonly probe?: IndexProbe;
  /** The estimate that its order and method were chosen by. */
  readonly rowCount?: number;
  readonly runtimeFilters?: readonly RuntimeFilter[];
  /** An outer row takes long enough that a narrow scan should deal its chunks out to other threads. */
  readonly isCostly?: boolean;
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
  /** Whether the chunks are dealt out to all threads, where what reads them does not mind their order. */
  readonly isDealt?: boolean;
}

/** The rows that the last round of a recursion added. It is known by its identity. */
export interface WorkingTable {
  readonly name: string;
  /** Whether the step also reads the result so far, as `recurring.name`. */
  isRecurringRead?: boolean;
}

/** The rows of the first branch, and then again and again the rows of the second, which reads the working table. */
export interface RecursionNode {
  readonly kind: 'recursion';
  readonly table: WorkingTable;
  readonly branches: readonly Branch[];
  readonly ids: readonly ColumnId[];
  readonly isDistinct: boolean;
  /** `USING KEY`. The columns past those of its results, which a correlated query adds, are keys too. */
  readonly keyed?: RecursionKey;
}

export interface AggregateNode {
  readonly kind: 'aggregate';
  readonly child: LogicalNode;
  readonly keys: readonly Computed[];
  readonly aggregates: readonly { readonly id: ColumnId; readonly call: AggregateCall }[];
  /** Whether it is expected to have many rows and groups. */
  readonly isLarge?: boolean;
  /** A limit above takes only these groups, so the others may lack rows. The order is by some of the keys. */
  readonly leading?: { readonly order: readonly SortKey[]; readonly window: RowWindow; readonly cutoff?: ScanCutoff };
  /** The estimate by which a pass chose to make it. */
  readonly rowCount?: number;
}

export interface SortNode {
  readonly kind: 'sort';
  readonly child: LogicalNode;
  readonly keys: readonly SortKey[];
  /** The limit above takes only these rows, so the others need not be sorted. */
  readonly wanted?: RowWindow;
  readonly cutoff?: ScanCutoff;
}

/** The logical form of a `WriteSpec`, with column ids for positions. It passes its child's rows on. */
export interface WriteNode extends Pick<WriteSpec, 'schema' | 'table' | 'checkedIndexes' | 'rules' | 'mode'> {
  readonly kind: 'write';
  readonly child: LogicalNode;
  readonly deleted?: ColumnId;
  readonly added?: readonly ColumnId[];
}

/** The logical form of a `DeduplicateSpec`, with column ids for positions. */
export interface DeduplicateNode {
  readonly kind: 'deduplicate';
  readonly child: LogicalNode;
  readonly uniqueKeys: readonly (readonly ColumnId[])[];
  readonly keptRow: KeptRow;
  readonly carried?: readonly CarriedColumn[];
}

/** A limit for each group of rows that agree in the key. */
export interface GroupLimitNode extends RowWindow {
  readonly kind: 'groupLimit';
  readonly child: LogicalNode;
  readonly key: readonly ColumnId[];
}

/** Adds columns to its child's, and may reorder the rows. */
export interface WindowNode extends Window {
  readonly kind: 'window';
  readonly child: LogicalNode;
  /** Sort keys after its own, which only make the order of its peers repeatable. */
  readonly tieBreakers?: readonly SortKey[];
  /** The window below it leaves the rows in an order that suits this one too. */
  readonly isPresorted?: boolean;
}

export interface InputNode extends Pick<ScanNode, 'runtimeFilters' | 'cutoff'> {
  readonly kind: 'input';
  readonly name: string;
  readonly input: number;
  readonly rowCount: number;
  readonly ids: readonly ColumnId[];
  /** Only Parquet files take runtime filters and a cutoff. */
  readonly isParquet?: boolean;
  /** The terms of the filter above, once that has been pushed down. */
  readonly terms?: readonly ColumnTerm[];
  /** In place of an input, the rows of a view that hides others from its reader. */
  readonly sealed?: Seal;
}

export type SourceNode =
  | ScanNode
  | InputNode
  | { readonly kind: 'range'; readonly args: readonly Expr[]; readonly ids: readonly ColumnId[] }
  | { readonly kind: 'values'; readonly rows: readonly (readonly Expr[])[]; readonly ids: readonly ColumnId[] };

export type LogicalNode =
  | SourceNode
  | SharedNode
  | UnionNode
  | RecursionNode
  | {
      readonly kind: 'working';
      readonly table: WorkingTable;
      readonly isRecurring: boolean;
      readonly ids: readonly ColumnId[];
    }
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
  /** Adds columns to its child's. Unused ones are dropped when the plan is lowered. */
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
  if ('branches' in node) return node.branches.map((branch) => branch.node);
  if (node.kind === 'join') return [node.left, node.right];
  return 'child' in node ? [node.child] : [];
}

/** A node whose children stay the same stays the same itself, and so keeps the estimates that were made for it. */
export function mapChildren(node: LogicalNode, map: (child: LogicalNode) => LogicalNode): LogicalNode {
  if ('branches' in node) {
    const branches = node.branches.map(({ node, ids }) => ({ node: map(node), ids }));
    return branches.every((branch, index) => branch.node === node.branches[index].node) ? node : { ...node, branches };
  }
  if (node.kind === 'join') {
    const [left, right] = [map(node.left), map(node.right)];
    return left === node.left && right === node.right ? node : { ...node, left, right };
  }
  if (!('child' in node)) return node;
  const child = map(node.child);
  return child === node.child ? node : { ...node, child };
}

/** Replaces each node of one kind, from the leaves up. */
export function mapNodes<Kind extends LogicalNode['kind']>(
  root: LogicalNode,
  kind: Kind,
  map: (node: LogicalNode & { kind: Kind }) => LogicalNode,
): LogicalNode {
  const visit = (original: LogicalNode): LogicalNode => {
    const node = mapChildren(original, visit);
    return node.kind === kind ? map(node as LogicalNode & { kind: Kind }) : node;
  };
  return visit(root);
}

/** The scan that the node is, or that it filters directly. */
export function scanUnder(node: LogicalNode): ScanNode | undefined {
  const source = node.kind === 'filter' ? node.child : node;
  return source.kind === 'scan' ? source : undefined;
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
      return cellsOf(node.rows);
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
    case 'scan':
    case 'input':
    case 'shared':
    case 'union':
    case 'recursion':
    case 'working':
    case 'sort':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'repeat':
    case 'limit':
      return [];
  }
}

const flattenedRows = new WeakMap<object, readonly Expr[]>();

/** The cells are cached, since each pass asks for them, and a listing of the catalog may have half a million. */
function cellsOf(rows: readonly (readonly Expr[])[]): readonly Expr[] {
  const cells = flattenedRows.get(rows) ?? rows.flat();
  flattenedRows.set(rows, cells);
  return cells;
}

export function readsOnly(expr: Expr, ids: ReadonlySet<ColumnId>): boolean {
  return expr.kind === 'column' ? ids.has(expr.index) : expr.args.every((arg) => readsOnly(arg, ids));
}

export function readsAny(expr: Expr, isWanted: (id: ColumnId) => boolean): boolean {
  return expr.kind === 'column' ? isWanted(expr.index) : expr.args.some((arg) => readsAny(arg, isWanted));
}
