import { castTo } from '../../expr/coercion.js';
import { asCondition } from '../../expr/conditions.js';
import { columnsOf, type Expr, isRowIndependent, isVolatile } from '../../expr/expr.js';
import { directionOf } from '../../pipeline/settings.js';
import type { Expression, Name, Select } from '../../sql/ast.js';
import { isSubquery, nodesOf } from '../../sql/rewrite-tree.js';
import { BIGINT } from '../../types/sql-type.js';
import { columnFor } from '../computed.js';
import { Grouping } from '../grouping.js';
import { type ColumnId, type Computed, conjunctsOf, extended, type LogicalNode } from '../logical.js';
import { STAND_IN } from '../need.js';
import type { PlanContext } from '../plan-context.js';
import { outputOf } from '../properties/columns.js';
import { rare } from '../rare.js';
import type { Binder } from './binder.js';
import type { Clause } from './clause.js';
import { columnPositions, ExpressionBinder } from './expression-binder.js';
import { firstOfEach } from './first-of-each.js';
import { GroupBy } from './group-by.js';
import { GroupClauses } from './group-clauses.js';
import { type Aggregates, type OuterScope, type Relation, Scope } from './scope.js';
import { SelectList } from './select-list.js';
import { Subqueries } from './subquery.js';
import { Unnests } from './unnests.js';

/** Binds the clauses of one `SELECT`, and stacks their nodes in the order that SQL gives them. */
export class SelectBinder {
  private readonly context: PlanContext;
  private readonly list: SelectList;
  private readonly grouping: Grouping;
  private readonly aggregates: Aggregates = { add: (call) => this.grouping.addAggregate(call) };
  /** The subqueries in the keys of the groups and in the arguments of aggregates. */
  private readonly rowSubqueries: Subqueries;

  /** A binder of the `SELECT`, whose `FROM` has given these rows. */
  static over(
    from: Relation,
    binder: Binder,
    written: Select,
    outer: OuterScope | undefined,
  ): SelectBinder | undefined {
    const { context } = binder;
    const scope = new Scope(context, from.columns, outer);
    const select = written.hasStars ? rare(context)?.expandStars(context, written, scope) : written;
    return select && new SelectBinder(binder, select, scope, from.node);
  }

  private constructor(
    private readonly binder: Binder,
    private readonly select: Select,
    private readonly scope: Scope,
    private node: LogicalNode,
  ) {
    this.context = binder.context;
    this.list = new SelectList(this.context, this.select.items, this.scope);
    this.rowSubqueries = this.newSubqueries();
    this.grouping = new Grouping(this.context);
  }

  bind(): Relation | undefined {
    const { context, select, list, grouping } = this;
    if (select.where) this.bindWhere(select.where);
    const keyUnnests = new Unnests(context);
    const keyClause: Clause = list.withAliases({
      name: 'GROUP BY',
      subqueries: this.rowSubqueries,
      unnest: (node) => keyUnnests.add(node, (operand) => this.bindIn(keyClause, operand)),
    });
    const groupBy = new GroupBy(context, this.scope, select, list, grouping, keyClause);
    groupBy.bindKeys((aggregates) => this.newSubqueries(aggregates));
    const later = new GroupClauses(context, this.scope, select, list, groupBy, {
      keyUnnests,
      newSubqueries: () => this.newSubqueries(this.aggregates),
      clause: (name, subqueries) => this.groupClause(name, subqueries),
      isOutOfReach: (id) => this.isGrouped && !grouping.findKey(context.exprOf(id)),
    });
    if (context.need) return undefined;
    const { isGrouped } = this;
    const overGroups = (expr: Expr): Expr => (isGrouped ? this.inTermsOfGroups(expr) : expr);
    const rows = keyUnnests.over(this.rowSubqueries.extend(this.node));
    this.node = later.over(isGrouped ? groupBy.over(rows) : rows, isGrouped ? overGroups : undefined);

    const [items, sortKeys, distinctKeys] = [later.items, later.sortKeys, later.distinctKeys].map((exprs) =>
      exprs.map((expr) => overGroups(groupBy.keyFor(expr) ?? expr)),
    );
    const order = sortKeys.map((expr, index) => {
      return { expr, ...directionOf(this.context.request.settings, select.orderByAll ?? select.orderBy[index]) };
    });
    if (select.distinctOn) this.node = firstOfEach(context, this.node, distinctKeys, order);
    const exprs = [...items, ...sortKeys];
    const ids = this.compute(select.distinct && !select.distinctOn ? this.makeDistinct(exprs, items) : exprs);

    const keys = order.map(({ expr, ...direction }, index) => ({ id: ids[items.length + index], ...direction }));
    if (keys.length > 0) this.node = { kind: 'sort', child: this.node, keys };
    const node = select.limit || select.offset ? this.limited() : this.node;
    return node && { node, columns: list.names.map((name, position) => ({ name, id: ids[position] })) };
  }

  /** Binds the select list of a statement that works row by row, where an aggregate has no meaning. */
  bindRowwise(statement: string): Relation | undefined {
    const { select, list } = this;
    if (select.where) this.bindWhere(select.where);
    const items = list.bindAll(this.rowClause(statement));
    if (this.context.need) return undefined;
    this.node = this.rowSubqueries.extend(this.node);
    const ids = this.compute(items);
    return { node: this.node, columns: list.names.map((name, position) => ({ name, id: ids[position] })) };
  }

  /** Known for sure only once all the clauses are bound. */
  private get isGrouped(): boolean {
    const { select, grouping } = this;
    return (
      grouping.keys.length + grouping.aggregates.length > 0 || (select.groupingSets ?? select.having) !== undefined
    );
  }

  private bindIn(clause: Clause, expression: Expression): Expr {
    return new ExpressionBinder(this.context, this.scope, clause).bind(expression);
  }

  private newSubqueries(aggregates?: Aggregates): Subqueries {
    const { outer, columns } = this.scope;
    const surroundings: OuterScope = {
      find: (table, name) => outer?.find(table, name),
      findAlias: (name) => this.bindAlias(name, aggregates) ?? outer?.findAlias?.(name),
      visible: () => outer?.visible() ?? [],
      aggregatesOver: (ids) => outer?.aggregatesOver?.(ids),
    };
    return new Subqueries(this.binder, new Scope(this.context, columns, surroundings, aggregates));
  }

  /** A subquery that uses an alias computes its expression again, over this query's columns. */
  private bindAlias(name: Name, aggregates: Aggregates | undefined): Expr | undefined {
    const clause = this.list.withAliases({
      name: `the alias "${name.text}", which a subquery uses`,
      aggregates: aggregates && { ...aggregates, argumentClause: this.rowClause('another aggregate') },
    });
    const expr = clause.column?.({ kind: 'column', name, at: name.at });
    if (!expr || !isVolatile(expr)) return expr;
    throw this.context.error('BINDER', `A subquery cannot use "${name.text}", whose value changes each time`, name.at);
  }

  /** A clause that sees rows before they are grouped. */
  private rowClause(name: string, subqueries: Subqueries = this.rowSubqueries): Clause {
    return this.list.withAliases({ name, subqueries });
  }

  /** A clause that sees groups, if there are any. A subquery that `GROUP BY` has too is not run again. */
  private groupClause(name: string, subqueries: Subqueries): Clause {
    const add: Subqueries['add'] = (source, operand) => {
      const known = this.rowSubqueries.find(source, operand);
      const isInKey = known !== undefined && this.grouping.keys.some(({ expr }) => columnsOf(expr).has(known));
      return isInKey ? known : subqueries.add(source, operand);
    };
    const argumentClause = this.rowClause('another aggregate');
    return { name, subqueries: { add }, aggregates: { ...this.aggregates, argumentClause } };
  }

  private bindWhere(where: Expression): void {
    const subqueries = this.newSubqueries();
    const condition = asCondition(this.bindIn(this.rowClause('WHERE', subqueries), where));
    this.node = subqueries.filter(this.node, conjunctsOf(condition));
  }

  private inTermsOfGroups(expr: Expr): Expr {
    return this.grouping.rewrite(expr, (column) => {
      const { columns } = this.scope;
      const isRowid = columns.some(({ source }) => source && this.context.rowids.get(source) === column.index);
      const name = isRowid ? 'rowid' : columns.find(({ id }) => id === column.index)?.name;
      if (name === undefined && !this.rowSubqueries.has(column.index)) return;
      const subject = name === undefined ? 'This subquery' : `Column "${name}"`;
      const message = `${subject} must be in GROUP BY or inside an aggregate`;
      throw this.context.error('BINDER', message, columnPositions.get(column) ?? this.select.at);
    });
  }

  /** A sort key that the items do not settle is taken from the first row of each. */
  private makeDistinct(exprs: Expr[], items: readonly Expr[]): Expr[] {
    const distinct = new Grouping(this.context);
    for (const item of items) distinct.addKey(item);
    const unsettled: Expr[] = [];
    const overDistinct = exprs.map((expr) => distinct.rewrite(expr, (column) => unsettled.push(column)));
    this.node = unsettled.length > 0 ? firstOfEach(this.context, this.node, items, []) : distinct.over(this.node);
    return unsettled.length > 0 ? exprs : overDistinct;
  }

  /** Gives each expression a column. An outer column is copied, since it is not among this query's rows. */
  private compute(exprs: readonly Expr[]): ColumnId[] {
    const computed: Computed[] = [];
    const own = outputOf(this.node);
    const ids = exprs.map((expr) =>
      expr.kind === 'column' && own.has(expr.index) ? expr.index : columnFor(this.context, computed, expr),
    );
    this.node = extended(this.node, computed);
    return ids;
  }

  private limited(): LogicalNode | undefined {
    const { context, select, node: child } = this;
    const limit = select.limit && this.bindRowCount(select.limit);
    const offset = select.offset && castTo(this.bindRowCount(select.offset), BIGINT);
    if (context.need) return undefined;
    return limit && select.limitsShare
      ? rare(context)?.limitedToShare(context, child, limit, offset, select.at)
      : { kind: 'limit', child, limit: limit && castTo(limit, BIGINT), offset };
  }

  private bindRowCount(count: Expression): Expr {
    if (count.kind !== 'number' && nodesOf(count).some(isSubquery))
      return rare(this.context)?.fetchRowCount(this.binder, count) ?? STAND_IN;
    const bound = this.bindIn({ name: 'LIMIT or OFFSET' }, count);
    if (isRowIndependent(bound)) return bound;
    throw this.context.error('BINDER', 'LIMIT and OFFSET cannot use a column', count.at);
  }
}
