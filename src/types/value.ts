import type { SqlType } from './sql-type.js';

/**
 * One SQL value in the form that a vector holds it:
 * - number: BOOLEAN (0 or 1), TINYINT to INTEGER, DATE (days since 1970), DOUBLE, FLOAT (rounded to 32 bits)
 * - bigint: BIGINT, TIMESTAMP and TIMESTAMPTZ (microseconds since 1970), TIME (since midnight),
 *   DECIMAL (times 10 ** scale), INTERVAL (see interval.ts)
 * - string: VARCHAR, BLOB (a character for each byte)
 */
export type Value = number | bigint | string | null;

export interface TypedValue {
  readonly type: SqlType;
  readonly value: Value;
}

export function blobOfBytes(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
}

export function bytesOfBlob(blob: string): Uint8Array {
  return Uint8Array.from(blob, (character) => character.charCodeAt(0));
}

/** One of each set of equal values, in the order of their first appearance. */
export function distinctValues(type: SqlType, values: readonly Value[]): Value[] {
  // A Map takes -0 for 0 already. Intervals are equal when their lengths are.
  const keyOf = (value: Value): Value => (type.name === 'INTERVAL' && value !== null ? BigInt(value) >> 64n : value);
  return [...new Map(values.map((value) => [keyOf(value), value])).values()];
}
