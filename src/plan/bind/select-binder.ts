import { asCondition, castTo } from '../../expr/build.js';
import { columnsOf, type Expr, isRowIndependent } from '../../expr/expr.js';
import type { Expression, Select } from '../../sql/ast.js';
import { BIGINT } from '../../types/sql-type.js';
import { columnFor } from '../computed.js';
import { type ColumnId, type Computed, conjunctsOf, extended, type LogicalNode, outputOf } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { bindFrom } from './bind-from.js';
import type { Binder } from './binder.js';
import { type Clause, columnPositions, ExpressionBinder } from './expression-binder.js';
import { Grouping } from './grouping.js';
import { type Aggregates, ONE_EMPTY_ROW, type OuterScope, type Relation, refusing, Scope } from './scope.js';
import { SelectList } from './select-list.js';
import { Subqueries } from './subquery.js';

/** Binds the clauses of one `SELECT`, and stacks their nodes in the order that SQL gives them. */
export class SelectBinder {
  private readonly context: PlanContext;
  private readonly scope: Scope;
  /** What the subqueries of its expressions see beyond its columns. */
  private readonly surroundings: OuterScope;
  private readonly list: SelectList;
  private readonly grouping: Grouping;
  private readonly aggregates: Aggregates = { add: (call) => this.grouping.addAggregate(call) };
  /** Those in the keys of the groups and in the arguments of aggregates. */
  private readonly rowSubqueries: Subqueries;
  private node: LogicalNode;

  constructor(
    private readonly binder: Binder,
    private readonly select: Select,
    outer: OuterScope | undefined,
    from: Relation = select.from ? bindFrom(binder, select.from, outer) : ONE_EMPTY_ROW,
  ) {
    this.context = binder.context;
    this.node = from.node;
    this.scope = new Scope(this.context, from.columns, outer);
    this.list = new SelectList(this.context, select.items, this.scope);
    const aliases = this.list.aliases.map((name) => ({ name }));
    this.surroundings = refusing(this.context, aliases, 'an alias of the query around it', outer);
    this.rowSubqueries = this.newSubqueries();
    this.grouping = new Grouping(this.context);
  }

  bind(): Relation {
    const { select, list, grouping } = this;
    if (select.where) this.bindWhere(select.where);
    for (const key of select.groupBy) grouping.addKey(list.bindGroupKey(key, this.rowClause('GROUP BY')));
    const [inItems, inHaving] = [this.newSubqueries(this.aggregates), this.newSubqueries(this.aggregates)];
    const items = list.bindAll(list.withAliases(this.groupClause('SELECT', inItems)));
    const having = select.having && asCondition(this.bindIn(this.havingClause(inHaving), select.having));
    const sortKeys = select.orderBy.map(
      ({ expression }) =>
        items[list.positionOfSortKey(expression)] ??
        this.bindIn(list.withAliases(this.groupClause('ORDER BY', inItems)), expression),
    );
    const isGrouped = select.groupBy.length > 0 || grouping.aggregates.length > 0 || having !== undefined;

    this.node = this.rowSubqueries.extend(this.node);
    const overGroups = (expr: Expr): Expr => (isGrouped ? this.inTermsOfGroups(expr) : expr);
    if (isGrouped) {
      this.node = grouping.over(this.node);
      for (const subqueries of [inHaving, inItems]) subqueries.rewrite(overGroups);
    }
    if (having) this.node = inHaving.filter(this.node, conjunctsOf(overGroups(having)));
    this.node = inItems.extend(this.node);
    const exprs = [...items, ...sortKeys].map(overGroups);
    const ids = this.compute(select.distinct ? this.makeDistinct(exprs, items.length) : exprs);

    const keys = select.orderBy.map(({ descending, nullsFirst }, index) => ({
      id: ids[items.length + index],
      descending,
      nullsFirst,
    }));
    if (keys.length > 0) this.node = { kind: 'sort', child: this.node, keys };
    const [limit, offset] = [select.limit, select.offset].map((count) => count && this.bindRowCount(count));
    if (limit || offset) this.node = { kind: 'limit', child: this.node, limit, offset };
    return { node: this.node, columns: list.names.map((name, position) => ({ name, id: ids[position] })) };
  }

  /** For a statement that works row by row, where an aggregate has no meaning. */
  bindRowwise(statement: string): Relation {
    const { select, list } = this;
    if (select.where) this.bindWhere(select.where);
    const items = list.bindAll(this.rowClause(statement));
    this.node = this.rowSubqueries.extend(this.node);
    const ids = this.compute(items);
    return { node: this.node, columns: list.names.map((name, position) => ({ name, id: ids[position] })) };
  }

  private bindIn(clause: Clause, expression: Expression): Expr {
    return new ExpressionBinder(this.context, this.scope, clause).bind(expression);
  }

  private newSubqueries(aggregates?: Aggregates): Subqueries {
    return new Subqueries(this.binder, new Scope(this.context, this.scope.columns, this.surroundings, aggregates));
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

  /** A column that is no key of the groups has no value in HAVING, so an alias of the same name is what is meant. */
  private havingClause(subqueries: Subqueries): Clause {
    const isOutOfReach = (id: ColumnId): boolean => !this.grouping.findKey(this.context.exprOf(id));
    return this.list.withAliases(this.groupClause('HAVING', subqueries), isOutOfReach);
  }

  private bindWhere(where: Expression): void {
    const subqueries = this.newSubqueries();
    const condition = asCondition(this.bindIn(this.rowClause('WHERE', subqueries), where));
    this.node = subqueries.filter(this.node, conjunctsOf(condition));
  }

  private inTermsOfGroups(expr: Expr): Expr {
    return this.grouping.rewrite(expr, (column) => {
      const name = this.scope.columns.find(({ id }) => id === column.index)?.name;
      if (name === undefined && !this.rowSubqueries.has(column.index)) return;
      const subject = name === undefined ? 'This subquery' : `Column "${name}"`;
      const message = `${subject} must be in GROUP BY or inside an aggregate`;
      throw this.context.error('BINDER', message, columnPositions.get(column) ?? this.select.at);
    });
  }

  private makeDistinct(exprs: readonly Expr[], itemCount: number): Expr[] {
    const distinct = new Grouping(this.context);
    for (const expr of exprs.slice(0, itemCount)) distinct.addKey(expr);
    this.node = distinct.over(this.node);
    return exprs.map((expr) =>
      distinct.rewrite(expr, (column) => {
        const message = 'With DISTINCT, ORDER BY may use only what the select list holds';
        throw this.context.error('UNSUPPORTED', message, columnPositions.get(column) ?? this.select.at);
      }),
    );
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

  private bindRowCount(count: Expression): Expr {
    const bound = this.bindIn({ name: 'LIMIT or OFFSET' }, count);
    if (isRowIndependent(bound)) return castTo(bound, BIGINT);
    throw this.context.error('BINDER', 'LIMIT and OFFSET cannot use a column', count.at);
  }
}
