import { StringViewLayout } from '../../bindings/generated.js';
import { MorselError } from '../../types/errors.js';
import type { DecimalType, SqlType } from '../../types/sql-type.js';
import {
  formatValue,
  fractionDigitsOf,
  isDateType,
  isDecimal,
  isHugeint,
  isInstant,
  isUhugeint,
  traitsOf,
  widthOf,
} from '../../types/sql-type.js';
import { inZone, UTC } from '../../types/time-zone.js';
import { isInfinite } from '../../types/value-text.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { readBytes, readValue } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';
import { MS_PER_DAY, POWERS_OF_TEN } from '../js-values.js';
import type { RowOptions } from './row-options.js';

/** Gives the JavaScript value of a row that is not NULL. */
export type CellReader = (heap: Heap, vector: FlatVector, row: number) => unknown;

/** How far from 1970 a Date reaches. */
const MAX_DATE_MS = 8.64e15;

/** A 64-bit integer without a BigInt. It is exact if it is a safe integer. */
function numberAt({ i32, u32 }: Heap, address: Pointer): number {
  const low = i32[address >>> 2];
  const high = i32[(address >>> 2) + 1];
  return high === low >> 31 ? low : high * 2 ** 32 + u32[address >>> 2];
}

const readInteger: CellReader = (heap, { data }, row) => heap.i32[(data >>> 2) + row];
const readBoolean: CellReader = (heap, { data }, row) => heap.i32[(data >>> 2) + row] !== 0;
const readDouble: CellReader = (heap, { data }, row) => heap.f64[(data >>> 3) + row];
const readBigint: CellReader = (heap, { data }, row) => heap.i64[(data >>> 3) + row];
const readBlob: CellReader = (heap, { data }, row) => readBytes(heap, data + row * StringViewLayout.byteLength);
const readAsText: CellReader = (heap, vector, row) => formatValue(vector.type, readValue(heap, vector, row));

const readNumberOrBigint: CellReader = (heap, vector, row) => {
  const value = numberAt(heap, vector.data + row * 8);
  return Number.isSafeInteger(value) ? value : readBigint(heap, vector, row);
};

/** An integer of 8 or 16 bytes, or a DECIMAL without its point, if that is a safe integer. */
function safeDigitsAt(heap: Heap, { type, data }: FlatVector, row: number): number | undefined {
  const isWide = widthOf(type) === 16;
  const address = data + row * (isWide ? 16 : 8);
  const digits = numberAt(heap, address);
  const isExact = Number.isSafeInteger(digits) && (!isWide || numberAt(heap, address + 8) === (digits < 0 ? -1 : 0));
  return isExact ? digits : undefined;
}

const readWholeNumber: CellReader = (heap, vector, row) =>
  safeDigitsAt(heap, vector, row) ?? readValue(heap, vector, row);

const readUhugeint: CellReader = (heap, vector, row) => {
  const value = readValue(heap, vector, row);
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
};

const readNearestNumber: CellReader = (heap, vector, row) => {
  const { scale = 0 } = vector.type as DecimalType;
  const digits = safeDigitsAt(heap, vector, row);
  // A division of two exact doubles rounds once. Anything else would round twice.
  if (digits !== undefined && scale < POWERS_OF_TEN.length) return digits / POWERS_OF_TEN[scale];
  return Number(`${readValue(heap, vector, row)}e-${scale}`);
};

function integerReaderOf(type: SqlType, bigints: RowOptions['bigints']): CellReader {
  if (bigints === 'string') return readAsText;
  if (isUhugeint(type) && bigints !== 'always') return readUhugeint;
  if (widthOf(type) === 16) return bigints === 'always' ? readValue : readWholeNumber;
  return bigints === 'always' ? readBigint : readNumberOrBigint;
}

/** A DECIMAL of scale 0 is an integer, and is given as a BIGINT is. */
function decimalReaderOf(type: DecimalType, { bigints, decimals }: RowOptions): CellReader {
  if (decimals === 'string') return readAsText;
  return type.scale > 0 ? readNearestNumber : integerReaderOf(type, bigints);
}

function millisecondsAt(heap: Heap, { type, data }: FlatVector, row: number): number {
  if (isDateType(type)) return heap.i32[(data >>> 2) + row] * MS_PER_DAY;
  const units = numberAt(heap, data + row * 8);
  const digits = fractionDigitsOf(type);
  if (digits <= 3) return units * POWERS_OF_TEN[3 - digits];
  const perMillisecond = POWERS_OF_TEN[digits - 3];
  if (Number.isSafeInteger(units)) return Math.floor(units / perMillisecond);
  const [exact, divisor] = [heap.i64[(data >>> 3) + row], BigInt(perMillisecond)];
  return isInfinite(exact) ? Infinity : Number((exact < 0n ? exact - divisor + 1n : exact) / divisor);
}

/** Outside the years 1 to 9999 it is in UTC. So the bounds of that range, which often stand for "never", stay inside it. */
const readInstantAsText: CellReader = (heap, vector, row) => {
  const local = readAsText(heap, vector, row) as string;
  return /^\d{4}-\S+ \d/.test(local) ? local : inZone(UTC.name, () => readAsText(heap, vector, row));
};

const readDate: CellReader = (heap, vector, row) => {
  const milliseconds = millisecondsAt(heap, vector, row);
  if (Math.abs(milliseconds) <= MAX_DATE_MS) return new Date(milliseconds);
  const value = `${vector.type.name} ${readAsText(heap, vector, row)}`;
  throw new MorselError('CONVERSION', `A Date cannot hold the ${value}. Use the option timestamps: 'string'`);
};

/** Strings are read faster together, as `RowsWriter` does. A nested value is text here, and `readCells` takes it apart. */
export function cellReaderOf(type: SqlType, options: RowOptions): CellReader {
  if (options.decimals === 'double' && (isDecimal(type) || isHugeint(type))) return readNearestNumber;
  switch (traitsOf(type).js) {
    case 'boolean':
      return readBoolean;
    case 'int32':
      return readInteger;
    case 'int64':
      return integerReaderOf(type, options.bigints);
    case 'decimal':
      return decimalReaderOf(type as DecimalType, options);
    case 'double':
      return readDouble;
    case 'string':
    case 'text':
    case 'nested':
      return readAsText;
    case 'bytes':
      return readBlob;
    case 'date':
      if (options.timestamps !== 'string') return readDate;
      return isInstant(type) ? readInstantAsText : readAsText;
  }
}
