// A FLOAT is computed as a DOUBLE and then rounded, which for arithmetic gives the very result of 32-bit hardware.

import { DOUBLE, FLOAT, INTEGER } from '../../types/sql-type.js';
import { castTo } from '../coercion.js';
import { constantExpr, type Expr } from '../expr.js';
import { callExpr, type FunctionGroup, type Overload, type Parameter } from './overload.js';

function throughDouble(args: readonly Expr[], name: string): Expr {
  const widened = args.map((arg) => (arg.type.name === 'FLOAT' ? castTo(arg, DOUBLE) : arg));
  return callExpr('nearest float', FLOAT, [callExpr(name, DOUBLE, widened)]);
}

function on(...parameters: Parameter[]): Overload {
  return { parameters, result: throughDouble };
}

const UNARY = on('FLOAT');
const BINARY = on('FLOAT', 'FLOAT');
const TO_DIGITS: readonly Overload[] = [
  { parameters: ['FLOAT'], result: ([operand], name) => throughDouble([operand, constantExpr(0, INTEGER)], name) },
  on('FLOAT', 'INTEGER'),
];

export const FLOAT_FUNCTIONS: FunctionGroup = {
  '+': [BINARY, { parameters: ['FLOAT'], result: ([operand]) => operand }],
  '-': [BINARY, UNARY],
  '*': [BINARY],
  '/': [BINARY],
  '//': [BINARY],
  '%': [BINARY],
  abs: [UNARY],
  floor: [UNARY],
  ceil: [UNARY],
  ceiling: [UNARY],
  round: TO_DIGITS,
  trunc: TO_DIGITS,
  'nearest float': [
    {
      parameters: ['DOUBLE'],
      result: FLOAT,
      run: ({ kernels, args, count, out }) => kernels.roundToFloats(args[0].data, false, 0, false, count, out),
    },
  ],
};
