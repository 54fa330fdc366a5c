import { asCondition } from '../../expr/conditions.js';
import type { Expr } from '../../expr/expr.js';
import type { Expression, Select } from '../../sql/ast.js';
import { type ColumnId, conjunctsOf, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import type { Clause } from './clause.js';
import { ExpressionBinder } from './expression-binder.js';
import type { GroupBy } from './group-by.js';
import type { Scope } from './scope.js';
import type { SelectCalls } from './select-calls.js';
import type { SelectList } from './select-list.js';
import type { Subqueries } from './subquery.js';
import { Unnests } from './unnests.js';
import { Windows } from './windows.js';

/** What a `SELECT` gives the clauses that see its groups. */
export interface GroupView {
  readonly keyUnnests: Unnests;
  newSubqueries(): Subqueries;
  clause(name: string, subqueries: Subqueries): Clause;
  /** Whether a column has no value in a group, so that an alias of the same name is what a condition means. */
  isOutOfReach(id: ColumnId): boolean;
}

/** The steps after grouping, in their order. Each has subqueries of its own, which may use what the earlier steps give. */
const STEPS = ['having', 'windows', 'qualify', 'unnests', 'items'] as const;

/** Binds the clauses of a `SELECT` that see its groups, or its rows if it has none. */
export class GroupClauses {
  readonly items: readonly Expr[];
  readonly sortKeys: readonly Expr[];
  readonly distinctKeys: readonly Expr[];
  private readonly having?: Expr;
  private readonly qualify?: Expr;
  private readonly windows: Windows;
  private readonly unnests: Unnests;
  private readonly subqueries: readonly Subqueries[];

  constructor(context: PlanContext, scope: Scope, select: Select, list: SelectList, groupBy: GroupBy, view: GroupView) {
    this.windows = new Windows(context, select.windows);
    this.unnests = new Unnests(context, view.keyUnnests);
    this.subqueries = STEPS.map(view.newSubqueries);
    const clauseOf = (name: string, step: (typeof STEPS)[number], calls: SelectCalls = {}): Clause => {
      const plain = view.clause(name, this.subqueries[STEPS.indexOf(step)]);
      const grouping: SelectCalls['grouping'] = (node) => groupBy.addMask(node, binderOf('GROUPING', step));
      const isCondition = name === 'HAVING' || name === 'QUALIFY';
      return list.withAliases({ ...plain, grouping, ...calls }, isCondition ? view.isOutOfReach : undefined);
    };
    const binderOf =
      (...clause: Parameters<typeof clauseOf>) =>
      (expression: Expression): Expr =>
        new ExpressionBinder(context, scope, clauseOf(...clause)).bind(expression);
    const window: SelectCalls['window'] = (node) => this.windows.add(node, binderOf('a window function', 'windows'));
    const unnest: SelectCalls['unnest'] = (node) => this.unnests.add(node, binderOf('unnest', 'unnests', { window }));
    const bindKey = (name: string, key: Expression): Expr =>
      this.items[list.positionOfSortKey(key, name)] ?? binderOf(name, 'items', { window, unnest })(key);

    this.items = list.bindAll(clauseOf('SELECT', 'items', { window, unnest }));
    this.having = select.having && asCondition(binderOf('HAVING', 'having')(select.having));
    this.qualify = select.qualify && asCondition(binderOf('QUALIFY', 'qualify', { window })(select.qualify));
    if (select.qualify && this.windows.isEmpty)
      throw context.error(
        'BINDER',
        'QUALIFY needs a window function, in itself or in the select list',
        select.qualify.at,
      );
    this.sortKeys = select.orderByAll
      ? this.items
      : select.orderBy.map(({ expression }) => bindKey('ORDER BY', expression));
    this.distinctKeys = select.distinctOn?.map((key) => bindKey('DISTINCT ON', key)) ?? [];
  }

  /** Stacks the steps on the groups. `overGroups` is given if there are any. */
  over(groups: LogicalNode, overGroups?: (expr: Expr) => Expr): LogicalNode {
    if (overGroups) for (const subqueries of this.subqueries) subqueries.rewrite(overGroups);
    const rewrite = overGroups ?? ((expr: Expr): Expr => expr);
    const [inHaving, inWindows, inQualify, inUnnests, inItems] = this.subqueries;
    let node = this.having ? inHaving.filter(groups, conjunctsOf(rewrite(this.having))) : groups;
    node = this.windows.over(inWindows.extend(node), rewrite);
    if (this.qualify) node = inQualify.filter(node, conjunctsOf(rewrite(this.qualify)));
    return inItems.extend(this.unnests.over(inUnnests.extend(node), rewrite));
  }
}
