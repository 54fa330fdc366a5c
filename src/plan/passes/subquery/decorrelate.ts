// The binder makes each subquery the right side of a join, where it may read the columns of the left side. This pass
// leaves only joins whose sides are independent. It works from the outside in, so a left side never reads outer columns.

import { castTo } from '../../../expr/coercion.js';
import { caseWhen, isNull, not } from '../../../expr/conditions.js';
import { tellsColumnEqualsApart } from '../../../expr/equal-values.js';
import { columnsOf, constantExpr, type Expr } from '../../../expr/expr.js';
import { BOOLEAN, VARCHAR } from '../../../types/sql-type.js';
import { columnFor } from '../../computed.js';
import {
  type ColumnId,
  type Computed,
  childrenOf,
  exprsOf,
  extended,
  filtered,
  givesPairs,
  type JoinNode,
  type LogicalNode,
  mapChildren,
  readsOnly,
  type SharedPlan,
} from '../../logical.js';
import { partition } from '../../partition.js';
import type { PlanContext } from '../../plan-context.js';
import { isCorrelated, outerColumnsOf, outputOf } from '../../properties/columns.js';
import { hasOneRow } from '../../properties/keys.js';
import { failOnNull } from '../../properties/nulls.js';
import { Domain } from './domain.js';
import { pullUpCorrelation, withoutTop } from './pull-up.js';

/** Whether a subquery runs over the rows of this plan, or of one that filters could be moved down to. */
function feedsSubquery(node: LogicalNode): boolean {
  if (node.kind === 'join') return node.type !== 'full' && (isCorrelated(node.right) || feedsSubquery(node.left));
  return (node.kind === 'filter' || node.kind === 'extend' || node.kind === 'sort') && feedsSubquery(node.child);
}

function tellsApart(node: LogicalNode, ids: ReadonlySet<ColumnId>): boolean {
  return (
    exprsOf(node).some((expr) => tellsColumnEqualsApart(expr, ids)) ||
    childrenOf(node).some((child) => tellsApart(child, ids))
  );
}

/** Steps that work row by row on one empty row, as those of `unnest` do, can work on the outer rows themselves. */
function graft(steps: LogicalNode, rows: LogicalNode): LogicalNode | undefined {
  if (steps.kind === 'values') return steps.ids.length === 0 && steps.rows.length === 1 ? rows : undefined;
  if (steps.kind !== 'extend' && steps.kind !== 'filter' && steps.kind !== 'repeat') return undefined;
  const child = graft(steps.child, rows);
  return child && { ...steps, child };
}

class Unnesting {
  private readonly plans = new Map<SharedPlan, SharedPlan>();

  constructor(private readonly context: PlanContext) {}

  unnest(node: LogicalNode): LogicalNode {
    if (node.kind === 'shared') return { ...node, plan: this.unnestShared(node.plan) };
    if (node.kind === 'join') return this.unnestJoin({ ...node, left: this.unnest(node.left) });
    if (node.kind === 'filter' && feedsSubquery(node.child)) return this.unnestFiltered(node, []);
    return mapChildren(node, (child) => this.unnest(child));
  }

  private unnestShared(plan: SharedPlan): SharedPlan {
    const unnested = this.plans.get(plan) ?? { ...plan, node: this.unnest(plan.node) };
    this.plans.set(plan, unnested);
    return unnested;
  }

  /** Moves conjuncts below the subqueries now, since none can enter an outer plan once that is shared. */
  private unnestFiltered(node: LogicalNode, conjuncts: readonly Expr[]): LogicalNode {
    if (!feedsSubquery(node)) return filtered(this.unnest(node), conjuncts);
    if (node.kind === 'filter') return this.unnestFiltered(node.child, [...node.conjuncts, ...conjuncts]);
    const input = node.kind === 'join' ? node.left : (node as LogicalNode & { child: LogicalNode }).child;
    const ids = outputOf(input);
    const [early, late] = partition(conjuncts, (conjunct) => readsOnly(conjunct, ids));
    const below = this.unnestFiltered(input, early);
    return filtered(
      node.kind === 'join' ? this.unnestJoin({ ...node, left: below }) : mapChildren(node, () => below),
      late,
    );
  }

  /** The join's left side must be unnested already. */
  private unnestJoin(join: JoinNode): LogicalNode {
    const { context } = this;
    const isDependent = isCorrelated(join.right);
    const grafted = join.type === 'inner' && isDependent && graft(join.right, join.left);
    if (grafted) return filtered(grafted, join.conditions);
    if (join.isAsOf) return this.withRightUnnested(join);
    if (join.type === 'single' && isDependent) return this.unnestScalar(join);
    if (join.type === 'single' && hasOneRow(join.right)) return this.withRightUnnested({ ...join, type: 'left' });
    // A list that is the same for every outer row is best computed, and made distinct, once.
    if (!isDependent && (join.conditions.length > 0 || join.test)) return this.withRightUnnested(join);
    return this.withRightUnnested(this.independent(givesPairs(join.type) ? join : withoutTop(context, join)));
  }

  private withRightUnnested(join: JoinNode): JoinNode {
    return { ...join, right: this.unnest(join.right) };
  }

  private independent(join: JoinNode): JoinNode {
    if (!isCorrelated(join.right)) return join;
    return pullUpCorrelation(join) ?? this.domainOf(join).joinBack(join);
  }

  private domainOf({ left, right }: JoinNode): Domain {
    const { context } = this;
    const outerIds = outerColumnsOf(right);
    // The subquery runs once for each group of equal outer values, so their text must keep apart those that it can tell apart.
    const spellings: Computed[] = [];
    for (const id of outerIds)
      if (tellsApart(right, new Set([id]))) columnFor(context, spellings, castTo(context.exprOf(id), VARCHAR));
    const domain = new Domain(context, extended(left, spellings), [...outerIds, ...spellings.map(({ id }) => id)]);
    // The left side is unnested already.
    this.plans.set(domain.values, domain.values);
    return domain;
  }

  private unnestScalar(join: JoinNode): LogicalNode {
    const { left, right } = join;
    if (right.kind === 'sort') return this.unnestJoin({ ...join, right: right.child });
    if (right.kind === 'aggregate' && right.keys.length === 0) {
      const totals = this.domainOf(join).joinTotals(right);
      return extended(this.withRightUnnested(totals.join), totals.counts);
    }
    if (right.kind === 'extend') {
      const { child, computed } = right;
      if (child.kind === 'values' && child.ids.length === 0) return extended(left, computed);
      if (hasOneRow(child)) return extended(this.unnestJoin({ ...join, right: child }), computed);
      const plain = pullUpCorrelation({ ...join, right: child });
      if (plain) return this.computeWhereFound(this.withRightUnnested(plain), computed);
    }
    return this.withRightUnnested(this.independent(join));
  }

  /** Computes a scalar subquery's value after its join, so only from rows that are asked for. */
  private computeWhereFound(join: JoinNode, computed: readonly Computed[]): LogicalNode {
    const { context } = this;
    const rightIds = outputOf(join.right);
    const compared: ColumnId | undefined = join.conditions
      .flatMap((condition) => [...columnsOf(condition)])
      .find((id) => rightIds.has(id) && failOnNull(join.conditions, id));
    const witness = compared ?? context.addColumn({ name: 'found', type: BOOLEAN });
    const right = extended(join.right, compared === undefined ? [{ id: witness, expr: constantExpr(1, BOOLEAN) }] : []);
    const when = not(isNull(context.exprOf(witness)));
    const guarded = computed.map(({ id, expr }) => ({
      id,
      expr: caseWhen([{ when, result: expr }], constantExpr(null, expr.type)),
    }));
    return extended({ ...join, right }, guarded);
  }
}

export function decorrelate(context: PlanContext, root: LogicalNode): LogicalNode {
  return new Unnesting(context).unnest(root);
}
