import { BOOLEAN, DOUBLE, type SqlType, TINYINT } from '../../types/sql-type.js';
import { DoubleTest, RealFunction } from '../../wasm/generated.js';
import { constantExpr, type Expr } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { callExpr, type FunctionGroup, type Overload, type Parameter } from './overload.js';

function real(operation: RealFunction, parameters: readonly Parameter[] = ['DOUBLE']): Overload[] {
  const run = ({ kernels, args: [first, second = first], count, out }: Invocation): void =>
    kernels.mapReals(operation, first.data, second.data, count, out);
  return [{ parameters, result: DOUBLE, run }];
}

function testing(test: DoubleTest, result: SqlType = BOOLEAN): Overload[] {
  const run = ({ kernels, args, count, out }: Invocation): void => kernels.testDoubles(test, args[0].data, count, out);
  return [{ parameters: ['DOUBLE'], result, run }];
}

const double = (value: number): Expr => constantExpr(value, DOUBLE);
const apply = (name: string, ...args: Expr[]): Expr => callExpr(name, DOUBLE, args);

function scaling(factor: number): Overload[] {
  return [{ parameters: ['DOUBLE'], result: ([angle]) => apply('*', angle, double(factor)) }];
}

let drawCount = 0;

const POWER = real(RealFunction.Power, ['DOUBLE', 'DOUBLE']);

export const MATH: FunctionGroup = {
  sign: testing(DoubleTest.Sign, TINYINT),
  isnan: testing(DoubleTest.IsNan),
  isinf: testing(DoubleTest.IsInfinite),
  isfinite: testing(DoubleTest.IsFinite),
  sqrt: real(RealFunction.Sqrt),
  cbrt: real(RealFunction.Cbrt),
  pow: POWER,
  power: POWER,
  '**': POWER,
  '^': POWER,
  exp: real(RealFunction.Exp),
  ln: real(RealFunction.Ln),
  log2: real(RealFunction.Log2),
  log10: real(RealFunction.Log10),
  log: [
    ...real(RealFunction.Log10),
    {
      parameters: ['DOUBLE', 'DOUBLE'],
      result: ([base, value]) => apply('/', apply('log', value), apply('log', base)),
    },
  ],
  sin: real(RealFunction.Sin),
  cos: real(RealFunction.Cos),
  tan: real(RealFunction.Tan),
  cot: [{ parameters: ['DOUBLE'], result: ([angle]) => apply('/', double(1), apply('tan', angle)) }],
  asin: real(RealFunction.Asin),
  acos: real(RealFunction.Acos),
  atan: real(RealFunction.Atan),
  atan2: real(RealFunction.Atan2, ['DOUBLE', 'DOUBLE']),
  sinh: real(RealFunction.Sinh),
  cosh: real(RealFunction.Cosh),
  tanh: real(RealFunction.Tanh),
  asinh: real(RealFunction.Asinh),
  acosh: real(RealFunction.Acosh),
  atanh: real(RealFunction.Atanh),
  pi: [{ parameters: [], result: () => double(Math.PI) }],
  degrees: scaling(180 / Math.PI),
  radians: scaling(Math.PI / 180),
  random: [
    {
      parameters: [],
      result: (args, name) => ({ kind: 'call', name, type: DOUBLE, args, draw: ++drawCount }),
      run: ({ kernels, count, out }) => kernels.fillRandom(Math.random(), count, out),
    },
  ],
};
