import type { ColumnDefinition, Name, TableDefinition } from '../../sql/ast.js';
import { partsOf } from '../../storage/names.js';
import type { ColumnSchema, IndexSchema, TableSchema } from '../../storage/schema.js';
import { checkColumnCount } from '../../types/limits.js';
import { resolveType } from '../named-types.js';
import type { PlanContext } from '../plan-context.js';
import { defaultOf } from './change.js';
import { resolveColumns, resolveKey } from './resolve-columns.js';

/** Each tablet that a load reaches buffers a run of rows, and every commit and probe batch visits them all. */
const MAX_PARTITIONS = 1024;

/** A tablet checks its own keys alone, so rows with one key must be in one tablet. */
export function checkKeyCoversPartitioning(
  context: PlanContext,
  schema: TableSchema,
  key: IndexSchema,
  at: number,
): void {
  const missing = key.isUnique
    ? schema.partitioning?.columns.find((column) => !key.columns.includes(column))
    : undefined;
  if (missing === undefined) return;
  const message = `A ${key.isPrimary ? 'primary' : 'unique'} key must include the partition columns, but lacks "${schema.columns[missing].name}"`;
  throw context.error('BINDER', message, at);
}

/** `table` is the full name of the column's table. */
export function declaredColumn(context: PlanContext, table: string, column: ColumnDefinition): ColumnSchema {
  const type = context.located(column.name.at, () => resolveType(context, column.type, partsOf(table).schema));
  return { ...column, name: column.name.text, type };
}

export function schemaOf(context: PlanContext, name: string, definition: TableDefinition): TableSchema {
  checkColumnCount(definition.columns.length);
  const declared = { name, columns: definition.columns.map((column) => declaredColumn(context, name, column)) };
  const resolve = (names: readonly Name[]): number[] => resolveKey(context, declared, names);
  // These two only look for errors: a repeated name, and a default that is no constant.
  resolveColumns(
    context,
    declared,
    definition.columns.map((column) => column.name),
  );
  for (const column of declared.columns) defaultOf(context, column);

  const { primaryKey, uniqueKeys, partitioning } = definition;
  if (
    partitioning &&
    !(Number.isInteger(partitioning.count) && partitioning.count >= 1 && partitioning.count <= MAX_PARTITIONS)
  ) {
    throw context.error('LIMIT', `A table can have from 1 to ${MAX_PARTITIONS} partitions`, partitioning.at);
  }
  const keys = primaryKey.length > 0 ? [primaryKey, ...uniqueKeys] : uniqueKeys;
  const keyColumns = resolve(primaryKey);
  const schema: TableSchema = {
    id: context.request.heap.kernels.nextId(),
    name,
    columns: declared.columns.map((column, position) => ({
      ...column,
      notNull: column.notNull || keyColumns.includes(position),
    })),
    indexes: keys.map((key) => ({ columns: resolve(key), isPrimary: key === primaryKey, isUnique: true })),
    partitioning: partitioning && { columns: resolve(partitioning.columns), count: partitioning.count },
  };
  for (const [position, key] of keys.entries())
    checkKeyCoversPartitioning(context, schema, schema.indexes[position], key[0].at);
  return schema;
}
