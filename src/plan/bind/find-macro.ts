import type { Call, Expression } from '../../sql/ast.js';
import type { Macro } from '../../storage/definition.js';
import type { PlanContext } from '../plan-context.js';
import { sameName } from './scope.js';

/**
 * The macro of a call, which hides a built-in function, and its arguments.
 * The parser reads `s.f(x)` as the method call `f(s, x)`, which it is unless the schema `s` has such a macro.
 */
export function findMacro(
  context: PlanContext,
  { name: text, schema, args, isMethod }: Call,
): [Macro | undefined, Expression[]] {
  const [receiver] = args;
  if (isMethod && receiver.kind === 'column' && /^(memory|temp)$/i.test(receiver.table?.text ?? 'memory')) {
    const isTemporary = sameName(receiver.table?.text, 'temp');
    const isDatabase = !receiver.table && sameName(receiver.name.text, 'memory');
    const own = context.findDefinition('macro', {
      text,
      schema: isTemporary ? 'temp' : isDatabase ? 'main' : receiver.name.text,
    });
    if (own) return [own, args.slice(1)];
  }
  return [context.findDefinition('macro', { text, schema }), args];
}
