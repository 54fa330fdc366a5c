// Makes a table's schema from its columns and constraints, as `CREATE TABLE` and `ALTER TABLE` declare them.

import { asCondition } from '../../expr/conditions.js';
import type { ColumnDefinition, Constraint, Name, TableDefinition } from '../../sql/ast.js';
import { type ColumnSchema, type IndexSchema, primaryKeyOf, type TableSchema } from '../../storage/schema.js';
import { checkColumnCount } from '../../types/limits.js';
import { concreteType } from '../../types/nested-type.js';
import { NULL_TYPE } from '../../types/sql-type.js';
import { sameName } from '../bind/scope.js';
import type { ColumnId } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { bindDefault } from './change.js';
import { bindOverColumns, generationOrder, isUnstable, keptFormula } from './formulas.js';
import { checkForeignKeys, foreignKeyOf, withReferenceIndexes } from './references.js';
import { resolveColumns, resolveDeclared, resolveKey } from './resolve-columns.js';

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

function idsFor(context: PlanContext, { columns }: TableSchema): ColumnId[] {
  return columns.map(({ name, type }) => context.addColumn({ name, type }));
}

/** A generated column that declares no type takes that of its expression. */
export function withColumns(
  context: PlanContext,
  before: TableSchema,
  definitions: readonly ColumnDefinition[],
): TableSchema {
  const first = before.columns.length;
  checkColumnCount(first + definitions.length);
  const added = definitions.map(
    (column): ColumnSchema => ({
      ...column,
      name: column.name.text,
      type: column.type ? resolveDeclared(context, before, column.name, column.type) : NULL_TYPE,
    }),
  );
  const columns = [...before.columns, ...added];
  const schema = { ...before, columns };
  // These two calls only look for errors: a repeated name, and a default that cannot be bound.
  resolveColumns(
    context,
    schema,
    definitions.map(({ name }) => name),
  );
  for (const column of definitions) if (column.default) bindDefault(context, schema, column.default);
  const order = generationOrder(schema);
  const circular = definitions.find(({ generated }, place) => generated && !order.includes(first + place));
  if (circular)
    throw context.error('BINDER', `Column "${circular.name.text}" is generated from itself`, circular.name.at);
  if (order.length === columns.length)
    throw context.error('BINDER', 'A table needs a column that is not generated', definitions[0].name.at);
  const ids = order.length > 0 ? idsFor(context, schema) : [];
  for (const position of order) {
    const { generated, type, name } = definitions[position - first] ?? {};
    if (!generated) continue;
    const expr = bindOverColumns(context, schema, ids, generated.expression, 'a generated column');
    if (isUnstable(expr))
      throw context.error('UNSUPPORTED', 'A generated column cannot be random, or depend on the time', name.at);
    columns[position] = {
      ...columns[position],
      type: type ? columns[position].type : concreteType(expr.type),
      generated: keptFormula(generated, schema),
    };
    ids[position] = context.addColumn({ name: name.text, type: columns[position].type });
  }
  return schema;
}

export function constraintNamesOf({ indexes, checks = [], foreignKeys = [] }: TableSchema): (string | undefined)[] {
  return [...indexes.map(({ constraint }) => constraint), ...[...checks, ...foreignKeys].map(({ name }) => name)];
}

function withKey(context: PlanContext, schema: TableSchema, key: Constraint & { columns: Name[] }): TableSchema {
  const isPrimary = key.kind === 'primaryKey';
  const index = {
    constraint: key.name?.text,
    columns: resolveKey(context, schema, key.columns),
    isPrimary,
    isUnique: true,
  };
  const generated = key.columns[index.columns.findIndex((column) => schema.columns[column].generated)];
  if (generated)
    throw context.error('UNSUPPORTED', `"${generated.text}" is generated, so it cannot be in a key`, generated.at);
  checkKeyCoversPartitioning(context, schema, index, key.columns[0].at);
  if (!isPrimary) return { ...schema, indexes: [...schema.indexes, index] };
  if (primaryKeyOf(schema)) throw context.error('BINDER', `Table "${schema.name}" already has a primary key`, key.at);
  const columns = schema.columns.map((column, position) =>
    index.columns.includes(position) ? { ...column, notNull: true } : column,
  );
  return { ...schema, columns, indexes: [index, ...schema.indexes] };
}

function withConstraint(context: PlanContext, schema: TableSchema, constraint: Constraint): TableSchema {
  const { name } = constraint;
  if (name && constraintNamesOf(schema).some((taken) => sameName(taken, name.text)))
    throw context.error('BINDER', `Table "${schema.name}" already has a constraint "${name.text}"`, name.at);
  if (constraint.kind === 'foreignKey')
    return { ...schema, foreignKeys: [...(schema.foreignKeys ?? []), foreignKeyOf(context, schema, constraint)] };
  if (constraint.kind !== 'check') return withKey(context, schema, constraint);
  const { condition } = constraint;
  context.located(constraint.at, () =>
    asCondition(bindOverColumns(context, schema, idsFor(context, schema), condition.expression, 'CHECK')),
  );
  return { ...schema, checks: [...(schema.checks ?? []), { name: name?.text, ...keptFormula(condition, schema) }] };
}

/** Foreign keys come last, since one may refer to the table's own keys. */
export function withConstraints(
  context: PlanContext,
  before: TableSchema,
  constraints: readonly Constraint[],
): TableSchema {
  let schema = before;
  for (const constraint of constraints.toSorted(
    (a, b) => Number(a.kind === 'foreignKey') - Number(b.kind === 'foreignKey'),
  )) {
    schema = withConstraint(context, schema, constraint);
    if (constraint.kind === 'foreignKey') checkForeignKeys(context, schema, constraint.at);
  }
  return withReferenceIndexes(schema);
}

export function schemaOf(
  context: PlanContext,
  name: string,
  { columns, constraints, partitioning }: TableDefinition,
): TableSchema {
  if (
    partitioning &&
    !(Number.isInteger(partitioning.count) && partitioning.count >= 1 && partitioning.count <= MAX_PARTITIONS)
  ) {
    throw context.error('LIMIT', `A table can have from 1 to ${MAX_PARTITIONS} partitions`, partitioning.at);
  }
  const schema = withColumns(
    context,
    { id: context.request.heap.kernels.nextId(), name, columns: [], indexes: [] },
    columns,
  );
  const partitioned = partitioning && {
    columns: resolveKey(context, schema, partitioning.columns),
    count: partitioning.count,
  };
  return withConstraints(context, { ...schema, partitioning: partitioned }, constraints);
}
