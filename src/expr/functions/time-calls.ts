// What the functions of dates and times have in common.

import type { SqlType } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Invocation } from '../invocation.js';
import { always, callExpr, type Overload, type Parameter } from './overload.js';

/** An overload whose kernel returns the row that failed, or -1. Without a reason, that is an overflow. */
export function checked(
  parameters: readonly Parameter[],
  result: Overload['result'],
  kernel: (call: Invocation) => number,
  reason?: string,
): Overload {
  return { parameters, result, run: (call) => call.check(kernel(call), reason), canFail: always };
}

/** The overloads, and each again with its two arguments the other way round. */
export function inEitherOrder(overloads: readonly Overload[]): Overload[] {
  const swapped = overloads
    .filter(({ parameters }) => parameters[0] !== parameters[1])
    .map(
      ({ parameters, result }): Overload => ({
        parameters: parameters.toReversed(),
        result: (args, name) =>
          typeof result === 'function' ? result(args.toReversed(), name) : callExpr(name, result, args.toReversed()),
      }),
    );
  return [...overloads, ...swapped];
}

/** For a kernel that makes the rows of infinite values NULL. They are rare, and later kernels are faster without a bitmap. */
export function withoutInfinite(call: Invocation, drop: (validity: Pointer) => void): void {
  drop(call.writableValidity());
  if (call.kernels.countBits(call.validity, call.count) === call.count) call.validity = 0;
}

/** Makes the result NULL where a TIMESTAMP argument is infinite. */
export function dropInfinite(call: Invocation): void {
  withoutInfinite(call, (validity) => {
    for (const { type, data } of call.args)
      if (type.name === 'TIMESTAMP') call.kernels.dropInfinite(data, validity, call.count);
  });
}

/** An overload of one TIMESTAMP that is NULL for the infinities. */
export function ofFinite(result: SqlType, run: (call: Invocation, timestamps: Pointer) => void): Overload {
  return {
    parameters: ['TIMESTAMP'],
    result,
    run(call) {
      dropInfinite(call);
      run(call, call.args[0].data);
    },
  };
}
