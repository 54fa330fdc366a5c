import type { Expr } from '../../expr/expr.js';
import { columnsOf } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import type { ColumnComparison } from '../access/access-path.js';
import { asColumnComparison } from '../access/column-comparison.js';
import type { Computed, LogicalNode } from '../logical.js';

/** A longer list makes no key ranges, and testing it twice costs about what it saves. */
const MAX_LIST_ITEMS = 1024;

/** A comparison of a column with values that are the same in every row. It cannot fail. */
export type Restriction = Omit<ColumnComparison, 'conjunct'>;

export function restrictionsIn(conjuncts: readonly Expr[]): Restriction[] {
  return conjuncts.flatMap((conjunct) => {
    const comparison =
      conjunct.args.length <= MAX_LIST_ITEMS + 1 && asColumnComparison(conjunct, [...columnsOf(conjunct)]);
    return comparison && comparison.operator !== '<>' && !canFail(conjunct) ? comparison : [];
  });
}

function onCopies(restrictions: readonly Restriction[], computed: readonly Computed[]): Restriction[] {
  return computed.flatMap(({ id, expr }) =>
    expr.kind === 'column'
      ? restrictions.filter((known) => known.id === expr.index).map((known) => ({ ...known, id }))
      : [],
  );
}

/** The restrictions that every row of the node is known to pass. */
export function restrictionsOf(node: LogicalNode): Restriction[] {
  switch (node.kind) {
    case 'filter':
      return [...restrictionsOf(node.child), ...restrictionsIn(node.conjuncts)];
    case 'extend': {
      const below = restrictionsOf(node.child);
      return [...below, ...onCopies(below, node.computed)];
    }
    case 'aggregate':
      return onCopies(restrictionsOf(node.child), node.keys);
    case 'sort':
    case 'limit':
      return restrictionsOf(node.child);
    case 'join':
      if (node.type !== 'inner') return node.type === 'full' ? [] : restrictionsOf(node.left);
      return [...restrictionsOf(node.left), ...restrictionsOf(node.right), ...restrictionsIn(node.conditions)];
    case 'scan':
    case 'input':
    case 'range':
    case 'values':
    case 'shared':
    case 'recursion':
    case 'working':
    case 'union':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'window':
    case 'repeat':
      return [];
  }
}
