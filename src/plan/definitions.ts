import { type Definition, definitionKey } from '../storage/definition.js';
import { fullName, MAIN_SCHEMA, searchPathOf } from '../storage/names.js';
import type { LooseName, PlanContext } from './plan-context.js';

/** Looks along the search path, and notes that the plan depends on what it finds. */
export function findDefinition<Kind extends Definition['kind']>(
  context: PlanContext,
  kind: Kind,
  name: LooseName,
): (Definition & { kind: Kind }) | undefined {
  const { manifest } = context.request;
  if (manifest.definitions.isEmpty) return undefined;
  for (const schema of searchPathOf(name, MAIN_SCHEMA)) {
    const key = definitionKey(kind, fullName(name.text, schema));
    const found = manifest.findDefinition(key);
    context.missedNames.add(key);
    if (found) return found as Definition & { kind: Kind };
  }
  return undefined;
}
