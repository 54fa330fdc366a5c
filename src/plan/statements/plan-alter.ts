import type { Alteration, Name, Statement } from '../../sql/ast.js';
import { fullName, partsOf } from '../../storage/names.js';
import { TableVersion } from '../../storage/table-version.js';
import { checkColumnCount } from '../../types/limits.js';
import { sameName } from '../bind/scope.js';
import { NOTHING, type Plan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { defaultOf } from './change.js';
import { planTask } from './plan-index.js';
import { viewNamed } from './plan-view.js';
import { resolveColumns } from './resolve-columns.js';
import { declaredColumn } from './table-schema.js';

type Alter = Statement & { kind: 'alter' };

/** As in DuckDB, `ALTER TABLE` renames a view too, and views that use the old name break. */
function planRename(context: PlanContext, { name, isView }: Alter, { text, at }: Name): Plan {
  const { manifest } = context.request;
  const old = context.fullName(context.resolve(name));
  const view = isView ? viewNamed(context, name) : manifest.findView(old);
  const to = fullName(text, partsOf(old).schema);
  const checkIsFree = (): void => {
    if (!sameName(old, to) && manifest.hasName(to)) throw context.error('BINDER', `"${to}" already exists`, at);
  };
  if (view) {
    checkIsFree();
    return { kind: 'catalog', views: [[old], [to, { ...view, name: to }]] };
  }
  const { schema, tablets } = context.table(name);
  checkIsFree();
  return { kind: 'catalog', tables: [[old], [to, new TableVersion({ ...schema, name: to }, tablets)]] };
}

function positionOf({ schema }: TableVersion, { text }: Name): number {
  return schema.columns.findIndex(({ name }) => sameName(name, text));
}

function takenError(context: PlanContext, { schema }: TableVersion, { text, at }: Name): Error {
  return context.error('BINDER', `Table "${schema.name}" already has a column "${text}"`, at);
}

function planAddColumn(
  context: PlanContext,
  table: TableVersion,
  { column, ifNotExists }: Alteration & { kind: 'addColumn' },
): Plan {
  if (positionOf(table, column.name) >= 0) {
    if (ifNotExists) return NOTHING;
    throw takenError(context, table, column.name);
  }
  const { schema } = table;
  checkColumnCount(schema.columns.length + 1);
  const added = declaredColumn(context, schema.name, column);
  return planTask(context, {
    kind: 'reshape',
    title: `AddColumn ${added.name} to ${schema.name}`,
    table: context.useTable(table),
    before: schema,
    schema: { ...schema, columns: [...schema.columns, added] },
    sources: [...schema.columns.keys(), defaultOf(context, added)],
  });
}

function planDropColumn(
  context: PlanContext,
  table: TableVersion,
  { column, ifExists }: Alteration & { kind: 'dropColumn' },
): Plan {
  if (ifExists && positionOf(table, column) < 0) return NOTHING;
  const { schema } = table;
  const [dropped] = resolveColumns(context, schema, [column]);
  const refusal = (reason: string): Error =>
    context.error('BINDER', `Column "${column.text}" cannot be dropped: ${reason}`, column.at);
  if (schema.columns.length === 1) throw refusal("it is the table's only one");
  const renumbered = <Key extends { readonly columns: readonly number[] }>(key: Key, title: string): Key => {
    if (key.columns.includes(dropped)) throw refusal(`it is in ${title}`);
    return { ...key, columns: key.columns.map((position) => (position > dropped ? position - 1 : position)) };
  };
  return planTask(context, {
    kind: 'reshape',
    title: `DropColumn ${column.text} of ${schema.name}`,
    table: context.useTable(table),
    before: schema,
    schema: {
      ...schema,
      columns: schema.columns.toSpliced(dropped, 1),
      indexes: schema.indexes.map((index) =>
        renumbered(index, index.name ? `index "${index.name}"` : index.isPrimary ? 'the primary key' : 'a unique key'),
      ),
      partitioning: schema.partitioning && renumbered(schema.partitioning, 'the partition key'),
    },
    sources: [...schema.columns.keys()].toSpliced(dropped, 1),
  });
}

function planRenameColumn(
  context: PlanContext,
  table: TableVersion,
  { column, to }: Alteration & { kind: 'renameColumn' },
): Plan {
  const { schema, tablets } = table;
  const [position] = resolveColumns(context, schema, [column]);
  if (![-1, position].includes(positionOf(table, to))) throw takenError(context, table, to);
  const columns = schema.columns.with(position, { ...schema.columns[position], name: to.text });
  return { kind: 'catalog', tables: [[schema.name, new TableVersion({ ...schema, columns }, tablets)]] };
}

export function planAlter(context: PlanContext, statement: Alter): Plan {
  const { name, ifExists, alteration } = statement;
  if (ifExists && !context.exists(name)) return NOTHING;
  switch (alteration.kind) {
    case 'rename':
      return planRename(context, statement, alteration.to);
    case 'addColumn':
      return planAddColumn(context, context.table(name), alteration);
    case 'dropColumn':
      return planDropColumn(context, context.table(name), alteration);
    case 'renameColumn':
      return planRenameColumn(context, context.table(name), alteration);
  }
}
