// A merge joins its source with its table. Each joined row takes the first action whose clause it meets.

import { castTo } from '../../../expr/coercion.js';
import { asCondition, caseWhen, conjunction, isNull, not } from '../../../expr/conditions.js';
import { constantExpr, type Expr } from '../../../expr/expr.js';
import { call } from '../../../functions/scalar/call.js';
import type { Expression, MergeClause, SelectItem, Statement } from '../../../sql/ast.js';
import { isSubquery, rewriteTree } from '../../../sql/rewrite-tree.js';
import type { TableSchema } from '../../../storage/schema.js';
import { BIGINT, BOOLEAN, INTEGER, type SqlType, VARCHAR } from '../../../types/sql-type.js';
import { among } from '../../bind/bind-comparison.js';
import { bindFrom, joinRelations, scanOf } from '../../bind/bind-from.js';
import { binderFor } from '../../bind/bind-query.js';
import { ExpressionBinder } from '../../bind/expression-binder.js';
import { type NamedColumn, type Relation, Scope, sameName } from '../../bind/scope.js';
import { Subqueries } from '../../bind/subquery.js';
import { copyOf } from '../../computed.js';
import { type ColumnId, type Computed, extended, filtered, rowRefOf } from '../../logical.js';
import type { Plan } from '../../plan.js';
import type { PlanContext } from '../../plan-context.js';
import { defaultOf, orDefault, planChange, tableRowsOf, uniqueIndexesOf } from '../../statements/change.js';
import { resolveTargets, resolveWritable } from '../../statements/resolve-columns.js';

type Merge = Statement & { kind: 'merge' };

/** What a clause that inserts or updates gives to columns, by their positions. */
function valuesOf(
  context: PlanContext,
  schema: TableSchema,
  { columns, values, at }: MergeClause,
  source: readonly NamedColumn[],
  binder: ExpressionBinder,
): Map<number, Expr> {
  const names = values === 'byName' ? source.map(({ name }) => ({ text: name, at })) : columns;
  const isListed = Array.isArray(values);
  const targets = (isListed && values.length === 0 ? resolveWritable : resolveTargets)(context, schema, names);
  const count = isListed ? values.length : source.length;
  if (count !== targets.length)
    throw context.error('BINDER', `The action fills ${targets.length} columns, but gives ${count} values`, at);
  return new Map(
    targets.map((target, place) => {
      const value = isListed ? binder.bind(orDefault(values[place], schema, target)) : context.exprOf(source[place].id);
      return [target, castTo(value, schema.columns[target].type)];
    }),
  );
}

/** `merge_action` stands for the column that holds the action's name. */
function withAction(returning: readonly SelectItem[], id: ColumnId): SelectItem[] {
  return rewriteTree([...returning], (node) => {
    if (isSubquery(node)) return node;
    return node.kind === 'column' && !node.table && sameName(node.name.text, 'merge_action')
      ? { ...node, id }
      : undefined;
  });
}

export function planMerge(context: PlanContext, statement: Merge): Plan | undefined {
  const { clauses, alias, at } = statement;
  const table = context.table(statement.table);
  const { schema } = table;
  const queries = binderFor(context);
  const target = scanOf(context, table, alias?.text);
  const given = bindFrom(queries, statement.source, undefined);
  if (!given) return undefined;
  const marks: Computed[] = [];
  const inSource = copyOf(context, marks, constantExpr(1, BOOLEAN));
  const source: Relation = { ...given, node: extended(given.node, marks) };
  const [keepsSource, keepsTarget] = ['notInTarget', 'notInSource'].map((side) =>
    clauses.some(({ when }) => when === side),
  );
  const type = keepsTarget ? (keepsSource ? 'full' : 'right') : keepsSource ? 'left' : 'inner';
  const joined = joinRelations(
    queries,
    { type, on: statement.on, using: statement.using, at },
    source,
    target,
    undefined,
    at,
  );
  if (!joined) return undefined;

  const ref = context.exprOf(rowRefOf(target.node));
  const [lacksTarget, lacksSource] = [isNull(ref), isNull(context.exprOf(inSource))];
  const sides = {
    matched: { test: conjunction('and', [not(lacksTarget), not(lacksSource)]), columns: joined.columns },
    notInTarget: { test: lacksTarget, columns: source.columns },
    notInSource: { test: lacksSource, columns: target.columns },
  };
  const sourceColumns = source.columns.filter(({ isHidden }) => !isHidden);
  let { node } = joined;
  const actions = clauses.map((clause) => {
    const { test, columns } = sides[clause.when];
    const scope = new Scope(context, columns);
    const subqueries = new Subqueries(queries, scope);
    const binder = new ExpressionBinder(context, scope, { name: 'MERGE', subqueries });
    const bind = (expression: Expression | undefined): Expr[] => (expression ? [binder.bind(expression)] : []);
    const { action } = clause;
    // A CASE keeps the condition from the rows of the other sides, where it might fail.
    const [when = test] = bind(clause.condition).map((condition) =>
      caseWhen([{ when: test, result: asCondition(condition) }], undefined),
    );
    const writes = action === 'INSERT' || action === 'UPDATE';
    const values = writes ? valuesOf(context, schema, clause, sourceColumns, binder) : undefined;
    const message = call('concat', [
      constantExpr('MERGE met a row for ERROR', VARCHAR),
      ...bind(clause.message).flatMap((text) => [constantExpr(': ', VARCHAR), text]),
    ]);
    node = subqueries.extend(node);
    return { action, when, values, message };
  });

  const numberOf = (position: number): Expr => constantExpr(position, INTEGER);
  const chosen: Computed[] = [];
  const branches = actions.map(({ action, when }, position) => ({
    when,
    result: action === 'NOTHING' ? constantExpr(null, INTEGER) : numberOf(position),
  }));
  const choice = context.exprOf(copyOf(context, chosen, caseWhen(branches, constantExpr(null, INTEGER))));
  const byAction = (
    type: SqlType,
    resultOf: (action: (typeof actions)[0]) => Expr | undefined,
    otherwise = constantExpr(null, type),
  ): Expr => {
    const cases = actions.flatMap((action, position) => {
      const result = resultOf(action);
      return result ? { when: among([choice, numberOf(position)]), result } : [];
    });
    return cases.length > 0 ? caseWhen(cases, otherwise) : otherwise;
  };
  const values = schema.columns.map(({ type }, column) =>
    byAction(
      type,
      ({ action, values }) =>
        values?.get(column) ?? (action === 'INSERT' ? defaultOf(context, schema, column) : undefined),
      context.exprOf(target.node.ids[column]),
    ),
  );
  const computed: Computed[] = [];
  const [deleted, isAdded, error, name] = [
    call('coalesce', [ref, constantExpr(0n, BIGINT)]),
    byAction(BOOLEAN, ({ values }) => values && constantExpr(1, BOOLEAN)),
    byAction(VARCHAR, ({ action, message }) => (action === 'ERROR' ? message : undefined)),
    byAction(VARCHAR, ({ action }) => constantExpr(action, VARCHAR)),
  ].map((expr) => copyOf(context, computed, expr));
  const rows = tableRowsOf(
    context,
    schema,
    extended(filtered(extended(node, chosen), [not(isNull(choice))]), computed),
    values,
  );
  const change = {
    schema,
    table: target.node.tablePosition,
    deleted,
    added: [...rows.ids, isAdded, error],
    mode: 'merge' as const,
  };
  const returning = schema.columns.some((column) => sameName(column.name, 'merge_action'))
    ? statement.returning
    : withAction(statement.returning, name);
  return planChange(context, rows, { ...change, checkedIndexes: uniqueIndexesOf(schema) }, { alias, returning });
}
