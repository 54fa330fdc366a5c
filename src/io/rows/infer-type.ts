import {
  BIGINT,
  BLOB,
  BOOLEAN,
  type DecimalType,
  DOUBLE,
  type SqlType,
  TIMESTAMP,
  VARCHAR,
} from '../../types/sql-type.js';
import { badValue } from '../data-column.js';
import { classOf, fitsBigint, flawOf, isBytes, POWERS_OF_TEN, WIDEST_INTEGER } from '../js-values.js';

// The kinds of value that a column holds, as bits.
const SAFE_INTEGER = 1;
const OTHER_NUMBER = 2;
const NARROW_BIGINT = 4;
const WIDE_BIGINT = 8;
const STRING = 16;
const TRUTH = 32;
const INSTANT = 64;
const BYTES = 128;
const NUMERIC = SAFE_INTEGER | OTHER_NUMBER | NARROW_BIGINT | WIDE_BIGINT;

/** A decimal of up to this many digits comes back from a double unchanged. */
const EXACT_DIGITS = 15;

/** The value must have no flaw. NULL is of no kind. */
function kindOf(value: unknown): number {
  if (typeof value === 'number')
    return Number.isSafeInteger(value) && !Object.is(value, -0) ? SAFE_INTEGER : OTHER_NUMBER;
  if (typeof value === 'string') return STRING;
  if (typeof value === 'bigint') return fitsBigint(value) ? NARROW_BIGINT : WIDE_BIGINT;
  if (typeof value === 'boolean') return TRUTH;
  if (value === null || value === undefined) return 0;
  return isBytes(value) ? BYTES : INSTANT;
}

function kindsOf(name: string, values: readonly unknown[]): number {
  let kinds = 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row] ?? null;
    const flaw = flawOf(value);
    if (flaw) throw badValue(name, row, `is ${flaw}`);
    kinds |= kindOf(value);
  }
  return kinds;
}

function isRoundedAsDouble(value: unknown): boolean {
  return typeof value === 'bigint' && BigInt(Number(value)) !== value;
}

/** The type that holds all the values exactly, if there is one. */
function commonType(values: readonly unknown[], kinds: number): SqlType | undefined {
  if (kinds === STRING) return VARCHAR;
  if (kinds === TRUTH) return BOOLEAN;
  if (kinds === INSTANT) return TIMESTAMP;
  if (kinds === BYTES) return BLOB;
  if (kinds & ~NUMERIC) return undefined;
  if (kinds & OTHER_NUMBER) return values.some(isRoundedAsDouble) ? undefined : DOUBLE;
  return kinds & WIDE_BIGINT ? WIDEST_INTEGER : BIGINT;
}

/** Whether multiplying each value by the scale gives the very digits that JavaScript prints for it. */
function scalesExactly(values: readonly unknown[], { precision, scale }: DecimalType): boolean {
  if (scale >= POWERS_OF_TEN.length) return false;
  const limit = POWERS_OF_TEN[Math.min(precision, EXACT_DIGITS)];
  return values.every((value) => {
    if (typeof value !== 'number') return kindOf(value) === 0;
    const digits = Math.round(value * POWERS_OF_TEN[scale]);
    return Math.abs(digits) < limit && digits / POWERS_OF_TEN[scale] === value;
  });
}

function describe(value: unknown): string {
  return `a ${typeof value === 'object' ? classOf(value) : typeof value}`;
}

function mixError(name: string, values: readonly unknown[], kinds: number): Error {
  const advice = 'Create the table first, to say which type is meant';
  if ((kinds & ~NUMERIC) === 0) {
    const problem = 'is a bigint that would be rounded to the DOUBLE that other rows need';
    return badValue(name, values.findIndex(isRoundedAsDouble), `${problem}. ${advice}`);
  }
  const first = values.findIndex(kindOf);
  const family = kindOf(values[first]) & NUMERIC ? NUMERIC : kindOf(values[first]);
  const odd = values.findIndex((value) => kindOf(value) & ~family);
  return badValue(
    name,
    odd,
    `is ${describe(values[odd])}, but row ${first + 1} is ${describe(values[first])}. ${advice}`,
  );
}

/**
 * The type in which JavaScript values enter the engine. Where they go into a `target` column and no other type holds
 * them all exactly, it is VARCHAR: text loses nothing, and can be cast to every type.
 */
export function inferType(name: string, values: readonly unknown[], target?: SqlType): SqlType {
  const kinds = kindsOf(name, values);
  if (kinds === 0) return target ?? VARCHAR;
  if (target?.name === 'VARCHAR') return VARCHAR;
  if (target?.name === 'DOUBLE' && (kinds & ~(SAFE_INTEGER | OTHER_NUMBER)) === 0) return DOUBLE;
  // A cast from DOUBLE would bring in the binary fraction's own digits: 0.1 must stay 0.1 at any scale.
  if (target?.name === 'DECIMAL' && kinds & OTHER_NUMBER) return scalesExactly(values, target) ? target : VARCHAR;
  const type = commonType(values, kinds) ?? (target && VARCHAR);
  if (!type) throw mixError(name, values, kinds);
  return type;
}
