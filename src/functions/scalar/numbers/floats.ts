// A FLOAT is computed as a DOUBLE and then rounded, which for arithmetic gives the very result of 32-bit hardware.

import { castTo } from '../../../expr/coercion.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import { DOUBLE, FLOAT, INTEGER, isSinglePrecision } from '../../../types/sql-type.js';
import type { ScalarFunction, ScalarOverload, ScalarParameter } from '../scalar-function.js';
import { internalScalar } from '../scalar-function.js';

function throughDouble(args: readonly Expr[], name: string): Expr {
  const widened = args.map((arg) => (isSinglePrecision(arg.type) ? castTo(arg, DOUBLE) : arg));
  return callExpr('nearest float', FLOAT, [callExpr(name, DOUBLE, widened)]);
}

function on(...parameters: ScalarParameter[]): ScalarOverload {
  return { parameters, result: throughDouble };
}

export const UNARY_FLOAT: ScalarOverload = on('FLOAT');
export const BINARY_FLOAT: ScalarOverload = on('FLOAT', 'FLOAT');
export const FLOAT_TO_DIGITS: readonly ScalarOverload[] = [
  { parameters: ['FLOAT'], result: ([operand], name) => throughDouble([operand, constantExpr(0, INTEGER)], name) },
  on('FLOAT', 'INTEGER'),
];

export const NEAREST_FLOAT: ScalarFunction = internalScalar(
  'nearest float',
  [
    {
      parameters: ['DOUBLE'],
      result: FLOAT,
      run: ({ kernels, args, count, out }) => kernels.roundToFloats(args[0].data, false, 0, false, count, out),
    },
  ],
  { inDifference: 'rounding' },
);
