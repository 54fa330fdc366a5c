import { constantExpr } from '../../expr/expr.js';
import { BOOLEAN } from '../../types/sql-type.js';
import { hashKeysIn } from '../access/hash-keys.js';
import { chooseIndexProbe } from '../access/index-match.js';
import { branchOf } from '../branch-of.js';
import { childrenOf, type JoinNode, type LogicalNode, type ScanNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import type { KeptPart } from './kept-part.js';
import { scansIn } from './linear.js';

/**
 * Finds where the changes of linear plans come from. That is their scans, and the left, semi and anti joins whose matches
 * are counted. Such a join has no index through which to ask whether a key has any rows left.
 */
export class ChangeSources {
  /** For each of those joins, the position of its counts among the parts. */
  readonly counted: Map<LogicalNode, number> = new Map();

  /** This adds the counts to `parts`, the outer ones first. */
  constructor(
    private readonly context: PlanContext,
    private readonly parts: KeptPart[],
  ) {}

  of(node: LogicalNode): (ScanNode | JoinNode)[] {
    if (node.kind !== 'join' || node.type === 'inner')
      return node.kind === 'scan' ? [node] : childrenOf(node).flatMap((child) => this.of(child));
    if (!this.counted.has(node) && !this.count(node)) return [...this.of(node.left), ...scansIn(node.right)];
    return [...this.of(node.left), ...(node.type === 'left' ? this.of(node.right) : []), node];
  }

  private count(join: JoinNode): boolean {
    const { context } = this;
    const { keys } = hashKeysIn(join);
    if (keys.length < join.conditions.length || chooseIndexProbe(context, join.right, join.conditions)) return false;
    const exprs = keys.length > 0 ? keys.map(({ right }) => right) : [constantExpr(1, BOOLEAN)];
    const shape = { kind: 'matches', types: exprs.map(({ type }) => type) } as const;
    this.counted.set(join, this.parts.push({ shape, rows: branchOf(context, join.right, exprs) }) - 1);
    return true;
  }
}
