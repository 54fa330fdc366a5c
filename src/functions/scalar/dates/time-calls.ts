// What the functions of dates and times have in common.

import { callExpr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { isAnyTimestamp, type SqlType } from '../../../types/sql-type.js';
import type { Pointer } from '../../../wasm/heap.js';
import { always, type ScalarOverload, type ScalarParameter } from '../scalar-function.js';

/** An overload whose kernel returns the row that failed, or -1. Without a reason, that is an overflow. */
export function checked(
  parameters: readonly ScalarParameter[],
  result: ScalarOverload['result'],
  kernel: (call: Invocation) => number,
  reason?: string,
): ScalarOverload {
  return { parameters, result, run: (call) => call.check(kernel(call), reason), canFail: always };
}

/** Runs a function whose result is its argument's eight bytes, read as another type. */
export function copy({ kernels, args, count, out }: Invocation): void {
  kernels.copyBytes(out, args[0].data, count * 8);
}

/** The overloads, and each again with its two arguments the other way round. */
export function inEitherOrder(overloads: readonly ScalarOverload[]): ScalarOverload[] {
  const swapped = overloads
    .filter(({ parameters }) => parameters[0] !== parameters[1])
    .map(
      ({ parameters, result }): ScalarOverload => ({
        parameters: parameters.toReversed(),
        result: (args, name) =>
          typeof result === 'function'
            ? result(args.toReversed(), name, {})
            : callExpr(name, result, args.toReversed()),
      }),
    );
  return [...overloads, ...swapped];
}

/**
 * Runs a kernel that makes the rows of infinite values NULL. They are rare, and later kernels are faster without a
 * bitmap.
 */
export function withoutInfinite(call: Invocation, drop: (validity: Pointer) => void): void {
  drop(call.writableValidity());
  if (call.kernels.countBits(call.validity, call.count) === call.count) call.validity = 0;
}

/** Makes the result NULL where an argument that is a timestamp is infinite. */
export function dropInfinite(call: Invocation): void {
  withoutInfinite(call, (validity) => {
    for (const { type, data } of call.args)
      if (isAnyTimestamp(type)) call.kernels.dropInfinite(data, validity, call.count);
  });
}

/** An overload of one TIMESTAMP that is NULL for the infinities. */
export function ofFinite(result: SqlType, run: (call: Invocation, timestamps: Pointer) => void): ScalarOverload {
  return {
    parameters: ['TIMESTAMP'],
    result,
    run(call) {
      dropInfinite(call);
      run(call, call.args[0].data);
    },
  };
}
