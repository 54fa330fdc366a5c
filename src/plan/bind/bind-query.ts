import { castTo, unify } from '../../expr/coercion.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import type { Expression, Query, Select, SelectItem, Values } from '../../sql/ast.js';
import { checkColumnCount } from '../../types/limits.js';
import { NULL_TYPE, type SqlType } from '../../types/sql-type.js';
import type { PlanContext } from '../plan-context.js';
import { bindFrom } from './bind-from.js';
import { bindSetOperation } from './bind-set-operation.js';
import type { Binder, CommonTableEntry } from './binder.js';
import { ExpressionBinder } from './expression-binder.js';
import { withCommonTables } from './named-queries.js';
import { ONE_EMPTY_ROW, type OuterScope, type Relation, Scope } from './scope.js';
import { SelectBinder } from './select-binder.js';
import { Subqueries } from './subquery.js';
import { valuesOf } from './values-of.js';

/** DuckDB starts a column's type from NULL, so a literal in the first row does not adapt to the rows after it. */
const START: Expr = constantExpr(null, NULL_TYPE);

/** With `types`, as in an `INSERT`, each value goes straight to its column's type, and not by way of a common one. */
export function bindValues(
  queries: Binder,
  { rows, at }: Values,
  types: readonly SqlType[] = [],
  outer?: OuterScope,
): Relation | undefined {
  const { context } = queries;
  const scope = new Scope(context, [], outer);
  const subqueriesByRow = rows.map(() => new Subqueries(queries, scope));
  const binders = subqueriesByRow.map(
    (subqueries) => new ExpressionBinder(context, scope, { name: 'VALUES', subqueries }),
  );
  const byColumn = rows[0].map((_, column) => {
    const exprs = rows.map((cells, row) => binders[row].bind(cells[column]));
    return column < types.length
      ? exprs.map((expr) => castTo(expr, types[column]))
      : context.located(at, () => unify([START, ...exprs], 'VALUES').slice(1));
  });
  if (context.need) return undefined;
  const columns = byColumn.map(([{ type }], column) => ({
    name: `col${column}`,
    id: context.addColumn({ name: `col${column}`, type }),
  }));
  const byRow = rows.map((_, row) => byColumn.map((exprs) => exprs[row]));
  const ids = columns.map(({ id }) => id);
  return { node: valuesOf(context, byRow, ids, subqueriesByRow), columns };
}

class QueryBinder implements Binder {
  constructor(
    readonly context: PlanContext,
    readonly commonTable?: CommonTableEntry,
  ) {}

  knowing(commonTable: CommonTableEntry | undefined): Binder {
    return new QueryBinder(this.context, commonTable);
  }

  query(query: Query, outer: OuterScope | undefined): Relation | undefined {
    const { context } = this;
    if (context.need) return undefined;
    try {
      context.bindingSize.enter(query, 'query');
      const relation = this.bind(query, outer);
      if (!relation || context.need) return undefined;
      checkColumnCount(relation.columns.length);
      return relation;
    } finally {
      context.bindingSize.leave('query');
    }
  }

  private bind(query: Query, outer: OuterScope | undefined): Relation | undefined {
    switch (query.kind) {
      case 'values':
        return bindValues(this, query, [], outer);
      case 'select': {
        const from = query.from ? bindFrom(this, query.from, outer) : ONE_EMPTY_ROW;
        return from && SelectBinder.over(from, this, query, outer)?.bind();
      }
      case 'setOperation':
        return bindSetOperation(this, query, outer);
      case 'with':
        return withCommonTables(this, query.tables, outer).query(query.query, outer);
    }
  }
}

export function binderFor(context: PlanContext): Binder {
  return withCommonTables(new QueryBinder(context), context.commonTables);
}

/** Turns a syntax tree into a logical plan. */
export function bindQuery(context: PlanContext, query: Query): Relation | undefined {
  return binderFor(context).query(query, undefined);
}

/** The expressions and the `WHERE` of a write, over rows that are bound already. Their columns stay available. */
export function bindRowwise(
  context: PlanContext,
  from: Relation,
  items: readonly SelectItem[],
  where: Expression | undefined,
  statement: string,
): Relation | undefined {
  const select: Select = { kind: 'select', distinct: false, items: [...items], where, groupBy: [], orderBy: [], at: 0 };
  return SelectBinder.over(from, binderFor(context), select, undefined)?.bindRowwise(statement);
}
