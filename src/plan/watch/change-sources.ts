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
 * Where a join's right side has an index, its matches are counted only if a key has at least this many rows. With fewer, a
 * count for each key would take about as much memory as the table, so the index is asked whether a key has rows left.
 */
const MIN_COUNTED_ROWS_PER_KEY = 16;

/**
 * Finds where the changes of linear plans come from. That is their scans, and the left, semi and anti joins whose matches
 * are counted. The counts tell whether a key has any rows left, which otherwise an index or a scan must.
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
    const rowsPerKey = chooseIndexProbe(context, join.right, join.conditions)?.match.rowCount ?? Infinity;
    if (keys.length < join.conditions.length || rowsPerKey < MIN_COUNTED_ROWS_PER_KEY) return false;
    const exprs = keys.length > 0 ? keys.map(({ right }) => right) : [constantExpr(1, BOOLEAN)];
    const shape = { kind: 'matches', types: exprs.map(({ type }) => type) } as const;
    this.counted.set(join, this.parts.push({ shape, rows: branchOf(context, join.right, exprs) }) - 1);
    return true;
  }
}
