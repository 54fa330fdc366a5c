import type { Expr } from '../../expr/expr.js';
import { isStrict } from '../../functions/properties.js';
import type { ColumnId, LogicalNode } from '../logical.js';
import { childrenOf } from '../logical.js';

type IsNull = (id: ColumnId) => boolean;

/** Whether the expression is sure to be NULL in a row where these columns are. */
export function isNullWhere(expr: Expr, isNull: IsNull): boolean {
  const holds = (arg: Expr): boolean => isNullWhere(arg, isNull);
  switch (expr.kind) {
    case 'column':
      return isNull(expr.index);
    case 'constant':
      return expr.value === null;
    case 'compare':
      return !expr.operator.startsWith('IS') && expr.args.some(holds);
    case 'call':
      return expr.args.some(holds) && isStrict(expr);
    case 'cast':
    case 'not':
      return expr.args.some(holds);
    case 'in':
    case 'field':
      return holds(expr.args[0]);
    case 'and':
    case 'or':
    case 'coalesce':
      return expr.args.every(holds);
    case 'pack':
    case 'parameter':
    case 'isNull':
    case 'case':
      return false;
  }
}

/** Whether the condition cannot be TRUE in a row where these columns are NULL. */
export function rejectsNulls(condition: Expr, isNull: IsNull): boolean {
  const { kind, args } = condition;
  if (kind === 'and') return args.some((arg) => rejectsNulls(arg, isNull));
  if (kind === 'or') return args.every((arg) => rejectsNulls(arg, isNull));
  return isNullWhere(kind === 'not' && args[0].kind === 'isNull' ? args[0].args[0] : condition, isNull);
}

/** Whether the conjuncts surely fail where the column is NULL. */
export function failOnNull(conjuncts: readonly Expr[], id: ColumnId): boolean {
  return conjuncts.some((conjunct) => rejectsNulls(conjunct, (other) => other === id));
}

/** Whether the plan surely gives no row when this outer column is NULL. */
export function isEmptyOnNull(node: LogicalNode, id: ColumnId): boolean {
  const isEmpty = (child: LogicalNode): boolean => isEmptyOnNull(child, id);
  switch (node.kind) {
    case 'filter':
      return failOnNull(node.conjuncts, id) || isEmpty(node.child);
    case 'aggregate':
      return node.keys.length > 0 && isEmpty(node.child);
    case 'recursion':
    case 'working':
    case 'union':
      return childrenOf(node).every(isEmpty);
    case 'join':
      if (node.type !== 'inner' && node.type !== 'semi') return node.type !== 'full' && isEmpty(node.left);
      return failOnNull(node.conditions, id) || childrenOf(node).some(isEmpty);
    case 'sort':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'window':
    case 'repeat':
    case 'extend':
    case 'limit':
      return isEmpty(node.child);
    case 'scan':
    case 'input':
    case 'range':
    case 'values':
    case 'shared':
      return false;
  }
}
