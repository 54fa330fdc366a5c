import { asCondition, castTo } from '../../expr/build.js';
import { columnsOf, type Expr, isRowIndependent } from '../../expr/expr.js';
import type { Expression, Query, Select } from '../../sql/ast.js';
import { BIGINT, BOOLEAN } from '../../types/sql-type.js';
import { columnFor } from '../computed.js';
import { type ColumnId, type Computed, conjunctsOf, extended, filtered, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { bindFrom } from './bind-from.js';
import type { Binder } from './binder.js';
import { type Clause, columnPositions, ExpressionBinder, type ExpressionOf } from './expression-binder.js';
import { Grouping } from './grouping.js';
import { type OuterScope, type Relation, refusing, Scope } from './scope.js';
import { SelectList } from './select-list.js';
import { bindSubquery, type SubqueryJoin } from './subquery.js';

/** An `EXISTS` whose value an expression needs. It becomes a join that adds a column. */
interface Mark extends SubqueryJoin {
  readonly mark: ColumnId;
  readonly query: Query;
}

export const ONE_EMPTY_ROW: Relation = { node: { kind: 'values', rows: [[]], ids: [] }, columns: [] };

function withMarks(node: LogicalNode, marks: readonly Mark[]): LogicalNode {
  return marks.reduce<LogicalNode>(
    (left, { right, conditions, mark }) => ({ kind: 'join', type: 'mark', left, right, conditions, mark }),
    node,
  );
}

/** Binds the clauses of one `SELECT`, and stacks their nodes in the order that SQL gives them. */
export class SelectBinder {
  private readonly context: PlanContext;
  private readonly scope: Scope;
  /** What the subqueries of its expressions see. */
  private readonly subqueryScope: Scope;
  private readonly list: SelectList;
  private readonly grouping: Grouping;
  private readonly rowMarks: Mark[] = [];
  private readonly groupMarks: Mark[] = [];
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
    this.subqueryScope = new Scope(
      this.context,
      from.columns,
      refusing(this.context, aliases, 'an alias of the query around it', outer),
    );
    this.grouping = new Grouping(this.context);
  }

  bind(): Relation {
    const { select, list, grouping } = this;
    if (select.where) this.bindWhere(select.where);
    for (const key of select.groupBy) grouping.addKey(list.bindGroupKey(key, this.rowClause('GROUP BY')));
    const items = list.bindAll(list.withAliases(this.groupClause('SELECT')));
    const having = select.having && asCondition(this.bindIn(this.havingClause(), select.having));
    const sortKeys = select.orderBy.map(
      ({ expression }) =>
        items[list.positionOfSortKey(expression)] ??
        this.bindIn(list.withAliases(this.groupClause('ORDER BY')), expression),
    );
    const isGrouped = select.groupBy.length > 0 || grouping.aggregates.length > 0 || having !== undefined;

    this.node = withMarks(this.node, this.rowMarks);
    const overGroups = (expr: Expr): Expr => (isGrouped ? this.inTermsOfGroups(expr) : expr);
    const marks = this.groupMarks.map((mark) => ({ ...mark, conditions: mark.conditions.map(overGroups) }));
    this.node = withMarks(isGrouped ? grouping.over(this.node) : this.node, marks);
    if (having) this.node = filtered(this.node, conjunctsOf(overGroups(having)));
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
    this.node = withMarks(this.node, this.rowMarks);
    const ids = this.compute(items);
    return { node: this.node, columns: list.names.map((name, position) => ({ name, id: ids[position] })) };
  }

  private bindIn(clause: Clause, expression: Expression): Expr {
    return new ExpressionBinder(this.context, this.scope, clause).bind(expression);
  }

  /** A clause that sees rows before they are grouped. */
  private rowClause(name: string): Clause {
    return this.list.withAliases({
      name,
      exists: (test) => this.groupedMark(test) ?? this.addMark(test, this.rowMarks),
    });
  }

  /** A clause that sees groups, if there are any. */
  private groupClause(name: string): Clause {
    const { grouping } = this;
    return {
      name,
      exists: (test) => this.groupedMark(test) ?? this.addMark(test, this.groupMarks),
      aggregates: { argumentClause: this.rowClause('another aggregate'), add: (call) => grouping.addAggregate(call) },
    };
  }

  /** A column that is no key of the groups has no value in HAVING, so an alias of the same name is what is meant. */
  private havingClause(): Clause {
    const isOutOfReach = (id: ColumnId): boolean => !this.grouping.findKey(this.context.exprOf(id));
    return this.list.withAliases(this.groupClause('HAVING'), isOutOfReach);
  }

  /** The column of an `EXISTS` that `GROUP BY` has already bound, through its alias or position. */
  private groupedMark({ query }: ExpressionOf<'exists'>): Expr | undefined {
    const isInKey = (mark: ColumnId): boolean => this.grouping.keys.some(({ expr }) => columnsOf(expr).has(mark));
    const known = this.rowMarks.find((other) => other.query === query && isInKey(other.mark));
    return known && this.context.exprOf(known.mark);
  }

  private addMark({ query }: ExpressionOf<'exists'>, marks: Mark[]): Expr {
    const join = bindSubquery(this.binder, query, this.subqueryScope);
    const mark = this.context.addColumn({ name: 'exists', type: BOOLEAN });
    marks.push({ ...join, mark, query });
    return this.context.exprOf(mark);
  }

  /** A conjunct that is a subquery alone becomes a semi or anti join, and needs no column. */
  private bindWhere(where: Expression): void {
    const clause = this.rowClause('WHERE');
    const conjuncts: Expr[] = [];
    const joins: (SubqueryJoin & { type: 'semi' | 'anti' })[] = [];
    const visit = (term: Expression): void => {
      if (term.kind === 'and') {
        term.args.forEach(visit);
      } else if (term.kind === 'exists' || term.kind === 'inQuery') {
        const operand = term.kind === 'inQuery' ? this.bindIn(clause, term.operand) : undefined;
        joins.push({ type: 'semi', ...bindSubquery(this.binder, term.query, this.subqueryScope, operand) });
      } else if (term.kind === 'not' && term.operand.kind === 'exists') {
        joins.push({ type: 'anti', ...bindSubquery(this.binder, term.operand.query, this.subqueryScope) });
      } else {
        for (const conjunct of conjunctsOf(asCondition(this.bindIn(clause, term)))) conjuncts.push(conjunct);
      }
    };
    visit(where);
    const rows = filtered(withMarks(this.node, this.rowMarks.splice(0)), conjuncts);
    this.node = joins.reduce<LogicalNode>((left, join) => ({ kind: 'join', left, ...join }), rows);
  }

  private inTermsOfGroups(expr: Expr): Expr {
    return this.grouping.rewrite(expr, (column) => {
      const isRowMark = this.rowMarks.some(({ mark }) => mark === column.index);
      const name = isRowMark ? 'EXISTS' : this.scope.columns.find(({ id }) => id === column.index)?.name;
      if (name === undefined) return;
      const message = `Column "${name}" must be in GROUP BY or inside an aggregate`;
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
    const ids = exprs.map((expr) =>
      expr.kind === 'column' && !this.scope.isOuter(expr.index) ? expr.index : columnFor(this.context, computed, expr),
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
