import { constantExpr } from '../expr/expr.js';
import type { Query, Statement } from '../sql/ast.js';
import { VARCHAR } from '../types/sql-type.js';
import { bindQuery } from './bind/bind-query.js';
import type { Relation } from './bind/scope.js';
import { type PipelinePlan, type Plan, planInto } from './plan.js';
import type { PlanContext } from './plan-context.js';
import { planInsert, planLoad } from './plan-insert.js';
import { planCreateIndex, planCreateTable, planDrop } from './plan-schema.js';

function planResult(context: PlanContext, { node, columns }: Relation): PipelinePlan {
  const ids = columns.map(({ id }) => id);
  const plan = planInto(context, node, ids, { kind: 'resultSink', title: 'Result' });
  return { ...plan, columns: columns.map(({ name, id }) => ({ name, type: context.columns[id].type })) };
}

export function planQuery(context: PlanContext, query: Query): PipelinePlan {
  return planResult(context, bindQuery(context, query));
}

/** A result of one row and one column. */
export function planText(context: PlanContext, name: string, text: string): PipelinePlan {
  const id = context.addColumn({ name, type: VARCHAR });
  return planResult(context, {
    node: { kind: 'values', rows: [[constantExpr(text, VARCHAR)]], ids: [id] },
    columns: [{ name, id }],
  });
}

/** `SET` and `EXPLAIN` have no plan of their own. */
export function planStatement(context: PlanContext, statement: Statement): Plan {
  switch (statement.kind) {
    case 'query':
      return planQuery(context, statement.query);
    case 'insert':
      return planInsert(context, statement);
    case 'copyFrom':
      return planLoad(context, context.table(statement.table), context.file(statement.file), statement.file.path);
    case 'createTable':
    case 'createTableAs':
      return planCreateTable(context, statement);
    case 'createIndex':
      return planCreateIndex(context, statement);
    case 'drop':
      return planDrop(context, statement);
    case 'set':
    case 'explain':
      throw context.error('UNSUPPORTED', `EXPLAIN of ${statement.kind.toUpperCase()} is not supported`, statement.at);
  }
}
