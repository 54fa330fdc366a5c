import type { Expr } from '../../expr/expr.js';
import { columnsOfAll } from '../../expr/expr.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { aggregateOverloadOf } from '../../functions/aggregate/bind-call.js';
import {
  type ColumnId,
  exprsOf,
  extended,
  filtered,
  givesPairs,
  type LogicalNode,
  mapChildren,
  mapNodes,
  readsAny,
  readsOnly,
  type SharedPlan,
} from '../logical.js';
import { partition } from '../partition.js';
import type { PlanContext } from '../plan-context.js';
import { mapReadChildren, outputOf } from '../properties/columns.js';
import { isNodeVolatile } from '../properties/failure.js';
import { estimateRows } from '../properties/row-count.js';
import { jointSelectivity } from '../properties/selectivity.js';
import { countReaders } from './shared-plans.js';

/** The columns that are read of a node, where it does not matter how often a row comes. Nothing, where it does. */
type Demand = ReadonlySet<ColumnId> | undefined;

/** A semi join has fewer orders to choose from, so a join that hardly repeats rows stays as it is. */
const MIN_MATCHES_PER_ROW = 2;

function withColumns(demand: ReadonlySet<ColumnId>, exprs: readonly Expr[]): Set<ColumnId> {
  return columnsOfAll(exprs, new Set(demand));
}

function ignoresRepeats(call: AggregateCall): boolean {
  const { repeats, order } = aggregateOverloadOf(call);
  return !order && (call.distinct || repeats === 'ignored');
}

function collectInner(node: LogicalNode, inputs: LogicalNode[], conditions: Expr[]): void {
  if (node.kind !== 'join' || node.type !== 'inner' || isNodeVolatile(node)) {
    inputs.push(node);
    return;
  }
  collectInner(node.left, inputs, conditions);
  collectInner(node.right, inputs, conditions);
  for (const condition of node.conditions) conditions.push(condition);
}

class SemiJoins {
  /** The shared plans that have a reader to which repeats matter. */
  readonly counted = new Set<SharedPlan>();

  constructor(private readonly context: PlanContext) {}

  visit(node: LogicalNode, above: Demand): LogicalNode {
    const isVolatile = isNodeVolatile(node);
    const demand = above && !isVolatile ? withColumns(above, exprsOf(node)) : undefined;
    const own = (): Demand => (isVolatile ? undefined : withColumns(new Set(), exprsOf(node)));
    if (node.kind === 'shared' && !demand) this.counted.add(node.plan);
    if (node.kind === 'filter') return mapChildren(node, (child) => this.visit(child, demand));
    if (node.kind === 'extend' && above && demand) {
      const read = node.computed.filter(({ id }) => above.has(id));
      const child = this.visit(
        node.child,
        withColumns(
          above,
          read.map(({ expr }) => expr),
        ),
      );
      return child === node.child ? node : extended(child, read);
    }
    if (node.kind === 'aggregate' && node.aggregates.every(({ call }) => ignoresRepeats(call)))
      return mapChildren(node, (child) => this.visit(child, own()));
    if (node.kind === 'union' && demand) return mapReadChildren(node, demand, (child, read) => this.visit(child, read));
    if (node.kind !== 'join') return mapChildren(node, (child) => this.visit(child, undefined));
    if (node.type === 'inner' && above && demand) return this.visitInner(node, above);
    const left = this.visit(node.left, demand);
    const right = this.visit(
      node.right,
      node.type === 'single' || node.isAsOf ? undefined : givesPairs(node.type) ? demand : own(),
    );
    return left === node.left && right === node.right ? node : { ...node, left, right };
  }

  /** Again and again, an input that nothing reads and that is joined to just one other becomes a test of that one. */
  private visitInner(top: LogicalNode, demand: ReadonlySet<ColumnId>): LogicalNode {
    const originals: LogicalNode[] = [];
    let conditions: Expr[] = [];
    collectInner(top, originals, conditions);
    const read = withColumns(demand, conditions);
    const inputs = originals.map((input) => this.visit(input, read));
    const isUnread = (input: LogicalNode): boolean => ![...outputOf(input)].some((id) => demand.has(id));
    for (let at = inputs.length - 1; at >= 0; at--) {
      const right = inputs[at];
      if (!isUnread(right)) continue;
      const ids = outputOf(right);
      const [own, others] = partition(conditions, (condition) => readsAny(condition, (id) => ids.has(id)));
      const partner = inputs.findIndex((input) => {
        const both = outputOf(input, new Set(ids));
        return input !== right && own.every((condition) => readsOnly(condition, both));
      });
      if (partner < 0 || this.matchesPerRow(inputs[partner], right, own) < MIN_MATCHES_PER_ROW) continue;
      inputs[partner] = { kind: 'join', type: 'semi', left: inputs[partner], right, conditions: own };
      inputs.splice(at, 1);
      conditions = others;
      at = inputs.length;
    }
    if (inputs.length === originals.length && inputs.every((input, at) => input === originals[at])) return top;
    const product = inputs.reduce((left, right) => ({ kind: 'join', type: 'inner', left, right, conditions: [] }));
    return inputs.length > 1 && product.kind === 'join' ? { ...product, conditions } : filtered(product, conditions);
  }

  private matchesPerRow(left: LogicalNode, right: LogicalNode, conditions: readonly Expr[]): number {
    const [leftRows, rightRows] = [left, right].map((side) => estimateRows(this.context, side));
    return rightRows * jointSelectivity(this.context, conditions, Math.max(leftRows, rightRows), [left, right]);
  }
}

/** Makes semi joins of inner joins that only repeat rows, under a `DISTINCT`, `IN` or `EXISTS` that ignores repeats. */
export function makeSemiJoins(context: PlanContext, root: LogicalNode): LogicalNode {
  const joins = new SemiJoins(context);
  const plans = [...countReaders(root).keys()];
  const top = joins.visit(root, undefined);
  if (plans.length === 0) return top;
  // A plan is visited after all its readers, and then linked in before them.
  const nodes = plans
    .toReversed()
    .map((plan) => joins.visit(plan.node, joins.counted.has(plan) ? undefined : new Set(plan.ids)))
    .reverse();
  const rewritten = new Map<SharedPlan, SharedPlan>();
  const relink = (node: LogicalNode): LogicalNode =>
    mapNodes(node, 'shared', (reader) => ({ ...reader, plan: rewritten.get(reader.plan) ?? reader.plan }));
  for (const [at, plan] of plans.entries()) rewritten.set(plan, { ...plan, node: relink(nodes[at]) });
  return relink(top);
}
