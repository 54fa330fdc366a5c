import { BIGINT, type SqlType, TINYINT } from '../../types/sql-type.js';
import { IntegerFunction } from '../../wasm/generated.js';
import { castTo } from '../coercion.js';
import { formatOf } from '../exact-type.js';
import { constantExpr } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { always, callExpr, type FunctionGroup, INTEGER_TYPES, type Overload } from './overload.js';

/** With a `failure`, it can fail for that reason. */
function combining(operation: IntegerFunction, types: readonly SqlType[], failure?: string): Overload[] {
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

const OVERFLOW = 'the result overflows its type';

export const INTEGER_FUNCTIONS: FunctionGroup = {
  '&': combining(IntegerFunction.And, INTEGER_TYPES),
  '|': combining(IntegerFunction.Or, INTEGER_TYPES),
  xor: combining(IntegerFunction.Xor, INTEGER_TYPES),
  '<<': combining(IntegerFunction.ShiftLeft, INTEGER_TYPES, `an operand is negative, or ${OVERFLOW}`),
  '>>': combining(IntegerFunction.ShiftRight, INTEGER_TYPES),
  '~': INTEGER_TYPES.map((type) => ({
    parameters: [type.name],
    result: ([value]) => callExpr('xor', type, [value, castTo(constantExpr(-1, TINYINT), type)]),
  })),
  bit_count: INTEGER_TYPES.map((type) => ({
    parameters: [type.name],
    result: TINYINT,
    run: ({ kernels, args, count, out }) => kernels.countSetBits(formatOf(type), args[0].data, count, out),
  })),
  gcd: combining(IntegerFunction.Gcd, [BIGINT], OVERFLOW),
  lcm: combining(IntegerFunction.Lcm, [BIGINT], OVERFLOW),
};
