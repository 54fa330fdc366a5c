import { Rounding } from '../../bindings/generated.js';
import { formatOf, scaleOf } from '../../expr/exact-type.js';
import type { Expr } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import type { ScalarFunction, ScalarOverload } from './scalar-function.js';
import { internalScalar } from './scalar-function.js';

function rounding(direction: Rounding): ScalarOverload[] {
  const roundDecimal = ({ kernels, type, args: [{ type: from, data }], validity, count, out }: Invocation): void => {
    const dropped = scaleOf(from) - scaleOf(type);
    kernels.rescaleExact(formatOf(from), formatOf(type), dropped, 0, direction, data, validity, false, count, out);
  };
  const roundTimestamp = ({ kernels, args, count, out, scratch }: Invocation): void =>
    kernels.timestampsToDates(args[0].data, direction === Rounding.Ceil, count, scratch.allocate(count * 8), out);
  // Only `roundedBounds` knows what to round to.
  const result = ([value]: readonly Expr[]): Expr => value;
  return [
    { parameters: ['DECIMAL'], result, run: roundDecimal },
    { parameters: ['TIMESTAMP'], result, run: roundTimestamp },
    { parameters: ['TIMESTAMPTZ'], result, run: roundTimestamp },
  ];
}

export const BOUNDS: readonly ScalarFunction[] = [
  internalScalar('round down', rounding(Rounding.Floor)),
  internalScalar('round up', rounding(Rounding.Ceil)),
];
