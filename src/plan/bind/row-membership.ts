import { compare, conjunction, isNull } from '../../expr/conditions.js';
import { columnsOf, constantExpr, type Expr, replaceColumns } from '../../expr/expr.js';
import { BOOLEAN } from '../../types/sql-type.js';
import { extended, filtered, type JoinNode, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { isCorrelated } from '../properties/columns.js';

function hasNull({ args }: Expr, side: 0 | 1): Expr {
  return conjunction(
    'or',
    args.map((equality) => isNull(equality.args[side])),
  );
}

/**
 * `(a, b) IN (SELECT ...)` is NULL where some field is NULL and the others agree, so as one mark or anti join it would
 * compare every pair of rows. As three, it does so only for the rows of either side that have a NULL.
 */
export function splitRowMembership(context: PlanContext, join: JoinNode): LogicalNode {
  const { left, right, test, mark } = join;
  const isRowTest = test?.kind === 'and' && test.args.every((term) => term.kind === 'compare' && term.operator === '=');
  if (!isRowTest || isCorrelated(right)) return join;
  const ids = [...new Set(test.args.flatMap(({ args }) => [...columnsOf(args[1])]))];
  const plan = { name: 'list', node: right, ids };
  const [all, withNulls, again] = [0, 1, 2].map((use) => {
    const own = use === 0 ? ids : ids.map((id) => context.addColumn(context.columns[id]));
    const node: LogicalNode = { kind: 'shared', plan, ids: own };
    return { node, test: replaceColumns(test, (id) => context.exprOf(own[ids.indexOf(id)] ?? id)) };
  });
  // A hash key that only the left rows with a NULL have.
  const always = { id: context.addColumn({ name: 'true', type: BOOLEAN }), expr: constantExpr(1, BOOLEAN) };
  const parts = [
    { right: all.node, conditions: test.args, test: undefined },
    { right: filtered(withNulls.node, [hasNull(withNulls.test, 1)]), conditions: [], test: withNulls.test },
    {
      right: extended(again.node, [always]),
      conditions: [compare('=', hasNull(test, 0), context.exprOf(always.id))],
      test: again.test,
    },
  ];
  if (mark === undefined) return parts.reduce<LogicalNode>((rows, part) => ({ ...join, ...part, left: rows }), left);
  const marks = parts.map(() => context.addColumn(context.columns[mark]));
  const marked = parts.reduce<LogicalNode>(
    (rows, part, at) => ({ ...join, ...part, left: rows, mark: marks[at] }),
    left,
  );
  const expr = conjunction(
    'or',
    marks.map((id) => context.exprOf(id)),
  );
  return extended(marked, [{ id: mark, expr }]);
}
