import { columnsOf, type Expr } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import { conjunctsOf, filtered, type LogicalNode, mapChildren } from '../logical.js';
import { mapExprs } from '../map-exprs.js';
import type { PlanContext } from '../plan-context.js';
import { withCommonTermsOut } from './disjunctions.js';
import { isConstant, simplify } from './simplify.js';

/** Conjuncts that pass the same rows. */
export function simplifyConjunct(context: PlanContext, conjunct: Expr): readonly Expr[] {
  const simple = simplify(context, conjunct);
  // A conjunct that can fail must not sink below a join that has kept rows from it so far.
  if (canFail(simple) && (simple.kind === 'and' || columnsOf(simple).size < columnsOf(conjunct).size))
    return [conjunct];
  return conjunctsOf(simple)
    .flatMap(withCommonTermsOut)
    .filter((term) => !isConstant(term, 1));
}

/** Simplifies every expression except the cells of `VALUES`, which are computed just once anyway. */
export function simplifyPlan(context: PlanContext, root: LogicalNode): LogicalNode {
  const value = (expr: Expr): Expr => simplify(context, expr);
  const terms = (conjuncts: readonly Expr[]): Expr[] => conjuncts.flatMap((term) => simplifyConjunct(context, term));
  const visit = (original: LogicalNode): LogicalNode => {
    const node = mapChildren(original, visit);
    switch (node.kind) {
      case 'filter':
        return filtered(node.child, terms(node.conjuncts));
      case 'join':
        return { ...node, conditions: terms(node.conditions), test: node.test && value(node.test) };
      case 'extend':
      case 'aggregate':
        return mapExprs(node, value);
      case 'limit':
        return { ...node, limit: node.limit && value(node.limit), offset: node.offset && value(node.offset) };
      case 'range':
        return { ...node, args: node.args.map(value) };
      case 'scan':
      case 'input':
      case 'values':
      case 'shared':
      case 'recursion':
      case 'working':
      case 'union':
      case 'sort':
      case 'write':
      case 'deduplicate':
      case 'groupLimit':
      case 'window':
      case 'repeat':
        return node;
    }
  };
  return visit(root);
}
