import { MorselError } from '../types/errors.js';
import {
  type DecimalType,
  decimal,
  isBoolean,
  isDecimal,
  isInteger,
  isUnsigned,
  MAX_DECIMAL_PRECISION,
  SIGNED_TYPES,
  type SqlType,
  traitsOf,
} from '../types/sql-type.js';

/** The types that hold a whole number times a power of ten. A BOOLEAN converts like one. */
export function isExact(type: SqlType): boolean {
  return isDecimal(type) || isInteger(type);
}

export function scaleOf(type: SqlType): number {
  return isDecimal(type) ? type.scale : 0;
}

/** The type must be an integer, a floating type or BOOLEAN. */
export function bitsOf(type: SqlType): number {
  const { bits } = traitsOf(type);
  if (bits === undefined) throw new MorselError('INTERNAL', `${type.name} has no bits`);
  return bits;
}

/** How kernels know an exact type: see assembly/scalar/exact-format.ts. */
export function formatOf(type: SqlType): number {
  return isDecimal(type) ? type.precision : -bitsOf(type);
}

/** The narrowest DECIMAL that holds every value of an exact type. None holds a HUGEINT of 39 digits. */
export function asDecimal(type: SqlType): DecimalType {
  return isDecimal(type)
    ? type
    : decimal(Math.min(Math.ceil((bitsOf(type) - 1) * Math.log10(2)), MAX_DECIMAL_PRECISION), 0);
}

/** The digits before and after the point that hold every value of two exact types. */
export function digitsOfBoth(left: SqlType, right: SqlType): { wholeDigits: number; scale: number } {
  const [a, b] = [asDecimal(left), asDecimal(right)];
  return { wholeDigits: Math.max(a.precision - a.scale, b.precision - b.scale), scale: Math.max(a.scale, b.scale) };
}

/** The nearest doubles, which `10 ** n` does not always give. */
export const POWERS_OF_TEN: readonly number[] = Array.from({ length: 39 }, (_, exponent) => Number(`1e${exponent}`));

/** Where the values of an exact type end. */
function limitOf(type: SqlType): number {
  return isDecimal(type) ? POWERS_OF_TEN[type.precision - type.scale] : 2 ** (bitsOf(type) - 1);
}

/** Whether every value of one exact type converts to the other, if need be by rounding, which may carry. */
export function alwaysFits(from: SqlType, to: SqlType): boolean {
  if (isUnsigned(to) && !isUnsigned(from) && !isBoolean(from)) return false;
  return scaleOf(to) < scaleOf(from) ? limitOf(from) < limitOf(to) : limitOf(from) <= limitOf(to);
}

/** The least and the greatest value of an exact type, times 10 ** scale. */
export function rangeOf(type: SqlType): [least: bigint, greatest: bigint] {
  const greatest = (isDecimal(type) ? 10n ** BigInt(type.precision) : 1n << BigInt(bitsOf(type) - 1)) - 1n;
  return [isDecimal(type) ? -greatest : isUnsigned(type) ? 0n : ~greatest, greatest];
}

/** `scaled` is a value times 10 ** scale. */
export function holds(type: SqlType, scaled: bigint): boolean {
  const [least, greatest] = rangeOf(type);
  return least <= scaled && scaled <= greatest;
}

/** The narrowest integer type that holds two others. */
export function commonInteger(left: SqlType, right: SqlType): SqlType | undefined {
  return [left, right, ...SIGNED_TYPES].find((type) => alwaysFits(left, type) && alwaysFits(right, type));
}
