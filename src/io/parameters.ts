import { MorselError } from '../types/errors.js';
import type { TypedValue } from '../types/sql-type.js';
import { BIGINT, BLOB, BOOLEAN, DOUBLE, INTEGER, NULL_TYPE, TIMESTAMP, VARCHAR } from '../types/sql-type.js';
import { blobOfBytes } from '../types/value.js';
import { fitsBigint, flawOf, isBytes, isDate, microsecondsOf, WIDEST_INTEGER } from './js-values.js';

function typedNumber(value: number): TypedValue {
  if (!Number.isSafeInteger(value) || Object.is(value, -0)) return { type: DOUBLE, value };
  return (value | 0) === value ? { type: INTEGER, value } : { type: BIGINT, value: BigInt(value) };
}

/** `position` counts from 1, as in `$1`. Equal types are the same object. */
export function toTypedValue(value: unknown, position: number): TypedValue {
  const flaw = flawOf(value);
  if (flaw) throw new MorselError('CONVERSION', `Parameter $${position} is ${flaw}`);
  switch (typeof value) {
    case 'number':
      return typedNumber(value);
    case 'string':
      return { type: VARCHAR, value };
    case 'bigint':
      return { type: fitsBigint(value) ? BIGINT : WIDEST_INTEGER, value };
    case 'boolean':
      return { type: BOOLEAN, value: Number(value) };
    default:
      if (isBytes(value)) return { type: BLOB, value: blobOfBytes(value) };
      return isDate(value) ? { type: TIMESTAMP, value: microsecondsOf(value) } : { type: NULL_TYPE, value: null };
  }
}
