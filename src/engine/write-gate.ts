// Every plan that changes anything passes through here before it runs, whatever statement or call it came from.

import { Catalog } from '../plan/catalog.js';
import type { Permissions } from '../plan/permissions.js';
import { nameInKey } from '../storage/definition.js';
import type { CatalogEdit, Manifest } from '../storage/manifest.js';
import { isTemporary } from '../storage/names.js';
import type { TableSchema } from '../storage/schema.js';
import { TableVersion } from '../storage/table-version.js';
import { denied } from '../types/errors.js';

/** For a change to the whole database, such as to its list of schemas. */
export function admitToAll({ isReadOnly, rights }: Permissions): void {
  if (isReadOnly) throw denied('The connection is read-only');
  if (rights?.schema) throw denied(`The connection can change only what is in schema "${rights.schema}"`);
}

export function admitName(permissions: Permissions, manifest: Manifest, name: string): void {
  const isOwn = new Catalog(manifest, permissions).shows(name);
  if (!isOwn || (permissions.isReadOnly && !isTemporary(name))) admitToAll(permissions);
}

/** Gives the schema to commit, which notes a confined connection that may have written its defaults or checks. */
export function admitTable(permissions: Permissions, manifest: Manifest, schema: TableSchema): TableSchema {
  const { rights } = permissions;
  const { id, name, columns, checks, foreignKeys = [] } = schema;
  admitName(permissions, manifest, name);
  const isToPermanent = foreignKeys.some(({ table }) => !isTemporary(manifest.tableWithId(table)?.schema.name ?? name));
  // Such a key would forbid others to delete their rows.
  if (rights && isTemporary(name) && isToPermanent)
    throw denied('A temporary table of a connection cannot refer to a permanent one');
  const before = manifest.tableWithId(id)?.schema;
  const isSame = before?.columns === columns && before.checks === checks;
  return rights?.schema && !isSame ? { ...schema, madeBy: rights } : schema;
}

/** Gives the edit to commit. */
export function admitEdit(permissions: Permissions, manifest: Manifest, edit: CatalogEdit): CatalogEdit {
  const { tables = [], views = [], definitions = [], schemas = [] } = edit;
  if (schemas.length > 0) admitToAll(permissions);
  for (const [name] of [...tables, ...views]) admitName(permissions, manifest, name);
  for (const [key] of definitions) admitName(permissions, manifest, nameInKey(key));
  // Others of the owner's views may be built on these.
  const replaced = [
    ...views.map(([name]) => manifest.findView(name)),
    ...definitions.map(([key]) => manifest.findDefinition(key)).filter((old) => old && 'overloads' in old),
  ];
  for (const old of permissions.rights?.schema ? replaced : [])
    if (old && !('madeBy' in old && old.madeBy?.schema)) throw denied(`Only its owner can change "${old.name}"`);
  return {
    ...edit,
    tables: tables.map(([name, table]) => {
      const schema = table && admitTable(permissions, manifest, table.schema);
      return [name, schema && schema !== table.schema ? new TableVersion(schema, table.tablets) : table];
    }),
  };
}
