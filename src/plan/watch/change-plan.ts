// A commit may change several of the tables that a plan scans, or one that it scans twice. The scans then take their
// turns from left to right. While one changes, those before it have their new rows, and those after it their old ones.

import { compare } from '../../expr/conditions.js';
import { callExpr, constantExpr, type Expr, replaceColumns } from '../../expr/expr.js';
import { BOOLEAN, INTEGER } from '../../types/sql-type.js';
import { hashKeysIn } from '../access/hash-keys.js';
import {
  type Branch,
  type ColumnId,
  type Computed,
  childrenOf,
  extended,
  filtered,
  type JoinNode,
  type LogicalNode,
  mapChildren,
  mapNodes,
  type ScanNode,
} from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { outputOf } from '../properties/columns.js';
import { copyBranch, copyPlan } from './copy-plan.js';
import { scansIn } from './linear.js';

/** Joins are chosen for a change of this size. An index join suits a larger one too. */
const CHANGED_ROWS = 4;

/**
 * The sign of a left row that has got its first match, or with -1 lost its last. A semi join has a row while there is a
 * match, and a left or an anti join while there is none.
 */
function matchSignOf({ type }: JoinNode, sign: number): Expr {
  return constantExpr(type === 'semi' ? sign : -sign, INTEGER);
}

/** Derives, from a linear plan, the rows that it gains and loses when one of its sources changes. */
export class ChangePlan {
  /** The column that says whether a row comes or goes. */
  readonly sign: ColumnId;
  /** The positions of the tables that it reads as they were. */
  readonly oldTables: Set<number> = new Set();

  /**
   * Input 0 is the changed rows of the scan, or the changed keys of the join. `counted` has the joins whose matches are
   * counted. `isRead` tells the columns that anything reads. A table's old version is at its position plus `oldOffset`.
   */
  constructor(
    private readonly context: PlanContext,
    private readonly changed: ScanNode | JoinNode,
    private readonly counted: ReadonlyMap<LogicalNode, number>,
    private readonly isRead: (id: ColumnId) => boolean,
    private readonly oldOffset: number,
  ) {
    this.sign = context.addColumn({ name: 'sign', type: INTEGER });
  }

  /** The node must have the changed source under it. */
  changeOf(node: LogicalNode): LogicalNode {
    if (node.kind === 'scan') {
      const ids = node.ids.with(-1, this.sign);
      return { kind: 'input', name: `changes of ${node.table.schema.name}`, input: 0, rowCount: CHANGED_ROWS, ids };
    }
    if (node.kind === 'union') {
      const branch = node.branches.find((other) => this.changes(other.node)) as Branch;
      const computed = node.ids.map((id, column) => ({ id, expr: this.context.exprOf(branch.ids[column]) }));
      return extended(this.changeOf(branch.node), computed);
    }
    if (node.kind !== 'join') return mapChildren(node, (child) => this.changeOf(child));
    if (node === this.changed) return this.changeOfMatches(node);
    if (this.changes(node.left)) return { ...node, left: this.changeOf(node.left), right: this.asItWas(node.right) };
    const right = this.changeOf(node.right);
    if (node.type === 'inner' || this.counted.has(node)) return { ...node, type: 'inner', right };
    return this.changeOnRight(node, right);
  }

  private changes(node: LogicalNode): boolean {
    return node === this.changed || childrenOf(node).some((child) => this.changes(child));
  }

  /** The node with the old rows in its scans, from the one at position `first` on. */
  private asItWas(node: LogicalNode, first = 0): LogicalNode {
    const old = scansIn(node).slice(first);
    return mapNodes(node, 'scan', (scan) => {
      if (!old.includes(scan)) return scan;
      this.oldTables.add(scan.tablePosition);
      return { ...scan, tablePosition: scan.tablePosition + this.oldOffset };
    });
  }

  /** The left rows whose keys have got their first match, or lost their last. */
  private changeOfMatches(join: JoinNode): LogicalNode {
    const { context } = this;
    const { keys } = hashKeysIn(join);
    const types = [...(keys.length > 0 ? keys.map(({ right }) => right.type) : [BOOLEAN]), INTEGER];
    const ids = types.map((type, column) =>
      context.addColumn({ name: column < types.length - 1 ? 'key' : 'sign', type }),
    );
    const right: LogicalNode = { kind: 'input', name: 'changed keys', input: 0, rowCount: CHANGED_ROWS, ids };
    const conditions = keys.map(({ conjunct, left }, key) => ({ ...conjunct, args: [left, context.exprOf(ids[key])] }));
    const matched = context.exprOf(ids[ids.length - 1]);
    const sign = callExpr('*', INTEGER, [matched, matchSignOf(join, 1)]);
    return this.signed(join, { kind: 'join', type: 'inner', left: join.left, right, conditions }, sign);
  }

  /**
   * Without counts, the right side itself is asked. A left row gets its first match if it meets a row that comes, and had
   * none before. It loses its last if it meets a row that goes, and has none afterwards.
   */
  private changeOnRight(join: JoinNode, change: LogicalNode): LogicalNode {
    const { context, sign } = this;
    const turn = scansIn(join.right).indexOf(this.changed as ScanNode);
    const terms = [
      ...(join.type === 'left' ? [{ ...join, type: 'inner' as const, right: change }] : []),
      this.signed(join, this.unmatched(join, change, 1, this.asItWas(join.right, turn)), matchSignOf(join, 1)),
      this.signed(join, this.unmatched(join, change, -1, this.asItWas(join.right, turn + 1)), matchSignOf(join, -1)),
    ];
    const ids = [...[...outputOf(join)].filter(this.isRead), sign];
    return { kind: 'union', ids, branches: terms.map((node) => copyBranch(context, { node, ids })) };
  }

  /** The left rows that meet a changed row with this sign, and no row of `right`. */
  private unmatched(join: JoinNode, change: LogicalNode, sign: number, right: LogicalNode): LogicalNode {
    const { context } = this;
    const joined = (type: 'semi' | 'anti', left: LogicalNode, other: LogicalNode): LogicalNode => {
      const { node, idOf } = copyPlan(context, other);
      const conditions = join.conditions.map((term) => replaceColumns(term, (id) => context.exprOf(idOf(id))));
      // An index gives up at the first match, where a hash join would read them all.
      return { kind: 'join', type, left, right: node, conditions, wantedMethod: type === 'anti' ? 'index' : undefined };
    };
    const hasSign = compare('=', context.exprOf(this.sign), constantExpr(sign, INTEGER));
    return joined('anti', joined('semi', join.left, filtered(change, [hasSign])), right);
  }

  /** The left rows as rows of the join, with this sign. */
  private signed(join: JoinNode, rows: LogicalNode, sign: Expr): LogicalNode {
    const padded = join.type === 'left' ? [...outputOf(join.right)].filter(this.isRead) : [];
    const nulls = padded.map((id): Computed => ({ id, expr: constantExpr(null, this.context.columns[id].type) }));
    return extended(rows, [...nulls, { id: this.sign, expr: sign }]);
  }
}
