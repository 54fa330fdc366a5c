import { IntegerFunction } from '../../../bindings/generated.js';
import { castTo } from '../../../expr/coercion.js';
import { formatOf, rangeOf } from '../../../expr/exact-type.js';
import { callExpr, constantExpr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { HUGEINT, isUnsigned, type SqlType } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { FLIP_BITS, onBits, SHIFT_BITS_LEFT, SHIFT_BITS_RIGHT } from '../bits/operators.js';
import type { ScalarFunction } from '../scalar-function.js';
import { always, INTEGER_TYPES, type ScalarOverload, scalar } from '../scalar-function.js';
import { onUhugeints, shiftCount } from './uhugeint.js';

/** The overloads of a function of two integers. If `failure` is given, the function can fail for that reason. */
export function combining(operation: IntegerFunction, types: readonly SqlType[], failure?: string): ScalarOverload[] {
  const run = (call: Invocation): void => {
    const { kernels, type, args, validity, count, out } = call;
    call.check(
      kernels.combineIntegers(operation, formatOf(type), args[0].data, args[1].data, validity, count, out),
      failure,
    );
  };
  const canFail = failure ? always : undefined;
  return types.map((type) => ({ parameters: [type.name, type.name], result: type, run, canFail }));
}

export const OVERFLOW = 'the result overflows its type';

export const INTEGER_FUNCTIONS: readonly ScalarFunction[] = [
  scalar('&', doc('The bits that are set in both.', '6 & 3'), [
    ...combining(IntegerFunction.And, INTEGER_TYPES),
    onUhugeints((left, right) => left & right),
    onBits('and'),
  ]),
  scalar('|', doc('The bits that are set in either.', '6 | 3'), [
    ...combining(IntegerFunction.Or, INTEGER_TYPES),
    onUhugeints((left, right) => left | right),
    onBits('or'),
  ]),
  scalar('xor', doc('The bits that are set in just one.', 'xor(6, 3)'), [
    ...combining(IntegerFunction.Xor, INTEGER_TYPES),
    onUhugeints((left, right) => left ^ right),
    onBits('xor'),
  ]),
  scalar('<<', doc('Shifts left. An overflow or a negative operand is an error.', '1 << 4'), [
    ...combining(IntegerFunction.ShiftLeft, INTEGER_TYPES, `an operand is negative, or ${OVERFLOW}`),
    onUhugeints((value, count) => value << shiftCount(count)),
    SHIFT_BITS_LEFT,
  ]),
  scalar('>>', doc('Shifts right, keeping the sign. A count outside the width gives 0.', '-16 >> 2'), [
    ...combining(IntegerFunction.ShiftRight, INTEGER_TYPES),
    onUhugeints((value, count) => value >> shiftCount(count)),
    SHIFT_BITS_RIGHT,
  ]),
  scalar('~', doc('Flips every bit.', '~6'), [
    ...INTEGER_TYPES.map(
      (type): ScalarOverload => ({
        parameters: [type.name],
        result: ([value]) =>
          callExpr('xor', type, [
            value,
            castTo(constantExpr(isUnsigned(type) ? rangeOf(type)[1] : -1n, HUGEINT), type),
          ]),
      }),
    ),
    onUhugeints((value) => BigInt.asUintN(128, ~value)),
    FLIP_BITS,
  ]),
];
