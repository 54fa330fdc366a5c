import { MorselError } from '../types/errors.js';
import { didYouMean } from '../types/nearest-match.js';
import { isInteger, NULL_TYPE, typeText } from '../types/sql-type.js';
import { castTo, widensTo } from './coercion.js';
import { constantExpr, type Expr } from './expr.js';
import { callExpr, type Overload, type Parameter } from './functions/overload.js';
import { FUNCTIONS } from './functions/table.js';
import { convertExactly, isIntegerLiteral, isTextLiteral } from './literals.js';

/** Where an argument can widen to several types, the earliest here wins. */
const PREFERRED: readonly Parameter[] = ['BIGINT', 'INTEGER', 'DOUBLE', 'DECIMAL', 'TIMESTAMP'];
/** Far enough apart that fewer casts always win, and that a literal adapts before anything is cast. */
const LITERAL_COST = 10;
const CAST_COST = 100;

function costOfArgument(arg: Expr, parameter: Parameter): number {
  if (parameter === arg.type.name || parameter === 'ANY') return 0;
  if (parameter !== 'DECIMAL') {
    const type = { name: parameter };
    if (isTextLiteral(arg)) return LITERAL_COST;
    if (isIntegerLiteral(arg) && isInteger(type) && convertExactly(arg, type)) return LITERAL_COST;
  }
  if (!widensTo(arg.type, parameter)) return Infinity;
  const preference = PREFERRED.indexOf(parameter);
  return CAST_COST + (preference < 0 ? PREFERRED.length : preference);
}

function costOf({ parameters, isVariadic }: Overload, args: readonly Expr[]): number {
  if (isVariadic ? args.length < parameters.length : args.length !== parameters.length) return Infinity;
  return args.reduce((sum, arg, index) => sum + costOfArgument(arg, parameters[index] ?? 'ANY'), 0);
}

function chooseOverload(name: string, overloads: readonly Overload[], args: readonly Expr[]): Overload {
  const costs = overloads.map((overload) => costOf(overload, args));
  const least = Math.min(...costs);
  const best = costs.indexOf(least);
  // To guess a type for text could round it unnoticed.
  const isAmbiguous = best !== costs.lastIndexOf(least) && args.some(isTextLiteral);
  if (least < Infinity && !isAmbiguous) return overloads[best];
  const given = `${name}(${args.map((arg) => typeText(arg.type)).join(', ')})`;
  const problem = least < Infinity ? `${given} is ambiguous: add an explicit cast` : `There is no ${given}`;
  const signatures = overloads.map(
    ({ parameters, isVariadic }) => `\n  ${name}(${parameters.join(', ')}${isVariadic ? ', ...' : ''})`,
  );
  throw new MorselError('BINDER', `${problem}. These signatures exist:${signatures.join('')}`);
}

/** A scalar function or an operator. `otherNames` are offered too when the name is unknown. */
export function call(name: string, args: readonly Expr[], otherNames: Iterable<string> = []): Expr {
  const key = name.toLowerCase();
  const overloads = FUNCTIONS.get(key);
  if (!overloads) {
    const names = [...FUNCTIONS.keys()].filter((known) => /^\w+$/.test(known));
    throw new MorselError('BINDER', `Unknown function "${name}".${didYouMean(name, [...names, ...otherNames])}`);
  }
  const { parameters, result } = chooseOverload(key, overloads, args);
  // A bare NULL has no precision from which to work out the result's.
  if (args.some((arg, index) => arg.type.name === 'NULL' && parameters[index] === 'DECIMAL')) {
    return constantExpr(null, NULL_TYPE);
  }
  const converted = args.map((arg, index) => {
    const parameter = parameters[index] ?? 'ANY';
    return parameter === 'ANY' || parameter === 'DECIMAL' ? arg : castTo(arg, { name: parameter });
  });
  return typeof result === 'function' ? result(converted, key) : callExpr(key, result, converted);
}
