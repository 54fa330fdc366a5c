// TRY gives NULL in the rows where its operand fails. The operand is the body of a lambda, so that it runs within the call.

import type { Evaluator } from '../../expr/evaluator.js';
import { type Expr, isVolatile } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { MorselError } from '../../types/errors.js';
import { isNested, NULL_TYPE, widthOf } from '../../types/sql-type.js';
import { bitmapBytes } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { FlatVector } from '../../wasm/vector.js';
import { scatterVector } from '../../wasm/vector-operations.js';
import { doc } from '../entry.js';
import { canFail, isStrict } from '../properties.js';
import { applyLambda, lambdaCall } from './lambda.js';
import { internalScalar, LENIENT, type ScalarFunction, scalar } from './scalar-function.js';

const ATTEMPTED = 'or null';
/** A failure costs far more than a call that succeeds, so rows are split into many parts at once. */
const PARTS = 16;

/** Whether it is NULL wherever an argument is. */
function passesNulls(expr: Expr): boolean {
  if (expr.kind === 'call') return isStrict(expr) && !expr.body;
  return expr.kind === 'compare' ? !expr.operator.startsWith('IS') : expr.kind === 'cast' || expr.kind === 'not';
}

/** A cast whose NULL would become the result need not fail at all. That of a nested value would leave a NULL inside. */
function withSoftCasts(expr: Expr): Expr {
  if (!passesNulls(expr)) return expr;
  const args = expr.args.map(withSoftCasts);
  return expr.kind === 'cast' && !isNested(expr.type) ? { ...expr, args, orNull: true } : { ...expr, args };
}

function bindTry([operand]: readonly Expr[]): Expr {
  if (isVolatile(operand))
    throw new MorselError('BINDER', 'TRY cannot hold a volatile function, since it may compute a row twice');
  const body = withSoftCasts(operand);
  return canFail(body) ? lambdaCall(ATTEMPTED, body.type, [], { parameters: [], body }) : body;
}

/** Splits a run of rows that fails into smaller runs, so that the rows around a bad one are still computed in bulk. */
function runTry(call: Invocation, body: Evaluator): void {
  const { kernels, type, count, out, scratch } = call;
  kernels.clearBytes(out, count * widthOf(type));
  const results = new FlatVector(type, out, scratch.allocateZeroed(bitmapBytes(count)));
  const attempt = (first: number, size: number): void => {
    const rows = Selection.range(first, size, scratch);
    try {
      scatterVector(applyLambda(call, body, rows, []), rows.indices, size, results, scratch.heap);
    } catch (error) {
      if (!(error instanceof MorselError && error.code === 'CONVERSION')) throw error;
      if (size === 1) return;
      const step = Math.ceil(size / PARTS);
      for (let at = 0; at < size; at += step) attempt(first + at, Math.min(step, size - at));
    }
  };
  attempt(0, count);
  call.give(results);
}

export const TRYING: readonly ScalarFunction[] = [
  scalar(
    'try',
    doc('The value, or NULL in a row where computing it fails.', "try('x'::INTEGER + 1)"),
    [{ parameters: ['ANY'], result: bindTry }],
    LENIENT,
  ),
  {
    ...internalScalar(ATTEMPTED, [
      {
        parameters: [],
        isVariadic: true,
        result: NULL_TYPE,
        start: (_, body) => (call) => runTry(call, body as Evaluator),
      },
    ]),
    isStrict: false,
  },
];
