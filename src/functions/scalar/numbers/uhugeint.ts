import { UHUGEINT } from '../../../types/sql-type.js';
import { isUhugeintValue } from '../../../types/uhugeint.js';
import { failingOnHost, refuse } from '../on-host.js';
import type { ScalarOverload, ScalarParameter } from '../scalar-function.js';

/** An operation on one or two UHUGEINTs, as many as `compute` takes. */
export function onUhugeints(
  compute: (left: bigint, right: bigint) => bigint,
  parameters: readonly ScalarParameter[] = new Array(compute.length).fill('UHUGEINT'),
): ScalarOverload {
  return failingOnHost(parameters, UHUGEINT, (left: bigint, right: bigint) => {
    const result = compute(left, right);
    return isUhugeintValue(result) ? result : refuse('the result is out of range for UHUGEINT');
  });
}

export function divisor(value: bigint): bigint {
  return value || refuse('division by zero');
}

/** A shift by more than the width does what one by the width does. */
export function shiftCount(count: bigint): bigint {
  return count < 128n ? count : 128n;
}
