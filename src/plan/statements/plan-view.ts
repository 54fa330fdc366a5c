import type { Name, Statement } from '../../sql/ast.js';
import { partsOf } from '../../storage/names.js';
import type { View } from '../../storage/view.js';
import { didYouMean } from '../../types/nearest-match.js';
import { uniqueNames } from '../bind/scope.js';
import { NOTHING, type Plan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { withColumnNames } from './plan-schema.js';

export function planCreateView(context: PlanContext, statement: Statement & { kind: 'createView' }): Plan | undefined {
  const { query, text, ifNotExists, orReplace } = statement;
  const placed = context.placed(statement.name);
  const name = context.fullName(placed);
  const { catalog } = context;
  if (ifNotExists && catalog.hasName(name)) return NOTHING;
  context.refuseTable(placed);
  if (catalog.findView(name) && !orReplace)
    throw context.error('BINDER', `View "${name}" already exists`, statement.name.at);
  const home = partsOf(name).schema;
  const schemasOfNames = new Map<string, string>();
  context.schemasOfNames = schemasOfNames;
  const columns = statement.isDeferred ? [] : context.within(home, () => withColumnNames(context, statement))?.columns;
  if (!columns) return undefined;
  const firstColumns = uniqueNames(columns.map((column) => column.name)).map((unique, position) => ({
    name: unique,
    type: context.columns[columns[position].id].type,
  }));
  const view = {
    name,
    columns: statement.columns.map((column) => column.text),
    firstColumns,
    query,
    text,
    madeBy: catalog.permissions.rights,
    schemasOfNames: [...schemasOfNames].filter(([, schema]) => schema !== home),
  };
  return { kind: 'catalog', views: [[name, view]] };
}

export function viewNamed(context: PlanContext, given: Name): View {
  const name = context.resolve(given);
  const { catalog } = context;
  context.refuseTable(name);
  const full = context.fullName(name);
  const view = catalog.findView(full);
  if (view) return view;
  const names = catalog.views.map((other) => other.name);
  throw context.unknownName(`Unknown view "${full}".${didYouMean(full, names)}`, name.at);
}

export function planDropView(context: PlanContext, { name, ifExists }: Statement & { kind: 'drop' }): Plan {
  return ifExists && !context.exists(name) ? NOTHING : { kind: 'catalog', views: [[viewNamed(context, name).name]] };
}
