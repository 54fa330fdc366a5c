import { DoubleTest, RealFunction } from '../../../bindings/generated.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { BOOLEAN, DOUBLE, type SqlType, TINYINT } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import type { ScalarFunction, ScalarOverload, ScalarParameter } from '../scalar-function.js';
import { scalar } from '../scalar-function.js';

export function real(operation: RealFunction, parameters: readonly ScalarParameter[] = ['DOUBLE']): ScalarOverload[] {
  const run = ({ kernels, args: [first, second = first], count, out }: Invocation): void =>
    kernels.mapReals(operation, first.data, second.data, count, out);
  return [{ parameters, result: DOUBLE, run }];
}

function testing(test: DoubleTest, result: SqlType = BOOLEAN): ScalarOverload[] {
  const run = ({ kernels, args, count, out }: Invocation): void => kernels.testDoubles(test, args[0].data, count, out);
  return [{ parameters: ['DOUBLE'], result, run }];
}

const double = (value: number): Expr => constantExpr(value, DOUBLE);
const apply = (name: string, ...args: Expr[]): Expr => callExpr(name, DOUBLE, args);

function scaling(factor: number): ScalarOverload[] {
  return [{ parameters: ['DOUBLE'], result: ([angle]) => apply('*', angle, double(factor)) }];
}

const POWER = real(RealFunction.Power, ['DOUBLE', 'DOUBLE']);

export const MATH: readonly ScalarFunction[] = [
  scalar('sign', doc('-1, 0 or 1.', 'sign(-2.5)'), testing(DoubleTest.Sign, TINYINT)),
  scalar('isnan', doc('Whether it is NaN.', 'isnan(0 / 0)'), testing(DoubleTest.IsNan)),
  scalar('isinf', doc('Whether it is infinite.', 'isinf(1 / 0)'), testing(DoubleTest.IsInfinite)),
  scalar('isfinite', doc('Whether it is neither NaN nor infinite.', 'isfinite(1 / 0)'), testing(DoubleTest.IsFinite)),
  scalar('sqrt', doc('The square root.', 'sqrt(6.25)'), real(RealFunction.Sqrt)),
  scalar('cbrt', doc('The cube root.', 'cbrt(-8)'), real(RealFunction.Cbrt)),
  scalar('pow power', doc('`**` as a function.', 'pow(2, 10)'), POWER),
  scalar('** ^', doc('Raises to a power.', '2 ** 10'), POWER),
  scalar('exp', doc('e to a power.', 'exp(0)'), real(RealFunction.Exp)),
  scalar('ln', doc('The natural logarithm.', 'ln(1)'), real(RealFunction.Ln)),
  scalar('log2', doc('The logarithm to base 2.', 'log2(1024)'), real(RealFunction.Log2)),
  scalar('log10', doc('The logarithm to base 10.', 'log10(1000)'), real(RealFunction.Log10)),
  scalar('log', doc('The logarithm to base 10, or to the base that comes first.', 'log(100, 10000)'), [
    ...real(RealFunction.Log10),
    {
      parameters: ['DOUBLE', 'DOUBLE'],
      result: ([base, value]) => apply('/', apply('log', value), apply('log', base)),
    },
  ]),
  scalar('sin', doc('The sine.', 'sin(0)'), real(RealFunction.Sin)),
  scalar('cos', doc('The cosine.', 'cos(0)'), real(RealFunction.Cos)),
  scalar('tan', doc('The tangent.', 'tan(0)'), real(RealFunction.Tan)),
  scalar('cot', doc('The cotangent.', 'cot(0)'), [
    { parameters: ['DOUBLE'], result: ([angle]) => apply('/', double(1), apply('tan', angle)) },
  ]),
  scalar('asin', doc('The inverse sine.', 'asin(0)'), real(RealFunction.Asin)),
  scalar('acos', doc('The inverse cosine.', 'acos(0)'), real(RealFunction.Acos)),
  scalar('atan', doc('The inverse tangent.', 'atan(0)'), real(RealFunction.Atan)),
  scalar(
    'atan2',
    doc('The angle of the point (y, x).', 'atan2(0, -1)'),
    real(RealFunction.Atan2, ['DOUBLE', 'DOUBLE']),
  ),
  scalar('pi', doc('π.', 'pi()'), [{ parameters: [], result: () => double(Math.PI) }]),
  scalar('degrees', doc('From radians to degrees.', 'degrees(pi())'), scaling(180 / Math.PI)),
  scalar('radians', doc('From degrees to radians.', 'radians(180)'), scaling(Math.PI / 180)),
];
