// Binds the names in FROM that stand for queries: common tables of WITH, and views.

import type { CommonTable, Name } from '../../sql/ast.js';
import { MAX_NESTING } from '../../sql/parse-context.js';
import { foldName } from '../../storage/schema.js';
import type { View } from '../../storage/view.js';
import { MorselError, reworded } from '../../types/errors.js';
import { childrenOf, exprsOf, type LogicalNode, readsAny, type SharedPlan } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { rare } from '../rare.js';
import type { Binder, CommonTableEntry } from './binder.js';
import { type OuterScope, type Relation, sameName } from './scope.js';

/** Views that each use the one before twice would double the work at every level. */
const MAX_EXPANSIONS = 20_000;

/** A binder that knows these tables too. Each sees those before it, and the columns around the `WITH`. */
export function withCommonTables(binder: Binder, tables: readonly CommonTable[], outer?: OuterScope): Binder {
  const names = new Set<string>();
  return tables.reduce((before, table) => {
    const { text, at } = table.name;
    if (names.has(foldName(text))) throw binder.context.error('SYNTAX', `WITH names "${text}" twice`, at);
    names.add(foldName(text));
    return before.knowing({ table, binder: before, outer });
  }, binder);
}

export function renamed({ node, columns }: Relation, names: readonly string[]): Relation {
  return { node, columns: columns.map(({ name, id }, position) => ({ name: names[position] ?? name, id })) };
}

/** Binds the definition where its name is used, and gives its columns the `names`. */
function expand(
  context: PlanContext,
  definition: View | CommonTable,
  names: readonly string[],
  { at }: Name,
  bind: () => Relation | undefined,
): Relation | undefined {
  const { expanding } = context;
  if (expanding.length >= MAX_NESTING)
    throw context.error('LIMIT', `Views and WITH queries can be nested at most ${MAX_NESTING} levels deep`, at);
  if (++context.expansionCount > MAX_EXPANSIONS)
    throw context.error('LIMIT', `A statement can expand views and WITH queries at most ${MAX_EXPANSIONS} times`, at);
  expanding.push(definition);
  try {
    const rows = bind();
    return rows && renamed(rows, names);
  } finally {
    expanding.pop();
  }
}

function readsBefore(node: LogicalNode, firstOwnId: number): boolean {
  return (
    exprsOf(node).some((expr) => readsAny(expr, (id) => id < firstOwnId)) ||
    childrenOf(node).some((child) => readsBefore(child, firstOwnId))
  );
}

function readAgain(context: PlanContext, plan: SharedPlan, columns: Relation['columns']): Relation {
  const ids = plan.ids.map((id) => context.addColumn(context.columns[id]));
  return {
    node: { kind: 'shared', plan, ids },
    columns: columns.map(({ name, id }) => ({ name, id: ids[plan.ids.indexOf(id)] })),
  };
}

/** A common table is bound at its first use, and later uses share that plan, unless its rows depend on an outer row. */
function bindCommonTable(entry: CommonTableEntry, use: Name): Relation | undefined {
  const { table, binder, outer, shared } = entry;
  const { context } = binder;
  if (entry.readWorkingTable) return entry.readWorkingTable(use.schema !== undefined);
  if (shared) return readAgain(context, shared.plan, shared.columns);
  const firstOwnId = context.columns.length;
  const names = table.columns.map(({ text }) => text);
  const rows = expand(context, table, names, use, () =>
    table.isRecursive
      ? rare(context)?.bindRecursion(entry, binder, table.query, (around, { tables }) =>
          withCommonTables(around, tables, outer),
        )
      : binder.query(table.query, outer),
  );
  if (!rows) return undefined;
  const { node, columns } = rows;
  if (table.isInlined || (outer && readsBefore(node, firstOwnId))) return { node, columns };
  const plan = { name: table.name.text, node, ids: [...new Set(columns.map(({ id }) => id))] };
  entry.shared = { plan, columns };
  // With the plan's own ids, a sole reader is replaced by the plan just as it is.
  return { node: { kind: 'shared', plan, ids: plan.ids }, columns };
}

function bindView(binder: Binder, view: View, use: Name): Relation | undefined {
  const { context } = binder;
  if (context.expanding.includes(view))
    throw context.error('BINDER', `View "${view.name}" is defined in terms of itself`, use.at);
  context.views.add(view);
  return context.located(use.at, () => {
    try {
      const bind = (): Relation | undefined => binder.knowing(undefined).query(view.query, undefined);
      const rows = (): Relation | undefined => expand(context, view, view.columns, use, bind);
      const isOwn = !view.madeBy && !context.catalog.permissions.rights && !context.catalog.permissions.seal;
      return isOwn ? rows() : rare(context)?.bindViewAsMaker(context, view, rows);
    } catch (error) {
      if (!(error instanceof MorselError) || error.code === 'LIMIT' || error.code === 'OUT_OF_MEMORY') throw error;
      throw reworded(error, `In view "${view.name}": ${error.message}`);
    }
  });
}

/** The innermost `WITH` that has the name comes first. `full` is the name that the catalog would have. */
export function bindNamedQuery(binder: Binder, name: Name, full: string): Relation | undefined {
  for (let entry = binder.commonTable; entry; entry = entry.binder.commonTable) {
    const isInReach = !name.schema || (entry.readWorkingTable && sameName(name.schema, 'recurring'));
    if (isInReach && sameName(entry.table.name.text, name.text)) return bindCommonTable(entry, name);
  }
  const view = binder.context.catalog.findView(full);
  return view && bindView(binder, view, name);
}
