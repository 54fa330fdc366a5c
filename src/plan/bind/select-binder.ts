import { asCondition, castTo } from '../../expr/build.js';
import type { Expr } from '../../expr/expr.js';
import { aggregateCall } from '../../operators/aggregate/functions.js';
import type { Expression, Select } from '../../sql/ast.js';
import { BIGINT, BOOLEAN } from '../../types/sql-type.js';
import { columnFor } from '../computed.js';
import { type ColumnId, type Computed, conjunctsOf, extended, filtered, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { bindFrom } from './bind-from.js';
import type { Binder } from './binder.js';
import { type Clause, columnPositions, ExpressionBinder, type ExpressionOf } from './expression-binder.js';
import { Grouping } from './grouping.js';
import { type Relation, Scope } from './scope.js';
import { SelectList } from './select-list.js';
import { bindSubquery, type SubqueryJoin } from './subquery.js';

/** An `EXISTS` whose value an expression needs. It becomes a join that adds a column. */
interface Mark extends SubqueryJoin {
  readonly mark: ColumnId;
}

export const ONE_EMPTY_ROW: Relation = { node: { kind: 'values', rows: [[]], ids: [] }, columns: [] };

function withMarks(node: LogicalNode, marks: readonly Mark[]): LogicalNode {
  return marks.reduce<LogicalNode>((left, mark) => ({ kind: 'join', type: 'mark', left, ...mark }), node);
}

/** Binds the clauses of one `SELECT`, and stacks their nodes in the order that SQL gives them. */
export class SelectBinder {
  private readonly context: PlanContext;
  private readonly scope: Scope;
  private readonly list: SelectList;
  private readonly grouping: Grouping;
  private readonly rowMarks: Mark[] = [];
  private readonly groupMarks: Mark[] = [];
  private node: LogicalNode;

  constructor(
    private readonly binder: Binder,
    private readonly select: Select,
    outer: Scope | undefined,
    from: Relation = select.from ? bindFrom(binder, select.from, outer) : ONE_EMPTY_ROW,
  ) {
    this.context = binder.context;
    this.node = from.node;
    this.scope = new Scope(this.context, from.columns, outer);
    this.list = new SelectList(this.context, select.items, this.scope);
    this.grouping = new Grouping(this.context);
  }

  bind(): Relation {
    const { select, list, grouping } = this;
    if (select.where) this.bindWhere(select.where);
    for (const key of select.groupBy) grouping.addKey(list.bindGroupKey(key, this.rowClause('GROUP BY')));
    const items = list.bindAll(this.groupClause('SELECT', false));
    const having = select.having && asCondition(this.bindIn(this.groupClause('HAVING', true), select.having));
    const sortKeys = select.orderBy.map(
      ({ expression }) =>
        items[list.positionOfSortKey(expression)] ?? this.bindIn(this.groupClause('ORDER BY', true), expression),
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
    return this.list.withAliases({ name, exists: (test) => this.addMark(test, this.rowMarks) });
  }

  /** A clause that sees groups, if there are any. */
  private groupClause(name: string, seesAllAliases: boolean): Clause {
    const { grouping, context } = this;
    const clause: Clause = {
      name,
      exists: (test) => this.addMark(test, this.groupMarks),
      aggregate: ({ name: aggregate, args, distinct }) => {
        const bound = args.map((arg) => this.bindIn(this.rowClause('another aggregate'), arg));
        return grouping.addAggregate(aggregateCall(aggregate, bound, distinct));
      },
    };
    // A column that is no key of the groups has no value here, so an alias of the same name is what is meant.
    const isOutOfReach = (id: ColumnId): boolean =>
      seesAllAliases && grouping.keys.length + grouping.aggregates.length > 0 && !grouping.findKey(context.exprOf(id));
    return this.list.withAliases(clause, isOutOfReach);
  }

  private addMark({ query }: ExpressionOf<'exists'>, marks: Mark[]): Expr {
    const join = bindSubquery(this.binder, query, this.scope);
    const mark = this.context.addColumn({ name: 'exists', type: BOOLEAN });
    marks.push({ ...join, mark });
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
        joins.push({ type: 'semi', ...bindSubquery(this.binder, term.query, this.scope, operand) });
      } else if (term.kind === 'not' && term.operand.kind === 'exists') {
        joins.push({ type: 'anti', ...bindSubquery(this.binder, term.operand.query, this.scope) });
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
      const name = this.scope.columns.find(({ id }) => id === column.index)?.name;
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

  /** Gives each expression a column. */
  private compute(exprs: readonly Expr[]): ColumnId[] {
    const computed: Computed[] = [];
    const ids = exprs.map((expr) => (expr.kind === 'column' ? expr.index : columnFor(this.context, computed, expr)));
    this.node = extended(this.node, computed);
    return ids;
  }

  private bindRowCount(count: Expression): Expr {
    const bound = new ExpressionBinder(this.context, new Scope(this.context, []), { name: 'LIMIT or OFFSET' }).bind(
      count,
    );
    return castTo(bound, BIGINT);
  }
}
