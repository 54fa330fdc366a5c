// The overloads for BIT of the operators on integers.

import { BIGINT, BIT } from '../../../types/sql-type.js';
import { failingOnHost, onHost, refuse } from '../on-host.js';
import type { ScalarOverload } from '../scalar-function.js';

/** `operate` takes the codes of two digits, of which the last bit counts. */
function combiningBits(operate: (left: number, right: number) => number): (left: string, right: string) => string {
  return (left, right) =>
    left.length === right.length
      ? left.replace(/./g, (_, at: number) => String(operate(left.charCodeAt(at), right.charCodeAt(at)) & 1))
      : refuse('the lengths differ');
}

export const BIT_OPERATIONS = {
  and: combiningBits((left, right) => left & right),
  or: combiningBits((left, right) => left | right),
  xor: combiningBits((left, right) => left ^ right),
} as const;

export function onBits(operation: keyof typeof BIT_OPERATIONS): ScalarOverload {
  return failingOnHost(['BIT', 'BIT'], BIT, BIT_OPERATIONS[operation]);
}

export const FLIP_BITS: ScalarOverload = onHost(['BIT'], BIT, (bits: string) =>
  BIT_OPERATIONS.xor(bits, '1'.repeat(bits.length)),
);
export const COUNT_BITS: ScalarOverload = onHost(['BIT'], BIGINT, (bits: string) =>
  BigInt(bits.replaceAll('0', '').length),
);
export const SHIFT_BITS_LEFT: ScalarOverload = failingOnHost(['BIT', 'INTEGER'], BIT, (bits: string, by: number) =>
  by < 0 ? refuse('the count is negative') : bits.slice(by).padEnd(bits.length, '0'),
);
export const SHIFT_BITS_RIGHT: ScalarOverload = onHost(['BIT', 'INTEGER'], BIT, (bits: string, by: number) =>
  bits.slice(0, by < 0 ? 0 : Math.max(bits.length - by, 0)).padStart(bits.length, '0'),
);
