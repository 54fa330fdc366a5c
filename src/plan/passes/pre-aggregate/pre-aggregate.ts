import { isVolatile } from '../../../expr/expr.js';
import { inline } from '../../inline.js';
import type { AggregateNode, Computed, LogicalNode } from '../../logical.js';
import { mapNodes } from '../../logical.js';
import { mapExprs } from '../../map-exprs.js';
import type { PlanContext } from '../../plan-context.js';
import { alongInequality } from './along-inequality.js';
import { beforeJoins } from './before-joins.js';
import { beforeUnion } from './before-union.js';

/** The grouping with the computed columns just below it written out, so that it stands directly on its joins or its union. */
function withoutExtend(context: PlanContext, node: AggregateNode): AggregateNode {
  const { child } = node;
  const isPlain = ({ expr }: Computed): boolean =>
    !isVolatile(expr) && expr.args.every(({ args }) => args.length === 0);
  if (child.kind !== 'extend' || !child.computed.every(isPlain)) return node;
  const inlined = mapExprs(node, (expr) => inline(context, expr, child.computed)) as AggregateNode;
  return withoutExtend(context, { ...inlined, child: child.child });
}

function withFirstStep(context: PlanContext, original: AggregateNode): LogicalNode {
  const node = withoutExtend(context, original);
  return (
    alongInequality(context, node) ??
    beforeJoins(context, node) ??
    beforeUnion(context, node, (first) => withFirstStep(context, first)) ??
    original
  );
}

/** Makes a grouping in two steps where the first can come before joins or a union, and leave them far fewer rows. */
export function preAggregate(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'aggregate', (node) => withFirstStep(context, node));
}
