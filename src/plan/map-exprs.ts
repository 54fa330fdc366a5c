import type { Expr } from '../expr/expr.js';
import { type Computed, type LogicalNode, mapChildren } from './logical.js';
import { mapWindow } from './window-node.js';

/** Rewrites the expressions in the node itself that can read columns. */
export function mapExprs<Node extends LogicalNode>(node: Node, map: (expr: Expr) => Expr): Node {
  const mapComputed = (columns: readonly Computed[]): Computed[] =>
    columns.map(({ id, expr }) => ({ id, expr: map(expr) }));
  switch (node.kind) {
    case 'filter':
      return { ...node, conjuncts: node.conjuncts.map(map) };
    case 'extend':
      return { ...node, computed: mapComputed(node.computed) };
    case 'join':
      return { ...node, conditions: node.conditions.map(map), test: node.test && map(node.test) };
    case 'aggregate': {
      const aggregates = node.aggregates.map(({ id, call }) => ({ id, call: { ...call, args: call.args.map(map) } }));
      return { ...node, keys: mapComputed(node.keys), aggregates };
    }
    case 'window':
      return { ...node, ...mapWindow(node, map) };
    case 'scan':
    case 'input':
    case 'range':
    case 'values':
    case 'shared':
    case 'recursion':
    case 'working':
    case 'union':
    case 'sort':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'repeat':
    case 'limit':
      return node;
  }
}

/** Applies `mapExprs` to the node and to every node under it. */
export function mapAllExprs(node: LogicalNode, map: (expr: Expr) => Expr): LogicalNode {
  return mapChildren(mapExprs(node, map), (child) => mapAllExprs(child, map));
}
