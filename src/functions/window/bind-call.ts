import { castTo } from '../../expr/coercion.js';
import type { Expr } from '../../expr/expr.js';
import { constantExpr } from '../../expr/expr.js';
import { MorselError } from '../../types/errors.js';
import { BIGINT, isInteger, isNullType, typeText } from '../../types/sql-type.js';
import { BUILT_INS } from '../catalog.js';
import type { WindowCall } from './window-call.js';
import type { WindowFunction } from './window-function.js';

export function windowFunctionNamed(name: string): WindowFunction {
  return BUILT_INS.get('window', name);
}

/** Chooses the overload, and fills in the arguments that were left out. */
export function windowCall(name: string, args: readonly Expr[]): Omit<WindowCall, 'frame'> {
  const { overloads } = windowFunctionNamed(name);
  const overload = overloads.find(
    ({ parameters }) =>
      parameters.length === args.length &&
      args.every(({ type }, index) => parameters[index] === 'ANY' || isInteger(type) || isNullType(type)),
  );
  if (!overload) {
    const given = args.map(({ type }) => typeText(type)).join(', ');
    const signatures = overloads.map(({ parameters }) => `\n  ${name}(${parameters.join(', ')})`).join('');
    throw new MorselError('BINDER', `There is no ${name}(${given}). These signatures exist:${signatures}`);
  }
  if (overload.type) return { name, type: overload.type, args: args.map((arg) => castTo(arg, BIGINT)) };
  const [first, distance = constantExpr(1n, BIGINT), otherwise = constantExpr(null, first.type)] = args;
  const type = isNullType(first.type) ? otherwise.type : first.type;
  return { name, type, operand: castTo(first, type), args: [castTo(distance, BIGINT), castTo(otherwise, type)] };
}

/** What the call counts, if it is a rank. */
export function rankCountOf({ name, aggregate, order }: WindowCall): WindowFunction['counts'] {
  return aggregate || order ? undefined : windowFunctionNamed(name).counts;
}
