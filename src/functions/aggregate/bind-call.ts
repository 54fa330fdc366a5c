import { asCondition, caseWhen } from '../../expr/conditions.js';
import { constantExpr, type Expr, isRowIndependent } from '../../expr/expr.js';
import { isTextLiteral } from '../../expr/literals.js';
import { equalityKey, sortKey } from '../../expr/ordering.js';
import { MorselError } from '../../types/errors.js';
import { BOOLEAN, isNullType, typeText } from '../../types/sql-type.js';
import { BUILT_INS } from '../catalog.js';
import type { AggregateCall, AggregateModifiers, OrderKey } from './aggregate-call.js';
import type { AggregateFunction, AggregateOverload } from './aggregate-function.js';
import { orZero } from './aggregate-function.js';

const TRUE = constantExpr(1, BOOLEAN);

export function aggregateNamed(name: string): AggregateFunction {
  return BUILT_INS.get('aggregate', name);
}

export function aggregateOverloadOf({ name, overload }: AggregateCall): AggregateOverload {
  return aggregateNamed(name).overloads[overload];
}

function signatureText(name: string, { parameters }: AggregateOverload): string {
  return `${name}(${parameters.map(({ text }) => text).join(', ') || '*'})`;
}

/** A bare NULL suits any parameter. So does a text literal, where there is no choice of what to convert it to. */
function chooseOverload(name: string, args: readonly Expr[]): number {
  const overloads = aggregateNamed(name).overloads;
  const position = overloads.findIndex(
    ({ parameters }) =>
      parameters.length === args.length &&
      parameters.every(({ accepts, convert }, index) => {
        const arg = args[index];
        return isNullType(arg.type) || accepts(arg.type) || (convert && overloads.length === 1 && isTextLiteral(arg));
      }),
  );
  if (position >= 0) return position;
  const given = args.map(({ type }) => typeText(type)).join(', ');
  const signatures = overloads.map((overload) => `\n  ${signatureText(name, overload)}`);
  throw new MorselError('BINDER', `No function matches ${name}(${given}). The signatures are:${signatures.join('')}`);
}

/** `name` is in lower case. `count` with no arguments is `count(*)`. The order of the rows is left open. */
export function aggregateCall(name: string, given: readonly Expr[], distinct: boolean): AggregateCall {
  const overload = chooseOverload(name, given);
  const { parameters, returns, repeats, keepsNulls } = aggregateNamed(name).overloads[overload];
  if (distinct && given.length === 0) throw new MorselError('BINDER', `DISTINCT in ${name} needs an argument`);
  // Distinct values each occur once, so they all tie and any of them will do.
  if (distinct && repeats === 'tallied') return aggregateCall('any_value', given, false);
  const args = given.map((arg, index) => parameters[index].convert?.(arg) ?? arg);
  const option = parameters.at(-1)?.isOption ? args.pop() : undefined;
  if (option && !isRowIndependent(option))
    throw new MorselError('BINDER', `The last argument of ${name} must be the same for all rows`);
  if (keepsNulls && args.length === 1) args.push(TRUE);
  const type = typeof returns === 'function' ? returns(args[0].type) : (returns ?? args[0].type);
  return { name, overload, args, option, type, distinct: distinct && !repeats };
}

/** The call over just the rows that meet the condition. The others' argument is NULL, and is not computed. */
export function withFilter(call: AggregateCall, when: Expr): AggregateCall {
  if (call.args.length === 0) return withFilter(aggregateCall(call.name, [TRUE], false), when);
  const gate = aggregateOverloadOf(call).keepsNulls ? 1 : 0;
  return { ...call, args: call.args.with(gate, caseWhen([{ when, result: call.args[gate] }])) };
}

function withOrder(call: AggregateCall, orderBy: readonly OrderKey[]): AggregateCall {
  const { order, keepsNulls, repeats, parameters } = aggregateOverloadOf(call);
  if (!order) return call;
  const keys = orderBy.filter(({ expr }) => !isRowIndependent(expr));
  const args = [...call.args, ...keys.map(({ expr }) => sortKey(expr))];
  const directions = keys.map(({ descending, nullsFirst }) => ({ descending, nullsFirst }));
  // `first` and `last` find their row by one key without a sort.
  if (keepsNulls && repeats === 'ignored' && parameters.length === 1 && keys.length === 1)
    return { ...call, args, direction: directions[0], order: [] };
  return { ...call, args, order: directions };
}

/** Whether it is a CASE that gives NULL where no condition holds. */
function isConditional(expr: Expr | undefined): boolean {
  const otherwise = expr?.kind === 'case' ? expr.args.at(-1) : undefined;
  return otherwise?.kind === 'constant' && otherwise.value === null;
}

/** An aggregate as a query writes it. `add` gives the column in which a call's results will be. */
export function aggregateExpr(
  name: string,
  args: readonly Expr[],
  modifiers: AggregateModifiers,
  add: (call: AggregateCall) => Expr,
): Expr {
  const { distinct, filter, orderBy = [], direction } = modifiers;
  const isCounted = distinct && aggregateNamed(name).countsRows;
  const call = aggregateCall(name, isCounted ? args.map(equalityKey) : args, distinct);
  const expanded = aggregateOverloadOf(call).expand?.(args, modifiers, (...other) => aggregateExpr(...other, add));
  if (expanded) return expanded;
  // A filtered count is a sum of BOOLEANs, which needs no CASE.
  if (filter && args.length === 0) return orZero(add(aggregateCall('count_if', [asCondition(filter)], false)));
  const filtered = filter ? withFilter(call, filter) : call;
  const result = add(withOrder({ ...filtered, direction, isSparse: isConditional(filtered.args[0]) }, orderBy));
  return aggregateOverloadOf(call).finish?.(result, args[0].type) ?? result;
}

/** The keys of its `ORDER BY`. */
export function orderingOf({ args, order = [] }: AggregateCall): OrderKey[] {
  return order.map((direction, index) => ({ ...direction, expr: args[args.length - order.length + index] }));
}
