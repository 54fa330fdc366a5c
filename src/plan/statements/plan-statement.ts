import { constantExpr } from '../../expr/expr.js';
import type { Query, Statement } from '../../sql/ast.js';
import { VARCHAR } from '../../types/sql-type.js';
import { bindQuery } from '../bind/bind-query.js';
import { NOTHING, type PipelinePlan, type Plan, planResult } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { planAlter } from './plan-alter.js';
import { planDropMacro } from './plan-definition.js';
import { planCreateIndex, planDropIndex } from './plan-index.js';
import { planInsert, planLoad } from './plan-insert.js';
import { planCreateMacro } from './plan-macro.js';
import { planCreateSchema, planCreateTable, planDropSchema, planDropTable } from './plan-schema.js';
import { planCreateType, planDropType } from './plan-type.js';
import { planDelete, planUpdate } from './plan-update.js';
import { planCreateView, planDropView } from './plan-view.js';
import { resolveColumns } from './resolve-columns.js';

const DROPS = {
  table: planDropTable,
  view: planDropView,
  index: planDropIndex,
  schema: planDropSchema,
  type: planDropType,
  macro: planDropMacro,
  'table macro': planDropMacro,
};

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

/** `SET`, `CHECKPOINT` and the statements of transactions have no plan. */
export function planStatement(context: PlanContext, statement: Statement): Plan {
  if ('commonTables' in statement) context.commonTables = statement.commonTables ?? [];
  switch (statement.kind) {
    case 'query':
      return planQuery(context, statement.query);
    case 'copyTo':
      if (context.isExplained) throw context.error('UNSUPPORTED', 'EXPLAIN of COPY TO is not supported', statement.at);
      return planQuery(context, statement.query);
    case 'insert':
      return planInsert(context, statement);
    case 'update':
      return planUpdate(context, statement);
    case 'delete':
      return planDelete(context, statement);
    case 'copyFrom': {
      const files = context.file(statement.file);
      return planLoad(context, context.table(statement.table), files, files.name);
    }
    case 'createTable':
    case 'createTableAs':
      return planCreateTable(context, statement);
    case 'createView':
      return planCreateView(context, statement);
    case 'createMacro':
      return planCreateMacro(context, statement);
    case 'createType':
      return planCreateType(context, statement);
    case 'createIndex':
      return planCreateIndex(context, statement);
    case 'createSchema':
      return planCreateSchema(context, statement);
    case 'alter':
      return planAlter(context, statement);
    case 'analyze':
      // Statistics are always current, and compaction runs by itself.
      if (statement.table) resolveColumns(context, context.table(statement.table).schema, statement.columns);
      return NOTHING;
    case 'drop':
      return DROPS[statement.object](context, statement);
    default:
      throw context.error('UNSUPPORTED', `EXPLAIN of ${statement.kind.toUpperCase()} is not supported`, statement.at);
  }
}
