/// <reference lib="es2024.string" />

import { BIGINT, decimal, HUGEINT, MAX_DECIMAL_PRECISION, type SqlType, UHUGEINT } from '../types/sql-type.js';
import { TOP_BIT } from '../types/uhugeint.js';

export const MS_PER_DAY = 86_400_000;
/** The powers of ten that a double holds exactly. */
export const POWERS_OF_TEN: readonly number[] = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
/** Bigints beyond 64 bits take this type, unless they have 39 digits. */
export const WIDEST_INTEGER: SqlType = decimal(MAX_DECIMAL_PRECISION, 0);

const DECIMAL_LIMIT = 10n ** BigInt(MAX_DECIMAL_PRECISION);

/** The built-in class of a value, such as `Date` or `Undefined`. Unlike `instanceof`, it holds across realms. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

export function isDate(value: unknown): value is Date {
  return value instanceof Date || classOf(value) === 'Date';
}

export function isBytes(value: unknown): value is Uint8Array {
  return classOf(value) === 'Uint8Array';
}

export function typeOfBigint(value: bigint): SqlType {
  if (BigInt.asIntN(64, value) === value) return BIGINT;
  if (value >= TOP_BIT) return UHUGEINT;
  return -DECIMAL_LIMIT < value && value < DECIMAL_LIMIT ? WIDEST_INTEGER : HUGEINT;
}

export function microsecondsOf(date: Date): bigint {
  return BigInt(date.getTime()) * 1000n;
}

/** What a value without parts is, for a message, if no SQL value stands for it exactly. */
export function flawOf(value: unknown): string | undefined {
  switch (typeof value) {
    case 'boolean':
    case 'number':
      return undefined;
    case 'string':
      return value.isWellFormed() ? undefined : 'a string with a lone surrogate, which UTF-8 cannot hold';
    case 'bigint':
      return value >= -TOP_BIT && value < 2n * TOP_BIT ? undefined : 'a bigint of more than 128 bits';
    default:
      if (isDate(value)) return Number.isNaN(value.getTime()) ? 'an invalid Date' : undefined;
      if (value === null || isBytes(value)) return undefined;
      return `${value === undefined ? value : `of type ${classOf(value)}`}, not null, a boolean, a number, a bigint, a string, a Date, an array, a Map or an object with fields`;
  }
}
