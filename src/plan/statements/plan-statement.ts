import { constantExpr } from '../../expr/expr.js';
import type { ObjectKind, Query, Statement } from '../../sql/ast.js';
import { VARCHAR } from '../../types/sql-type.js';
import { bindQuery } from '../bind/bind-query.js';
import { fileSetOf } from '../file-set-of.js';
import { NOTHING, type PipelinePlan, type Plan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { planResult } from '../plan-into.js';
import { rare } from '../rare.js';
import { planCreateIndex, planDropIndex } from './plan-index.js';
import { planInsert, planLoad } from './plan-insert.js';
import { planCreateSchema, planCreateTable, planDropSchema, planDropTable } from './plan-schema.js';
import { planDelete, planUpdate } from './plan-update.js';
import { planCreateView, planDropView } from './plan-view.js';
import { resolveColumns } from './resolve-columns.js';

const DROPS: Partial<Record<ObjectKind, typeof planDropTable>> = {
  view: planDropView,
  index: planDropIndex,
  schema: planDropSchema,
};

/** Tables go together, since they may refer to each other. */
function planDrop(context: PlanContext, statement: Statement & { kind: 'drop' }): Plan | undefined {
  const { object, name, others } = statement;
  if (object === 'table') return planDropTable(context, statement);
  const planOne = DROPS[object] ?? rare(context)?.planDropDefinition;
  if (!planOne) return undefined;
  const edits = [name, ...others]
    .map((name) => planOne(context, { ...statement, name }))
    .filter((plan) => plan.kind === 'catalog');
  if (edits.length === 0) return NOTHING;
  return {
    kind: 'catalog',
    tables: edits.flatMap(({ tables = [] }) => tables),
    views: edits.flatMap(({ views = [] }) => views),
    schemas: edits.flatMap(({ schemas = [] }) => schemas),
    definitions: edits.flatMap(({ definitions = [] }) => definitions),
  };
}

/** A whole table is copied without its generated columns, so that it can be copied back. */
function planCopyTo(
  context: PlanContext,
  { query, file, isOfTable, at }: Statement & { kind: 'copyTo' },
): PipelinePlan | undefined {
  if (context.isExplained) throw context.error('UNSUPPORTED', 'EXPLAIN of COPY TO is not supported', at);
  const rows = bindQuery(context, query);
  if (!rows) return undefined;
  const { node, columns } = rows;
  const stored = isOfTable && node.kind === 'scan' ? node.table.schema.columns : [];
  // The rows of each partition come together, so that one file is written at a time.
  const keys = [file.options.find(({ name }) => name.text === 'partition_by')?.value ?? []].flat().flatMap((key) => {
    const id = columns.find(({ name }) => name.toLowerCase() === String(key).toLowerCase())?.id;
    return id === undefined ? [] : { id, descending: false, nullsFirst: false };
  });
  return planResult(context, {
    node: keys.length > 0 ? { kind: 'sort', child: node, keys } : node,
    columns: columns.filter((_, position) => !stored[position]?.generated),
  });
}

export function planQuery(context: PlanContext, query: Query): PipelinePlan | undefined {
  const rows = bindQuery(context, query);
  return rows && planResult(context, rows);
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
export function planStatement(context: PlanContext, statement: Statement): Plan | undefined {
  if ('commonTables' in statement) context.commonTables = statement.commonTables ?? [];
  switch (statement.kind) {
    case 'query':
      return planQuery(context, statement.query);
    case 'copyTo':
      return planCopyTo(context, statement);
    case 'insert':
      return planInsert(context, statement);
    case 'update':
      return planUpdate(context, statement);
    case 'delete':
      return planDelete(context, statement);
    case 'copyFrom': {
      const files = fileSetOf(context, statement.file);
      return files && planLoad(context, context.table(statement.table), files, files.name);
    }
    case 'createTable':
    case 'createTableAs':
      return planCreateTable(context, statement);
    case 'createView':
      return planCreateView(context, statement);
    case 'createIndex':
      return planCreateIndex(context, statement);
    case 'createSchema':
      return planCreateSchema(context, statement);
    case 'analyze':
      // Statistics are always current, and compaction runs by itself.
      if (statement.table) resolveColumns(context, context.table(statement.table).schema, statement.columns);
      return NOTHING;
    case 'drop':
      return planDrop(context, statement);
    case 'alter':
    case 'merge':
    case 'comment':
    case 'createMacro':
    case 'createType':
    case 'createSequence':
    case 'ownSequence':
      return rare(context)?.planRareStatement(context, statement);
    default:
      throw context.error('UNSUPPORTED', `EXPLAIN of ${statement.kind.toUpperCase()} is not supported`, statement.at);
  }
}
