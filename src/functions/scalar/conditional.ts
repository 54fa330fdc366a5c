import { unify } from '../../expr/coercion.js';
import { runComparison } from '../../expr/comparison.js';
import { caseWhen, coalesce, nullIf } from '../../expr/conditions.js';
import { callExpr, type Expr } from '../../expr/expr.js';
import { Invocation } from '../../expr/invocation.js';
import { keyed, unkeyed } from '../../expr/ordering.js';
import { BOOLEAN, widthOf } from '../../types/sql-type.js';
import { compareVectors, copyValidity } from '../../wasm/vector-operations.js';
import { doc } from '../entry.js';
import type { ScalarFunction, ScalarOverload } from './scalar-function.js';
import { internalScalar, LENIENT, scalar } from './scalar-function.js';

/** `BETWEEN` as one call, for an operand that must not be computed twice. */
export const WITHIN = 'is between';

function runWithin(call: Invocation): void {
  const { kernels, expr, args, count, out, scratch } = call;
  const [operand, low, high] = args;
  const below = new Invocation(expr, [operand, high], count, scratch);
  runComparison('<=', below);
  const above = new Invocation(expr, [operand, low], count, scratch);
  runComparison('>=', above);
  // A BOOLEAN takes 32 bits, so the vectors are ANDed as bitmaps of 32 bits a row.
  kernels.andBits(above.out, below.out, count * 32, out);
}

/** Keeps in each row the first argument that no other beats by `operator`. */
function runExtreme(operator: '<' | '>', call: Invocation): void {
  const { kernels, type, args, count, out, scratch } = call;
  const [first, ...others] = args;
  const wins = scratch.allocate(count * 4);
  call.validity = first.validity && copyValidity(first.validity, count, scratch);
  kernels.copyBytes(out, first.data, count * widthOf(type));
  for (const arg of others) {
    compareVectors(operator, arg, call.result(), count, wins, scratch.heap);
    kernels.takeWinners(widthOf(type), wins, arg.data, arg.validity, count, out, call.validity);
  }
}

function extreme(operator: '<' | '>'): ScalarOverload[] {
  const result = (given: readonly Expr[], name: string): Expr => {
    const args = unify(given, name);
    return args.length === 1 ? args[0] : unkeyed(callExpr(name, keyed(args[0]).type, args.map(keyed)), args[0].type);
  };
  return [{ parameters: ['ANY'], isVariadic: true, result, run: (call) => runExtreme(operator, call) }];
}

export const CONDITIONAL: readonly ScalarFunction[] = [
  scalar(
    'coalesce',
    doc('The first argument that is not NULL. Later ones are not computed.', 'coalesce(NULL, 2, 3)'),
    [{ parameters: ['ANY'], isVariadic: true, result: coalesce }],
    LENIENT,
  ),
  scalar('greatest', doc('The largest argument, leaving out NULLs.', 'greatest(1, NULL, 3)'), extreme('>'), LENIENT),
  scalar('least', doc('The smallest argument, leaving out NULLs.', 'least(1, NULL, 3)'), extreme('<'), LENIENT),
  scalar(
    'ifnull',
    doc('`coalesce` of two.', 'ifnull(NULL, 2)'),
    [{ parameters: ['ANY', 'ANY'], result: coalesce }],
    LENIENT,
  ),
  scalar(
    'nullif',
    doc('NULL if the two are equal, else the first.', 'nullif(2, 2)'),
    [{ parameters: ['ANY', 'ANY'], result: ([value, unwanted]) => nullIf(value, unwanted) }],
    LENIENT,
  ),
  scalar(
    'if',
    doc('The second argument if the first is true, else the third.', "if(1 < 2, 'yes', 'no')"),
    [{ parameters: ['ANY', 'ANY', 'ANY'], result: ([when, result, other]) => caseWhen([{ when, result }], other) }],
    LENIENT,
  ),
  internalScalar(WITHIN, [{ parameters: ['ANY', 'ANY', 'ANY'], result: BOOLEAN, run: runWithin }]),
];
