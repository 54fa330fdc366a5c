import { columnsOf, type Expr, isVolatile } from '../../../expr/expr.js';
import { type ColumnId, conjunctsOf, type LogicalNode } from '../../logical.js';
import type { PlanContext } from '../../plan-context.js';
import { mapReadChildren, readBy } from '../../properties/columns.js';

/** Adds the columns in which the condition can tell NULL from FALSE: all but the operands of its ANDs and ORs. */
function addToldApart(condition: Expr, ids: Set<ColumnId>): void {
  if (condition.kind === 'and' || condition.kind === 'or') for (const arg of condition.args) addToldApart(arg, ids);
  else if (condition.kind !== 'column') columnsOf(condition, ids);
}

/** The node with its conditions taken out, and those conditions. */
function withoutConditions(node: LogicalNode): readonly [LogicalNode, readonly Expr[]] {
  if (node.kind === 'filter') return [{ ...node, conjuncts: [] }, node.conjuncts];
  return node.kind === 'join' ? [{ ...node, conditions: [] }, node.conditions] : [node, []];
}

/**
 * Makes an `IN` or `ANY` into an `EXISTS` where only its being TRUE counts, as under an OR in `WHERE`. It then need not
 * look for NULLs, so either side may build, and an index or a runtime filter can serve.
 */
export function makePlainMarks(_: PlanContext, root: LogicalNode, result: readonly ColumnId[]): LogicalNode {
  const visit = (original: LogicalNode, above: ReadonlySet<ColumnId>): LogicalNode => {
    let node = original;
    if (node.kind === 'join' && node.mark !== undefined && !above.has(node.mark) && node.test && !isVolatile(node.test))
      node = { ...node, conditions: [...node.conditions, ...conjunctsOf(node.test)], test: undefined };
    const [rest, conditions] = withoutConditions(node);
    const toldApart = readBy(rest, new Set(above));
    for (const condition of conditions) addToldApart(condition, toldApart);
    return mapReadChildren(node, toldApart, visit);
  };
  return visit(root, new Set(result));
}
