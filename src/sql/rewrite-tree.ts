import { MorselError } from '../types/errors.js';
import type { Expression, Query, TableExpression } from './ast.js';
import { MAX_TREE_DEPTH } from './parse-context.js';

/** A rewrite meets every object of a tree. It tells by their kinds those that it cares for. */
export type TreeNode = Expression | Query | TableExpression | { readonly kind?: undefined };

/** Gives what stands in the node's place, or nothing to have it copied with its parts rewritten. */
export type Replace = (node: TreeNode) => object | undefined;

/** A level of the tree is a node and the list of its arguments. Rewrites that call each other share the stack. */
const MAX_DEPTH = 2 * MAX_TREE_DEPTH + 400;
let depth = 0;

/**
 * A copy of a syntax tree with some nodes replaced. What the tree holds twice, the copy does too. With `at`, the copied
 * nodes get that position, as they must if they were written in another text.
 */
export function rewriteTree<Tree extends object>(tree: Tree, replace: Replace, at?: number): Tree {
  const copies = new Map<object, unknown>();
  const copy = (node: object): unknown => {
    let result = copies.get(node) ?? (Array.isArray(node) ? undefined : replace(node));
    if (!result) {
      const parts: Record<string, unknown> = Object.assign(Array.isArray(node) ? [] : {}, node as never);
      try {
        if (++depth > MAX_DEPTH)
          throw new MorselError('LIMIT', `With its macros, the SQL is over ${MAX_TREE_DEPTH} levels deep`);
        for (const key in parts) {
          const part = parts[key];
          if (key === 'at') parts.at = at ?? part;
          else if (key !== 'type' && typeof part === 'object' && part) parts[key] = copy(part);
        }
      } finally {
        depth--;
      }
      result = parts;
    }
    copies.set(node, result);
    return result;
  };
  return copy(tree) as Tree;
}

/** The nodes of a tree, except the nodes under one that `isLeaf` picks. */
export function nodesOf(tree: object, isLeaf?: (node: TreeNode) => boolean): TreeNode[] {
  const nodes: TreeNode[] = [];
  rewriteTree(tree, (node) => {
    nodes.push(node);
    return isLeaf?.(node) ? node : undefined;
  });
  return nodes;
}

export function isSubquery({ kind }: TreeNode): boolean {
  return kind === 'scalar' || kind === 'exists' || kind === 'any';
}

/** The first name of `a.b.c`, which is a table's, or else a column's whose fields the others are. */
export function firstNameOf(reference: Expression & { kind: 'column' }): string {
  return reference.owner?.kind === 'column' ? firstNameOf(reference.owner) : reference.name.text;
}
