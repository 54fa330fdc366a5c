import { isNull, not } from '../../../expr/conditions.js';
import { columnExpr, type Expr, isVolatile } from '../../../expr/expr.js';
import { nullFailure } from '../../../operators/write/constraints.js';
import type { Alteration, Expression, Name } from '../../../sql/ast.js';
import { parseFormula } from '../../../sql/parser.js';
import { rewriteTree } from '../../../sql/rewrite-tree.js';
import { type ColumnSchema, type IndexSchema, primaryKeyOf, type TableSchema } from '../../../storage/schema.js';
import type { TableVersion } from '../../../storage/table-version.js';
import { concreteType } from '../../../types/nested-type.js';
import { isNested, type SqlType, typeText } from '../../../types/sql-type.js';
import { sameName } from '../../bind/scope.js';
import { NOTHING, type Plan } from '../../plan.js';
import type { PlanContext } from '../../plan-context.js';
import { bindDefault, defaultOf } from '../../statements/change.js';
import { bindOverColumns, columnsIn, generationOrder, keptFormula } from '../../statements/formulas.js';
import { planTask, withSchema } from '../../statements/plan-index.js';
import { checkForeignKeys, referrersOf } from '../../statements/references.js';
import { resolveColumns, resolveDeclared, resolveWritable } from '../../statements/resolve-columns.js';
import { withColumns, withConstraints } from '../../statements/table-schema.js';
import { alteredValue, type FieldAlteration, quoted } from './alter-field.js';
import { planConstraints, planRewrite, withFixedTypes } from './change-schema.js';

type AlterationOf<Kind> = Alteration & { kind: Kind };

function positionOf({ schema }: TableVersion, { text }: Name): number {
  return schema.columns.findIndex(({ name }) => sameName(name, text));
}

function takenError(context: PlanContext, { schema }: TableVersion, { text, at }: Name): Error {
  return context.error('BINDER', `Table "${schema.name}" already has a column "${text}"`, at);
}

function withColumn(schema: TableSchema, position: number, changes: Partial<ColumnSchema>): TableSchema {
  return { ...schema, columns: schema.columns.with(position, { ...schema.columns[position], ...changes }) };
}

export function planAddColumn(
  context: PlanContext,
  table: TableVersion,
  { column, constraints, ifNotExists }: AlterationOf<'addColumn'>,
): Plan | undefined {
  if (positionOf(table, column.name) >= 0) {
    if (ifNotExists) return NOTHING;
    throw takenError(context, table, column.name);
  }
  const before = table.schema;
  const position = before.columns.length;
  const isPlain = constraints.length === 0 && !column.generated;
  const schema = withConstraints(
    context,
    withColumns(context, isPlain ? before : withFixedTypes(before), [column]),
    constraints,
  );
  const value = defaultOf(context, schema, position);
  if (!isPlain || isVolatile(value))
    return planRewrite(context, table, schema, (other) => (other === position ? value : undefined));
  return planTask(context, {
    kind: 'reshape',
    title: `AddColumn ${column.name.text} to ${schema.name}`,
    table: context.useTable(table),
    before,
    schema,
    sources: [...before.columns.keys(), value],
  });
}

function titleOf({ name, isPrimary, isUnique }: IndexSchema): string {
  return name ? `index "${name}"` : isPrimary ? 'the primary key' : isUnique ? 'a unique key' : 'a foreign key';
}

/** The checks of that column alone go with it and, by `CASCADE`, the columns that are generated from it. */
export function planDropColumn(
  context: PlanContext,
  table: TableVersion,
  { column, ifExists, cascades }: AlterationOf<'dropColumn'>,
): Plan {
  if (ifExists && positionOf(table, column) < 0) return NOTHING;
  const before = table.schema;
  const dropped = resolveColumns(context, before, [column]);
  const isDropped = (position: number): boolean => dropped.includes(position);
  const refusal = (reason: string): Error =>
    context.error('BINDER', `Column "${column.text}" cannot be dropped: ${reason}`, column.at);
  for (const position of generationOrder(before)) {
    const { name, generated } = before.columns[position];
    if (!generated || !columnsIn(generated, before).some(isDropped)) continue;
    if (!cascades) throw refusal(`"${name}" is generated from it`);
    dropped.push(position);
  }
  const sources = [...before.columns.keys()].filter((position) => !isDropped(position));
  const columns = sources.map((position) => before.columns[position]);
  if (columns.every(({ generated }) => generated)) throw refusal("it is the table's only one");
  const renumbered = <Key extends { readonly columns: readonly number[] }>(key: Key, title: string): Key => {
    if (key.columns.some(isDropped)) throw refusal(`it is in ${title}`);
    return { ...key, columns: key.columns.map((position) => sources.indexOf(position)) };
  };
  const schema = {
    ...before,
    columns,
    indexes: before.indexes.map((index) => renumbered(index, titleOf(index))),
    foreignKeys: before.foreignKeys?.map((key) => renumbered(key, 'a foreign key')),
    partitioning: before.partitioning && renumbered(before.partitioning, 'the partition key'),
    checks: before.checks?.filter((check) => {
      const used = columnsIn(check, before);
      if (used.some(isDropped) && !used.every(isDropped)) throw refusal(`it is in CHECK (${check.text})`);
      return !used.some(isDropped);
    }),
  };
  const title = `DropColumn ${column.text} of ${schema.name}`;
  return planTask(context, { kind: 'reshape', title, table: context.useTable(table), before, schema, sources });
}

export function planRenameColumn(
  context: PlanContext,
  table: TableVersion,
  { column, to }: AlterationOf<'renameColumn'>,
): Plan {
  const { schema } = table;
  const [position] = resolveColumns(context, schema, [column]);
  if (![-1, position].includes(positionOf(table, to))) throw takenError(context, table, to);
  const renamed = withColumn(schema, position, { name: to.text });
  checkForeignKeys(context, renamed, column.at);
  return withSchema(table, {
    columns: renamed.columns.map((own) =>
      own.generated ? { ...own, generated: keptFormula(own.generated, schema, renamed) } : own,
    ),
    checks: schema.checks?.map((check) => ({ ...check, ...keptFormula(check, schema, renamed) })),
  });
}

export function planSetDefault(context: PlanContext, table: TableVersion, given: AlterationOf<'setDefault'>): Plan {
  const [position] = resolveWritable(context, table.schema, [given.column]);
  if (given.default) bindDefault(context, table.schema, given.default);
  return withSchema(
    table,
    withColumn(table.schema, position, { default: given.default, defaultText: given.defaultText }),
  );
}

export function planSetNotNull(
  context: PlanContext,
  table: TableVersion,
  { column, notNull }: AlterationOf<'setNotNull'>,
): Plan | undefined {
  const [position] = resolveWritable(context, table.schema, [column]);
  const schema = withColumn(table.schema, position, { notNull });
  if (!notNull && primaryKeyOf(schema)?.columns.includes(position))
    throw context.error('BINDER', `Column "${column.text}" is in the primary key, which takes no NULL`, column.at);
  if (!notNull) return withSchema(table, schema);
  const condition = not(isNull(columnExpr(position, schema.columns[position].type)));
  return planConstraints(context, table, schema, [{ condition, failure: nullFailure(schema, position) }]);
}

/** `changes` are others to the same column. */
export function planSetType(
  context: PlanContext,
  table: TableVersion,
  { column, type: declared, using }: Omit<AlterationOf<'setType'>, 'kind'>,
  changes?: Partial<ColumnSchema>,
): Plan | undefined {
  const before = table.schema;
  const [position] = resolveWritable(context, before, [column]);
  const source: Expression = using ?? { kind: 'column', name: column, at: column.at };
  const bind = (ids: readonly number[]): Expr => bindOverColumns(context, before, ids, source, 'USING');
  const typeOfSource = (): SqlType =>
    concreteType(bind(before.columns.map(({ name, type }) => context.addColumn({ name, type }))).type);
  const type = declared ? resolveDeclared(context, before, column, declared) : typeOfSource();
  if (isNested(type) && [...before.indexes, before.partitioning].some((key) => key?.columns.includes(position)))
    throw context.error(
      'BINDER',
      `Column "${column.text}" is in a key or an index, so it cannot be ${typeText(type)}`,
      column.at,
    );
  const schema = withColumn(before, position, { ...changes, type, inferred: undefined });
  checkForeignKeys(context, schema, column.at);
  if (
    using &&
    referrersOf(context, schema).some(({ key }) => key.referenced.some((name) => sameName(name, column.text)))
  )
    throw context.error(
      'BINDER',
      `A foreign key refers to column "${column.text}", so its values cannot be replaced`,
      column.at,
    );
  return planRewrite(context, table, schema, (other, ids) => (other === position ? bind(ids) : undefined));
}

/** The column's default is altered as its values are, but leaves a new field NULL. */
export function planAlterField(
  context: PlanContext,
  table: TableVersion,
  alteration: FieldAlteration,
): Plan | undefined {
  const [column, ...path] = alteration.path;
  if (
    alteration.kind === 'addColumn' &&
    (alteration.constraints.length > 0 || alteration.column.generated || alteration.column.notNull)
  )
    throw context.error('BINDER', 'A field can have only a type and a default', column.at);
  const [position] = resolveWritable(context, table.schema, [column]);
  const { name, type, defaultText } = table.schema.columns[position];
  const altered = (value: string): string | undefined =>
    alteredValue(context, type, value, path, alteration, column.at);
  const text = altered(quoted(name));
  if (!text) return NOTHING;
  const parse = (sql: string): Expression =>
    context.located(column.at, () => rewriteTree(parseFormula(sql).expression, () => undefined, column.at));
  // A lambda names the old default once, so its text does not multiply with each change.
  const newDefault =
    defaultText &&
    alteration.kind !== 'addColumn' &&
    `list_transform([CAST(${defaultText} AS ${typeText(type)})], lambda old: ${altered('old')})[1]`;
  return planSetType(
    context,
    table,
    { column, using: parse(text) },
    newDefault ? { default: parse(newDefault), defaultText: newDefault } : {},
  );
}
