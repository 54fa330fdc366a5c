import type { Name, Statement } from '../../../sql/ast.js';
import { type Definition, definitionKey } from '../../../storage/definition.js';
import { NOTHING, type Plan } from '../../plan.js';
import type { PlanContext } from '../../plan-context.js';

/** `define` is given the full name. */
export function planDefine(
  context: PlanContext,
  kind: Definition['kind'],
  { name, ifNotExists, orReplace }: { name: Name; ifNotExists: boolean; orReplace: boolean },
  define: (name: string) => Definition,
): Plan {
  const full = context.fullName(context.placed(name));
  const key = definitionKey(kind, full);
  const exists = context.catalog.findDefinition(key) !== undefined;
  if (exists && ifNotExists) return NOTHING;
  if (exists && !orReplace) throw context.error('BINDER', `The ${kind} "${full}" already exists`, name.at);
  return { kind: 'catalog', definitions: [[key, define(full)]] };
}

/** `DROP MACRO` takes a table macro too, if there is no other. */
export function planDropMacro(context: PlanContext, { object, name, ifExists }: Statement & { kind: 'drop' }): Plan {
  const macro =
    (object === 'macro' && context.findDefinition(object, name)) || context.findDefinition('table macro', name);
  if (macro) return { kind: 'catalog', definitions: [[definitionKey(macro.kind, macro.name)]] };
  if (ifExists) return NOTHING;
  throw context.unknownName(`Unknown ${object} "${name.text}"`, name.at);
}
