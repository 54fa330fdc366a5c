// The casts that keep a value's bits: between BIT and numbers or BLOBs, and between UUID and BLOB or UHUGEINT.

import { bitsOfBlob, blobOfBits } from '../types/bits.js';
import {
  isBoolean,
  isFloating,
  isSinglePrecision,
  isUhugeint,
  isUnsigned,
  type SqlType,
  traitsOf,
  widthOf,
} from '../types/sql-type.js';
import { TOP_BIT } from '../types/uhugeint.js';
import { uuidBytes, uuidOfBits } from '../types/uuid.js';
import { blobOfBytes, type Value } from '../types/value.js';
import { byValue, type Conversion } from './conversion.js';

const view = new DataView(new ArrayBuffer(8));

function bitCountOf(type: SqlType): number {
  if (isFloating(type)) return isSinglePrecision(type) ? 32 : 64;
  return Math.max(Number(traitsOf(type).bits) & ~7, 8);
}

function bitsOfNumber(value: number | bigint, type: SqlType): string {
  const count = bitCountOf(type);
  if (isFloating(type)) view[count > 32 ? 'setFloat64' : 'setFloat32'](8 - count / 8, Number(value));
  return BigInt.asUintN(count, isFloating(type) ? view.getBigUint64(0) : BigInt(value))
    .toString(2)
    .padStart(count, '0');
}

function numberOfBits(bits: string, _: SqlType, type: SqlType): Value | undefined {
  const count = bitCountOf(type);
  if (bits.length > count) return undefined;
  const whole = BigInt(`0b${bits}`);
  if (isFloating(type)) {
    view.setBigUint64(0, whole);
    return count > 32 ? view.getFloat64(0) : view.getFloat32(4);
  }
  const value = isUnsigned(type) ? whole : BigInt.asIntN(count, whole);
  return isBoolean(type) ? Number(whole > 0n) : widthOf(type) > 4 ? value : Number(value);
}

export const UUID_TO_NUMBER: Conversion = byValue((uuid: bigint, _, to) =>
  isUhugeint(to) ? uuid + TOP_BIT : undefined,
);
export const NUMBER_TO_UUID: Conversion = byValue((value: bigint, from) =>
  isUhugeint(from) ? value - TOP_BIT : undefined,
);
export const NUMBER_TO_BITS: Conversion = byValue(bitsOfNumber);
export const BITS_TO_NUMBER: Conversion = byValue(numberOfBits);
export const BLOB_TO_BITS: Conversion = byValue((blob: string) => bitsOfBlob(blob) || undefined);
export const BITS_TO_BLOB: Conversion = byValue(blobOfBits);
export const BLOB_TO_UUID: Conversion = byValue((blob: string) =>
  blob.length === 16 ? uuidOfBits(bitsOfBlob(blob)) : undefined,
);
export const UUID_TO_BLOB: Conversion = byValue((uuid: bigint) => blobOfBytes(uuidBytes(uuid)));
