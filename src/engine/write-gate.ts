// Every plan that changes anything passes through here before it runs, whatever statement or call it came from.

import { Catalog } from '../plan/catalog.js';
import type { Permissions } from '../plan/permissions.js';
import { nameInKey } from '../storage/definition.js';
import type { CatalogEdit, Manifest } from '../storage/manifest.js';
import { isTemporary } from '../storage/names.js';
import type { TableSchema } from '../storage/schema.js';
import { denied } from '../types/errors.js';
import { guestRules } from './load-guest-rules.js';

/** Checks that the connection may change the whole database, such as its list of schemas. */
export function admitToAll({ isReadOnly, rights }: Permissions): void {
  if (isReadOnly) throw denied('The connection is read-only');
  if (rights?.schema) throw denied(`The connection can change only what is in schema "${rights.schema}"`);
}

function admitName(permissions: Permissions, manifest: Manifest, name: string): void {
  const isOwn = new Catalog(manifest, permissions).shows(name);
  if (!isOwn || (permissions.isReadOnly && !isTemporary(name))) admitToAll(permissions);
}

/** Checks that the connection may write to the table. Gives the schema to commit. */
export function admitTable(permissions: Permissions, manifest: Manifest, schema: TableSchema): TableSchema {
  admitName(permissions, manifest, schema.name);
  return permissions.rights ? guestRules().admitTable(permissions, manifest, schema) : schema;
}

/** Checks that the connection may make this change to the catalog. Gives the edit to commit. */
export function admitEdit(permissions: Permissions, manifest: Manifest, edit: CatalogEdit): CatalogEdit {
  const { tables = [], views = [], definitions = [], schemas = [] } = edit;
  if (schemas.length > 0) admitToAll(permissions);
  for (const [name] of [...tables, ...views]) admitName(permissions, manifest, name);
  for (const [key] of definitions) admitName(permissions, manifest, nameInKey(key));
  return permissions.rights ? guestRules().admitEdit(permissions, manifest, edit) : edit;
}
