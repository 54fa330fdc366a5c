import { coalesce, compare } from '../../../expr/conditions.js';
import { constantExpr, type Expr } from '../../../expr/expr.js';
import { aggregateNamed } from '../../../functions/aggregate/bind-call.js';
import { MorselError } from '../../../types/errors.js';
import { inline } from '../../inline.js';
import {
  type AggregateNode,
  type Branch,
  type ColumnId,
  type Computed,
  childrenOf,
  exprsOf,
  extended,
  filtered,
  type JoinNode,
  type LogicalNode,
  mapNodes,
  type RecursionNode,
  readsAny,
  type SharedPlan,
} from '../../logical.js';
import { mapAllExprs, mapExprs } from '../../map-exprs.js';
import type { PlanContext } from '../../plan-context.js';
import { outerColumnsOf, outputOf } from '../../properties/columns.js';
import { isEmptyOnNull } from '../../properties/nulls.js';
import { readsWorkingTable } from '../../properties/rounds.js';
import { sortedBy } from '../../sorted-by.js';
import { countReaders } from '../shared-plans.js';

/** The counts are to be computed above the join. */
interface Totals {
  readonly join: JoinNode;
  readonly counts: readonly Computed[];
}

/**
 * The distinct values of the outer columns that a subquery reads. Pushed down through the subquery, they make it give
 * its rows for all those values at once (Neumann and Kemper, "Unnesting Arbitrary Queries"). The `ids` of each `Branch`
 * here say for which values a row is.
 */
export class Domain {
  /** The outer plan, to be read in its place. */
  private readonly outer: LogicalNode;
  readonly values: SharedPlan;

  constructor(
    private readonly context: PlanContext,
    outer: LogicalNode,
    private readonly outerIds: readonly ColumnId[],
  ) {
    // The columns are sorted by name, so that the order of a FROM list leaves no trace in the plan.
    const ids = sortedBy([...outputOf(outer)], (id) => context.columns[id].name);
    const rows: SharedPlan = { name: 'outer rows', node: outer, ids };
    // A whole table is cheaper to scan again than to keep.
    this.outer = outer.kind === 'scan' ? outer : { kind: 'shared', plan: rows, ids };
    this.values = { name: 'outer values', ...this.grouped({ node: this.outer, ids: outerIds }, [], []) };
  }

  /** The same join, with a right side that no longer reads the left. */
  joinBack(join: JoinNode): JoinNode {
    const right = this.push(join.right);
    const conditions = [...this.matching(this.outerIds, right.ids, join.right), ...join.conditions];
    return { ...join, left: this.outer, right: right.node, conditions };
  }

  /** Gives each outer row the one row of an aggregate without keys. */
  joinTotals(aggregate: AggregateNode): Totals {
    return this.withTotals({ node: this.outer, ids: this.outerIds }, aggregate);
  }

  private push(node: LogicalNode): Branch {
    if (!this.isReadIn(node)) return this.pairedWithValues(node);
    switch (node.kind) {
      case 'filter':
      case 'extend':
      case 'repeat':
      case 'sort': {
        const { node: child, ids } = this.push(node.child);
        return { node: { ...mapExprs(node, this.renaming(ids)), child }, ids };
      }
      case 'window': {
        const { node: child, ids } = this.push(node.child);
        const window = mapExprs(node, this.renaming(ids));
        const partitionBy = [...ids.map((id) => this.context.exprOf(id)), ...window.partitionBy];
        return { node: { ...window, child, partitionBy }, ids };
      }
      case 'limit': {
        const { node: child, ids } = this.push(node.child);
        return { node: { ...node, kind: 'groupLimit', child, key: ids }, ids };
      }
      case 'aggregate': {
        if (node.keys.length > 0) return this.pushIntoGroups(node);
        const values = this.read();
        const { join, counts } = this.withTotals(values, node);
        return { node: extended(join, counts), ids: values.ids };
      }
      case 'recursion':
      case 'union': {
        const ids = this.newIds();
        const branches = (node.kind === 'union' ? node : this.withValuesInWorkingTable(node)).branches.map((branch) => {
          const pushed = this.push(branch.node);
          return { node: pushed.node, ids: [...branch.ids, ...pushed.ids] };
        });
        return { node: { ...node, branches, ids: [...node.ids, ...ids] }, ids };
      }
      case 'join':
        return node.type === 'full' || node.isAsOf ? this.pushIntoFullJoin(node) : this.pushIntoJoin(node);
      case 'scan':
      case 'input':
      case 'range':
      case 'values':
      case 'shared':
      case 'working':
      case 'write':
      case 'deduplicate':
      case 'groupLimit':
        return this.pairedWithValues(node);
    }
  }

  /** A node that reads no outer column has the same rows for each of their values. */
  private pairedWithValues(node: LogicalNode): Branch {
    const { node: right, ids } = this.read();
    return { node: { kind: 'join', type: 'inner', left: node, right, conditions: [] }, ids };
  }

  /**
   * The working table will hold the rows for all the outer values, so each of its readers takes only the rows of its
   * own.
   */
  private withValuesInWorkingTable(recursion: RecursionNode): RecursionNode {
    const {
      table,
      branches: [first, step],
    } = recursion;
    if ([...countReaders(step.node).keys()].some((plan) => readsWorkingTable(plan.node, table))) {
      const problem = `A recursion that uses an outer query's columns cannot read "${table.name}" in a WITH query`;
      throw new MorselError('UNSUPPORTED', problem);
    }
    const node = mapNodes(step.node, 'working', (working) => {
      if (working.table !== table) return working;
      const ids = this.newIds();
      return filtered({ ...working, ids: [...working.ids, ...ids] }, this.matching(ids, this.outerIds));
    });
    return { ...recursion, branches: [first, { ...step, node }] };
  }

  private pushIntoGroups(node: AggregateNode): Branch {
    const child = this.push(node.child);
    const { keys, aggregates } = mapExprs(node, this.renaming(child.ids));
    return this.grouped(child, keys, aggregates);
  }

  /**
   * An outer value without rows in the subquery forms no group. The left join makes its aggregates NULL, but its counts
   * must be 0.
   */
  private withTotals(left: Branch, node: AggregateNode): Totals {
    const { context } = this;
    const counts: Computed[] = [];
    const aggregates = node.aggregates.map(({ id, call }) => {
      if (!aggregateNamed(call.name).countsRows) return { id, call };
      const found = context.addColumn(context.columns[id]);
      counts.push({ id, expr: coalesce([context.exprOf(found), constantExpr(0n, call.type)]) });
      return { id: found, call };
    });
    const { node: right, ids } = this.pushIntoGroups({ ...node, aggregates });
    const conditions = this.matching(left.ids, ids, node.child);
    return { join: { kind: 'join', type: 'left', left: left.node, right, conditions }, counts };
  }

  /** A right side that read the outer columns then reads the left's, and is unnested in its turn. */
  private pushIntoJoin(join: JoinNode): Branch {
    const isRightEnough = join.type === 'inner' && outerColumnsOf(join.right).every((id) => this.outerIds.includes(id));
    if (isRightEnough && !this.isReadIn(join.left)) {
      const { node: right, ids } = this.push(join.right);
      return { node: { ...mapExprs(join, this.renaming(ids)), right }, ids };
    }
    const { node: left, ids } = this.push(join.left);
    const rename = this.renaming(ids);
    return { node: { ...mapExprs(join, rename), left, right: mapAllExprs(join.right, rename) }, ids };
  }

  private pushIntoFullJoin(join: JoinNode): Branch {
    const [left, right] = [this.push(join.left), this.push(join.right)];
    const conditions = [...this.matching(left.ids, right.ids), ...join.conditions.map(this.renaming(left.ids))];
    const ids = this.newIds();
    const either = ids.map((id, column) => ({
      id,
      expr: coalesce([left, right].map((side) => this.context.exprOf(side.ids[column]))),
    }));
    return { node: extended({ ...join, left: left.node, right: right.node, conditions }, either), ids };
  }

  private grouped(child: Branch, otherKeys: readonly Computed[], aggregates: AggregateNode['aggregates']): Branch {
    const ids = this.newIds();
    const keys = [...this.copies(ids, child.ids), ...otherKeys];
    return { node: { kind: 'aggregate', child: child.node, keys, aggregates }, ids };
  }

  /** `=` is the cheaper test, and is enough where the subquery has no rows for a NULL. */
  private matching(left: readonly ColumnId[], right: readonly ColumnId[], subquery?: LogicalNode): Expr[] {
    const { context } = this;
    return this.outerIds.map((id, column) => {
      const operator = subquery && isEmptyOnNull(subquery, id) ? '=' : 'IS NOT DISTINCT FROM';
      return compare(operator, context.exprOf(left[column]), context.exprOf(right[column]));
    });
  }

  private isReadIn(node: LogicalNode): boolean {
    return (
      exprsOf(node).some((expr) => readsAny(expr, (id) => this.outerIds.includes(id))) ||
      childrenOf(node).some((child) => this.isReadIn(child))
    );
  }

  private read(): Branch {
    const ids = this.newIds();
    return { node: { kind: 'shared', plan: this.values, ids }, ids };
  }

  private newIds(): ColumnId[] {
    const { context } = this;
    return this.outerIds.map((id) => context.addColumn(context.columns[id]));
  }

  private copies(ids: readonly ColumnId[], sources: readonly ColumnId[]): Computed[] {
    return ids.map((id, column) => ({ id, expr: this.context.exprOf(sources[column]) }));
  }

  private renaming(ids: readonly ColumnId[]): (expr: Expr) => Expr {
    const copies = this.copies(this.outerIds, ids);
    return (expr) => inline(this.context, expr, copies);
  }
}
