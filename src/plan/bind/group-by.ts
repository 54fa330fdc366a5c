import { constantExpr, type Expr, isRowIndependent } from '../../expr/expr.js';
import type { Call, Expression, Select } from '../../sql/ast.js';
import { BIGINT } from '../../types/sql-type.js';
import { copyOf, sameExpr } from '../computed.js';
import { Grouping } from '../grouping.js';
import type { ColumnId, Computed, LogicalNode } from '../logical.js';
import { extended } from '../logical.js';
import { partition } from '../partition.js';
import type { PlanContext } from '../plan-context.js';
import type { Clause } from './clause.js';
import { ExpressionBinder } from './expression-binder.js';
import { type GroupingMask, overGroupingSets } from './grouping-sets.js';
import type { Aggregates, Scope } from './scope.js';
import type { SelectList } from './select-list.js';
import type { Subqueries } from './subquery.js';
import { Unnests } from './unnests.js';
import { Windows } from './windows.js';

/** The bits of a BIGINT that is not negative. */
const MAX_MASK_KEYS = 63;

/** Gives a `Grouping` the keys of a `GROUP BY`, whatever its form. */
export class GroupBy {
  private readonly keyIds = new Map<Expression, ColumnId | undefined>();
  private readonly masks: GroupingMask[] = [];
  /** The items that grouping sets name, and that have the same definition as another key. */
  private readonly copies: Computed[] = [];

  /** `clause` is that of the keys. */
  constructor(
    private readonly context: PlanContext,
    private readonly scope: Scope,
    private readonly select: Select,
    private readonly list: SelectList,
    private readonly grouping: Grouping,
    private readonly clause: Clause,
  ) {}

  bindKeys(newSubqueries: (aggregates: Aggregates) => Subqueries): void {
    const { select, list, grouping, clause } = this;
    if (select.groupingSets) this.separateEqualItems();
    for (const key of select.groupBy) {
      const expr = list.bindGroupKey(key, clause);
      grouping.addKey(expr);
      this.keyIds.set(key, grouping.findKey(expr)?.id);
    }
    if (!select.groupsByAll) return;
    for (const position of list.names.keys())
      if (this.isKeyOfAll(position, newSubqueries)) grouping.addKey(list.bindItem(position, clause));
  }

  /** `grouping(...)`. Without arguments it is of all the keys. */
  addMask({ args, at }: Call, bind: (expression: Expression) => Expr): Expr {
    const { context, grouping, masks } = this;
    const named = args.map((arg) => grouping.findKey(bind(arg))?.id ?? -1);
    const keys = args.length > 0 ? named : grouping.keys.map(({ id }) => id);
    if (keys.length === 0 || keys.length > MAX_MASK_KEYS || keys.includes(-1)) {
      const message = `GROUPING takes from 1 to ${MAX_MASK_KEYS} of the keys of GROUP BY`;
      throw context.error('BINDER', message, args[keys.indexOf(-1)]?.at ?? at);
    }
    const mask =
      masks.find((other) => String(other.keys) === String(keys)) ??
      masks[masks.push({ id: context.addColumn({ name: 'grouping', type: BIGINT }), keys }) - 1];
    return context.exprOf(mask.id);
  }

  /** The key that an item is. Even a constant one is NULL outside its grouping sets. */
  keyFor(item: Expr): Expr | undefined {
    const key = this.select.groupingSets && this.grouping.findKey(item);
    return key && this.context.exprOf(key.id);
  }

  over(child: LogicalNode): LogicalNode {
    const node = this.grouping.over(extended(child, this.copies));
    const sets = this.select.groupingSets?.map((set) => set.flatMap((key) => this.keyIds.get(key) ?? []));
    if (!sets && this.masks.length === 0) return node;
    return overGroupingSets(this.context, node, sets ?? [node.keys.map(({ id }) => id)], this.masks);
  }

  /** A set may hold one of two equal keys and not the other, so an item whose definition another key has gets a copy. */
  private separateEqualItems(): void {
    const { context, select, list, clause } = this;
    const [items, expressions] = partition(select.groupBy, (key) => list.positionOfGroupKey(key) >= 0);
    const taken = expressions.map((key) => list.bindGroupKey(key, clause));
    for (const [position, { at }] of new Map(items.map((key) => [list.positionOfGroupKey(key), key]))) {
      const expr = list.bindItem(position, clause);
      if (taken.some((other) => sameExpr(other, expr))) list.redirect(position, copyOf(context, this.copies, expr), at);
      else taken.push(expr);
    }
  }

  /**
   * Whether `GROUP BY ALL` groups by the item. Only binding tells which query an aggregate belongs to, so the item is
   * bound on trial, and the calls that this collects are thrown away.
   */
  private isKeyOfAll(position: number, newSubqueries: (aggregates: Aggregates) => Subqueries): boolean {
    const { context, scope, select, list } = this;
    let worksOnGroups = false;
    const noted = (expr: Expr): Expr => {
      worksOnGroups = true;
      return expr;
    };
    const bind = (expression: Expression): Expr => new ExpressionBinder(context, scope, trial).bind(expression);
    const aggregates: Aggregates = { add: (call) => noted(new Grouping(context).addAggregate(call)) };
    const trial: Clause = list.withAliases({
      name: 'SELECT',
      aggregates: {
        ...aggregates,
        argumentClause: list.withAliases({ name: 'another aggregate', subqueries: newSubqueries(aggregates) }),
      },
      subqueries: newSubqueries(aggregates),
      window: (node) => noted(new Windows(context, select.windows).add(node, bind)),
      unnest: (node) => noted(new Unnests(context).add(node, bind)),
      grouping: () => noted(constantExpr(0n, BIGINT)),
    });
    return !isRowIndependent(list.bindItem(position, trial)) && !worksOnGroups;
  }
}
