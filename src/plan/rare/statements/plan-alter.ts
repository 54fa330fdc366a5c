import type { Alteration, Name, Statement } from '../../../sql/ast.js';
import { partsOf } from '../../../storage/names.js';
import { TableVersion } from '../../../storage/table-version.js';
import { didYouMean } from '../../../types/nearest-match.js';
import { sameName } from '../../bind/scope.js';
import { NOTHING, type Plan } from '../../plan.js';
import type { PlanContext } from '../../plan-context.js';
import { viewNamed } from '../../statements/plan-view.js';
import { checkForeignKeys, withReferenceIndexes } from '../../statements/references.js';
import { constraintNamesOf, withConstraints } from '../../statements/table-schema.js';
import {
  planAddColumn,
  planAlterField,
  planDropColumn,
  planRenameColumn,
  planSetDefault,
  planSetNotNull,
  planSetType,
} from './alter-column.js';
import { planConstraints, withFixedTypes } from './change-schema.js';

type Alter = Statement & { kind: 'alter' };

/** As in DuckDB, `ALTER TABLE` renames a view too, and views that use the old name break. */
function planRename(context: PlanContext, { name, isView }: Alter, { text, at }: Name): Plan {
  const { catalog } = context;
  const old = context.fullName(context.resolve(name));
  const view = isView ? viewNamed(context, name) : catalog.findView(old);
  const to = catalog.nameOf(text, partsOf(old).schema);
  const checkIsFree = (): void => {
    if (!sameName(old, to) && catalog.hasName(to)) throw context.error('BINDER', `"${to}" already exists`, at);
  };
  if (view) {
    checkIsFree();
    return { kind: 'catalog', views: [[old], [to, { ...view, name: to }]] };
  }
  const { schema, tablets } = context.table(name);
  checkIsFree();
  return { kind: 'catalog', tables: [[old], [to, new TableVersion({ ...schema, name: to }, tablets)]] };
}

function planDropConstraint(
  context: PlanContext,
  table: TableVersion,
  { name, ifExists }: Alteration & { kind: 'dropConstraint' },
): Plan | undefined {
  const before = table.schema;
  const names = constraintNamesOf(before).filter((known) => known !== undefined);
  const stays = (own: string | undefined): boolean => !sameName(own, name.text);
  if (names.every(stays)) {
    if (ifExists) return NOTHING;
    throw context.unknownName(
      `Unknown constraint "${name.text}" in table "${before.name}".${didYouMean(name.text, names)}`,
      name.at,
    );
  }
  const schema = withReferenceIndexes({
    ...before,
    indexes: before.indexes.filter(({ constraint }) => stays(constraint)),
    checks: before.checks?.filter((check) => stays(check.name)),
    foreignKeys: before.foreignKeys?.filter((key) => stays(key.name)),
  });
  checkForeignKeys(context, schema, name.at);
  return planConstraints(context, table, schema);
}

export function planAlter(context: PlanContext, statement: Alter): Plan | undefined {
  const { name, ifExists, alteration } = statement;
  if (ifExists && !context.exists(name)) return NOTHING;
  if (alteration.kind === 'rename') return planRename(context, statement, alteration.to);
  const table = context.table(name);
  if ('path' in alteration && alteration.path.length > 0) return planAlterField(context, table, alteration);
  switch (alteration.kind) {
    case 'addColumn':
      return planAddColumn(context, table, alteration);
    case 'dropColumn':
      return planDropColumn(context, table, alteration);
    case 'renameColumn':
      return planRenameColumn(context, table, alteration);
    case 'setType':
      return planSetType(context, table, alteration);
    case 'setDefault':
      return planSetDefault(context, table, alteration);
    case 'setNotNull':
      return planSetNotNull(context, table, alteration);
    case 'addConstraint':
      return planConstraints(
        context,
        table,
        withConstraints(context, withFixedTypes(table.schema), [alteration.constraint]),
      );
    case 'dropConstraint':
      return planDropConstraint(context, table, alteration);
  }
}
