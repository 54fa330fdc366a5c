import { definitionKey } from '../../storage/definition.js';
import type { TableSchema } from '../../storage/schema.js';
import type { CatalogPlan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { referrersOf, shownName } from './references.js';

/** The removal of the tables and of the sequences that they own. It fails if a table that stays refers to one. */
export function droppingTables(context: PlanContext, dropped: readonly TableSchema[], at: number): CatalogPlan {
  const ids = new Set(dropped.map(({ id }) => id));
  for (const schema of dropped) {
    const kept = referrersOf(context, schema).find(({ child }) => !ids.has(child.id));
    if (kept)
      throw context.error(
        'BINDER',
        `A foreign key of "${shownName(context, kept.child)}" refers to table "${schema.name}"`,
        at,
      );
  }
  const owned = context.catalog.definitions.filter(
    (definition) => definition.kind === 'sequence' && ids.has(definition.owner ?? -1),
  );
  return {
    kind: 'catalog',
    tables: dropped.map(({ name }) => [name]),
    definitions: owned.map(({ kind, name }) => [definitionKey(kind, name)]),
  };
}
