// A plan is linear if the change in its rows follows from the changes in its tables, with no state but those tables.

import { type Expr, isVolatileCall, STATEMENT_TIME } from '../../expr/expr.js';
import { childrenOf, exprsOf, type JoinNode, type LogicalNode, type ScanNode } from '../logical.js';

/** Each scan has a plan of its own for its changes, so the time to make them grows with the square of their number. */
const MAX_SCANS = 16;
/** The changes on the right of an outer join take three plans, so the plans triple with each level. */
const MAX_NESTED_OUTER_JOINS = 3;

const NAMES: Partial<Record<LogicalNode['kind'], string>> = {
  aggregate: 'a grouping',
  groupLimit: 'a LIMIT',
  input: 'a file or a table function',
  limit: 'a LIMIT',
  recursion: 'a recursion',
  shared: 'a subquery with several readers',
  sort: 'an ORDER BY',
  window: 'a window',
  working: 'a recursion',
};

/** What makes the expression's value depend on when it is computed, if anything does. */
export function unsteadyPartOf(expr: Expr): string | undefined {
  if (expr.kind === 'parameter' && expr.index === STATEMENT_TIME) return 'the current time';
  if (expr.kind === 'call' && isVolatileCall(expr)) return `the volatile function ${expr.shownName ?? expr.name}`;
  return firstOf(expr.kind === 'call' && expr.body ? [...expr.args, expr.body] : expr.args, unsteadyPartOf);
}

export function firstOf<Item>(items: readonly Item[], find: (item: Item) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

function obstacleInJoin({ type, test, isAsOf }: JoinNode): string | undefined {
  if (isAsOf) return 'an ASOF join';
  if (type === 'full') return 'a FULL join';
  if (type === 'single') return 'a scalar subquery';
  return type === 'mark' || test ? 'a subquery whose NULLs count' : undefined;
}

/** What keeps the node itself from being linear in its children. */
export function obstacleAt(node: LogicalNode): string | undefined {
  return (
    NAMES[node.kind] ??
    (node.kind === 'join' ? obstacleInJoin(node) : undefined) ??
    firstOf(exprsOf(node), unsteadyPartOf)
  );
}

function obstacleUnder(node: LogicalNode): string | undefined {
  return obstacleAt(node) ?? firstOf(childrenOf(node), obstacleUnder);
}

function nestedOuterJoinsOf(node: LogicalNode): number {
  const [first = 0, ...others] = childrenOf(node).map(nestedOuterJoinsOf);
  return Math.max(first, ...others.map((depth) => depth + Number(node.kind === 'join' && node.type !== 'inner')));
}

/** Names what keeps the plan from being linear, or from being worth following. */
export function obstacleIn(node: LogicalNode): string | undefined {
  const obstacle = obstacleUnder(node);
  if (obstacle) return obstacle;
  if (scansIn(node).length > MAX_SCANS) return `more than ${MAX_SCANS} tables`;
  return nestedOuterJoinsOf(node) > MAX_NESTED_OUTER_JOINS ? 'deeply nested outer joins' : undefined;
}

/** The scans come from left to right. A shared node is a leaf. */
export function scansIn(node: LogicalNode): ScanNode[] {
  return node.kind === 'scan' ? [node] : childrenOf(node).flatMap(scansIn);
}
