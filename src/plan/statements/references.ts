// Foreign keys. Both tables have an index on a key's columns, so a write looks its rows up in the other in batches.

import type { Reference } from '../../operators/write/references.js';
import type { Constraint } from '../../sql/ast.js';
import { partsOf, TEMP_SCHEMA } from '../../storage/names.js';
import { type ForeignKey, hasColumns, primaryKeyOf, type TableSchema } from '../../storage/schema.js';
import { sameType, typeText } from '../../types/sql-type.js';
import { sameName } from '../bind/scope.js';
import type { PlanContext } from '../plan-context.js';
import { resolveColumns, resolveKey } from './resolve-columns.js';

function referencedColumns(parent: TableSchema, { referenced }: ForeignKey): number[] {
  return referenced.map((text) => parent.columns.findIndex(({ name }) => sameName(name, text)));
}

/** The foreign keys that refer to the table, its own among them. */
export function referrersOf(context: PlanContext, parent: TableSchema): { child: TableSchema; key: ForeignKey }[] {
  const { manifest } = context.request;
  const others = manifest.referringTables
    .values()
    .flatMap((id) => (id === parent.id ? [] : (manifest.tableWithId(id)?.schema ?? [])));
  return [parent, ...others].flatMap((child) =>
    (child.foreignKeys ?? []).flatMap((key) => (key.table === parent.id ? { child, key } : [])),
  );
}

/** How an error names a side of a key, which the owner may have made with a table that the connection cannot see. */
export function shownName({ catalog }: PlanContext, { name }: TableSchema): string {
  return catalog.shows(name) ? name : '(another table)';
}

/** Why the key cannot join the two tables, if it cannot. */
function flawOf(child: TableSchema, key: ForeignKey, parent: TableSchema): string | undefined {
  const referenced = referencedColumns(parent, key);
  if (!parent.indexes.some((index) => index.isUnique && hasColumns(index, referenced)))
    return `a primary or unique key (${key.referenced.join(', ')}) in "${parent.name}"`;
  for (const [place, column] of key.columns.entries()) {
    const [ours, theirs] = [child.columns[column], parent.columns[referenced[place]]];
    if (!sameType(ours.type, theirs.type))
      return `one type for "${ours.name}" and "${theirs.name}", not ${typeText(ours.type)} and ${typeText(theirs.type)}`;
  }
  return undefined;
}

function parentOf(context: PlanContext, child: TableSchema, { table }: ForeignKey): TableSchema {
  return (table !== child.id && context.request.manifest.tableWithId(table)?.schema) || child;
}

/** Fails unless every foreign key from or to the table would hold with this schema. */
export function checkForeignKeys(context: PlanContext, schema: TableSchema, at: number): void {
  const own = (schema.foreignKeys ?? []).map((key) => ({ child: schema, key }));
  for (const { child, key } of [...own, ...referrersOf(context, schema)]) {
    const parent = child === schema ? parentOf(context, child, key) : schema;
    const flaw = flawOf(child, key, parent);
    if (!flaw) continue;
    const isShown = [child, parent].every(({ name }) => context.catalog.shows(name));
    const message = isShown ? `A foreign key of "${child.name}" needs ${flaw}` : 'A foreign key needs this as it is';
    throw context.error('BINDER', message, at);
  }
}

export function foreignKeyOf(
  context: PlanContext,
  child: TableSchema,
  given: Constraint & { kind: 'foreignKey' },
): ForeignKey {
  const { table, at } = given;
  const home = partsOf(child.name);
  const isOwn = sameName(table.text, home.name) && sameName(table.schema ?? home.schema, home.schema);
  const parent = isOwn ? child : context.within(home.schema, () => context.table(table).schema);
  if (partsOf(parent.name).schema === TEMP_SCHEMA && home.schema !== TEMP_SCHEMA)
    throw context.error('BINDER', 'Only a temporary table can refer to a temporary one', at);
  const columns = resolveKey(context, child, given.columns);
  const referenced =
    given.referenced.length > 0 ? resolveColumns(context, parent, given.referenced) : primaryKeyOf(parent)?.columns;
  if (!referenced) throw context.error('BINDER', `Table "${parent.name}" has no primary key to refer to`, table.at);
  if (referenced.length !== columns.length)
    throw context.error(
      'BINDER',
      `The foreign key has ${columns.length} columns, but refers to ${referenced.length}`,
      at,
    );
  return {
    name: given.name?.text,
    columns,
    table: parent.id,
    referenced: referenced.map((column) => parent.columns[column].name),
  };
}

/**
 * The schema with an index for each foreign key that no other key serves, and without the indexes that no foreign key
 * needs any more.
 */
export function withReferenceIndexes(schema: TableSchema): TableSchema {
  const keys = schema.foreignKeys ?? [];
  const indexes = schema.indexes.filter(
    (index) => index.name || index.isUnique || keys.some(({ columns }) => hasColumns(index, columns)),
  );
  for (const { columns } of keys)
    if (!indexes.some((index) => !index.name && hasColumns(index, columns)))
      indexes.push({ columns, isPrimary: false, isUnique: false });
  return { ...schema, indexes };
}

/** The key, as the table on one of its sides checks it. */
export function referenceOf(
  context: PlanContext,
  child: TableSchema,
  key: ForeignKey,
  parentSide?: TableSchema,
): Reference {
  const parent = parentSide ?? parentOf(context, child, key);
  const referenced = referencedColumns(parent, key);
  const own = parentSide ? referenced : key.columns;
  const lookupIn = (schema: TableSchema, columns: readonly number[]): Reference['parent'] => {
    const index = schema.indexes.findIndex((index) => hasColumns(index, columns));
    const other = schema === (parentSide ?? child) ? undefined : context.request.manifest.tableWithId(schema.id);
    return {
      name: shownName(context, schema),
      table: other && context.useTable(other),
      index,
      columns: schema.indexes[index].columns.map((column) => own[columns.indexOf(column)]),
    };
  };
  return { parent: lookupIn(parent, referenced), child: lookupIn(child, key.columns) };
}
