import { castTo } from '../../expr/coercion.js';
import { callExpr, constantExpr, type Expr } from '../../expr/expr.js';
import { convertExactly, isIntegerLiteral, isTextLiteral } from '../../expr/literals.js';
import { asList } from '../../expr/nested.js';
import { MorselError } from '../../types/errors.js';
import { mapOf } from '../../types/nested-type.js';
import {
  isEnum,
  isInstant,
  isInteger,
  isNullType,
  NULL_TYPE,
  type SimpleTypeName,
  type SqlType,
  typeText,
  widensTo,
} from '../../types/sql-type.js';
import { BUILT_INS } from '../catalog.js';
import type { Run, ScalarFunction, ScalarOverload, ScalarParameter, Written } from './scalar-function.js';
import { withCollatedArguments } from './text/collate.js';

/** Where an argument can widen to several types, the earliest here wins. Kinds of types come after all others. */
const PREFERRED: readonly ScalarParameter[] = ['BIGINT', 'INTEGER', 'HUGEINT', 'DOUBLE', 'DECIMAL', 'TIMESTAMP'];
/** Far enough apart that fewer casts always win, and that a literal adapts before anything is cast. */
const LITERAL_COST = 10;
const CAST_COST = 100;
const KINDS: readonly ScalarParameter[] = ['ANY', 'DECIMAL', 'ENUM', 'LIST', 'ARRAY', 'MAP', 'STRUCT', 'TUPLE'];

/** Whether the parameter names one type, and not a kind of types. */
function isPlain(parameter: ScalarParameter): parameter is SimpleTypeName {
  return !KINDS.includes(parameter);
}

function converted(arg: Expr, parameter: ScalarParameter = 'ANY'): Expr {
  if (isPlain(parameter)) return castTo(arg, { name: parameter });
  if (parameter === 'LIST') return asList(arg);
  return parameter === 'MAP' && isNullType(arg.type) ? castTo(arg, mapOf(NULL_TYPE, NULL_TYPE)) : arg;
}

function costOfArgument(arg: Expr, parameter: ScalarParameter): number {
  if (parameter === arg.type.name || parameter === 'ANY') return 0;
  if (isPlain(parameter)) {
    const type = { name: parameter };
    if (isTextLiteral(arg)) return LITERAL_COST;
    if (isIntegerLiteral(arg) && isInteger(type) && convertExactly(arg, type)) return LITERAL_COST;
  }
  if (parameter === 'JSON') return CAST_COST;
  return wideningCost(arg.type, parameter);
}

export function wideningCost(type: SqlType, parameter: Exclude<ScalarParameter, 'ANY'>): number {
  if (!widensTo(type, parameter)) return Infinity;
  // An instant becomes a local time only where no overload takes it as it is.
  if (isInstant(type)) return 2 * CAST_COST;
  const preference = PREFERRED.indexOf(parameter);
  return CAST_COST + (preference < 0 ? PREFERRED.length + Number(!isPlain(parameter)) : preference);
}

function costOf({ parameters, isVariadic, isFirstUncast }: ScalarOverload, args: readonly Expr[]): number {
  if (isFirstUncast && args[0]?.type.name !== parameters[0]) return Infinity;
  if (isVariadic ? args.length < parameters.length : args.length !== parameters.length) return Infinity;
  return args.reduce((sum, arg, index) => sum + costOfArgument(arg, parameters[index] ?? 'ANY'), 0);
}

function chooseOverload(name: string, overloads: readonly ScalarOverload[], args: readonly Expr[]): ScalarOverload {
  const costs = overloads.map((overload) => costOf(overload, args));
  const least = Math.min(...costs);
  const best = costs.indexOf(least);
  // A guess at the type of a text literal could round it unnoticed.
  const isAmbiguous = best !== costs.lastIndexOf(least) && args.some(isTextLiteral);
  if (least < Infinity && !isAmbiguous) return overloads[best];
  const given = `${name}(${args.map((arg) => typeText(arg.type)).join(', ')})`;
  const problem = least < Infinity ? `${given} is ambiguous: add an explicit cast` : `There is no ${given}`;
  const signatures = overloads.map(
    ({ parameters, isVariadic }) => `\n  ${name}(${parameters.join(', ')}${isVariadic ? ', ...' : ''})`,
  );
  throw new MorselError('BINDER', `${problem}. These signatures exist:${signatures.join('')}`);
}

/** The parameter that takes the values of a type. A text may stand for an ENUM. */
export function parameterFor(type: SqlType): ScalarParameter {
  return isEnum(type) ? 'VARCHAR' : type.name;
}

/** Throws unless the arguments suit the parameters, by the same rules as for a scalar function. */
export function checkSignature(name: string, parameters: readonly ScalarParameter[], args: readonly Expr[]): void {
  chooseOverload(name, [{ parameters, result: NULL_TYPE }], args);
}

let volatileCallCount = 0;

export function newCallId(): number {
  return ++volatileCallCount;
}

/** A call of a built-in function or operator, for the expressions that the planner writes itself. */
export function call(name: string, args: readonly Expr[]): Expr {
  return bindScalarCall(BUILT_INS.get('scalar', name), name, args);
}

/** `name` is the one of the function's names that was written. */
export function bindScalarCall(
  entry: ScalarFunction,
  name: string,
  args: readonly Expr[],
  written: Written = {},
): Expr {
  return withCollatedArguments(entry, args, (given) => bindOverload(entry, name, given, written));
}

/** Chooses the overload, and casts the arguments to its parameters. */
function bindOverload(
  { overloads, isVolatile }: ScalarFunction,
  name: string,
  given: readonly Expr[],
  written: Written,
): Expr {
  const { parameters, result } = chooseOverload(name, overloads, given);
  const args = given.map((arg, index) => converted(arg, parameters[index]));
  // A bare NULL has no precision, size or fields from which to work out the result's.
  if (args.some((arg, index) => isNullType(arg.type) && !['ANY', 'NULL'].includes(parameters[index] ?? 'ANY')))
    return constantExpr(null, NULL_TYPE);
  if (typeof result === 'function') return result(args, name, written);
  return isVolatile ? { kind: 'call', name, type: result, args, callId: newCallId() } : callExpr(name, result, args);
}

type Runnable = ScalarOverload & ({ run: Run } | { run?: undefined; start: NonNullable<ScalarOverload['start']> });

/** The overload that a bound call stands for. Expressions are plain data, so their types must lead back to it. */
export function scalarOverloadOf({ name, args }: Expr & { kind: 'call' }): Runnable {
  const found = BUILT_INS.get('scalar', name).overloads.find(
    (overload): overload is Runnable =>
      (overload.run ?? overload.start) !== undefined &&
      (overload.parameters.length === args.length || overload.isVariadic === true) &&
      overload.parameters.every((parameter, index) => parameter === args[index].type.name || parameter === 'ANY'),
  );
  if (!found) throw new MorselError('INTERNAL', `A call of ${name} has arguments of the wrong types`);
  return found;
}

/** The overloads of another name for some of an operator's. The planner then meets only the operator. */
export function asCallsOf(
  operator: string,
  overloads: readonly Pick<ScalarOverload, 'parameters'>[],
): ScalarOverload[] {
  return overloads.map(({ parameters }) => ({ parameters, result: (args) => call(operator, args) }));
}
