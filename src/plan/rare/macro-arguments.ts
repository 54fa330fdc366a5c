// Chooses a macro's overload for a call, and gives each parameter its argument.

import { unify } from '../../expr/coercion.js';
import { columnExpr } from '../../expr/expr.js';
import { wideningCost } from '../../functions/scalar/call.js';
import type { Expression, MacroOverload } from '../../sql/ast.js';
import type { Macro } from '../../storage/definition.js';
import { aheadOfRows, MorselError } from '../../types/errors.js';
import { isNested, type SqlType, sameType, typeText } from '../../types/sql-type.js';
import { sameName } from '../bind/scope.js';

/** A parameter without a type takes anything, but only what no other overload can be cast to. */
const UNTYPED_COST = 1000;

function castCost(from: SqlType, to: SqlType): number {
  if (sameType(from, to)) return 0;
  if (!isNested(to)) return from.name === to.name ? 1 : wideningCost(from, to.name);
  const common = aheadOfRows(() => unify([columnExpr(0, from), columnExpr(0, to)], 'a macro')[0].type);
  return common && sameType(common, to) ? 1 : Infinity;
}

/** What the call gives for each parameter, if its names and its number of arguments suit the overload. */
function matched({ parameters }: MacroOverload, args: readonly Expression[]): (Expression | undefined)[] | undefined {
  const given = parameters.map((): Expression | undefined => undefined);
  for (const [place, arg] of args.entries()) {
    const isNamed = arg.kind === 'named';
    const position = isNamed ? parameters.findIndex(({ name }) => sameName(name.text, arg.name.text)) : place;
    if (!parameters[position] || given[position] || (!isNamed && args[place - 1]?.kind === 'named')) return undefined;
    given[position] = isNamed ? arg.operand : arg;
  }
  return parameters.every((parameter, position) => given[position] ?? parameter.default) ? given : undefined;
}

export function signatureOf(name: string, { parameters }: MacroOverload): string {
  const spelled = parameters.map(
    (parameter) =>
      `${parameter.name.text}${parameter.type ? ` ${typeText(parameter.type)}` : ''}${parameter.default ? ' := ...' : ''}`,
  );
  return `${name}(${spelled.join(', ')})`;
}

/** `typeOf` is asked only about arguments for parameters with types, since the others need not bind by themselves. */
export function chooseOverload(
  { name, overloads }: Macro,
  args: readonly Expression[],
  typeOf: (arg: Expression) => SqlType,
): { overload: MacroOverload; given: (Expression | undefined)[] } {
  const candidates = overloads.map((overload) => {
    const given = matched(overload, args) ?? [];
    const costs = overload.parameters.map(({ type }, position) => {
      const arg = given[position];
      return !arg ? 0 : type ? castCost(typeOf(arg), type) : UNTYPED_COST;
    });
    const suits = given.length === costs.length && args.length <= costs.length;
    return { overload, given, cost: suits ? costs.reduce((sum, cost) => sum + cost, 0) : Infinity };
  });
  const [best] = candidates.filter(({ cost }) => cost < Infinity).sort((a, b) => a.cost - b.cost);
  if (best) return best;
  const signatures = overloads.map((overload) => `\n  ${signatureOf(name, overload)}`);
  throw new MorselError(
    'BINDER',
    `The arguments of the macro "${name}" fit none of its signatures:${signatures.join('')}`,
  );
}
