import { Physical, StringViewLayout } from '../../bindings/generated.js';
import {
  BLOB,
  DATE,
  formatValue,
  isDecimal,
  isFloating,
  isInteger,
  isString,
  isText,
  physicalOf,
  type SqlType,
  TIMESTAMP,
  widthOf,
} from '../../types/sql-type.js';
import { blobOfBytes } from '../../types/value.js';
import { encodeStrings } from '../../wasm/encode-strings.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { bitmapBytes, type Scratch } from '../../wasm/scratch.js';
import { writeBytes } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import type { DataColumn } from '../data-column.js';
import { isBytes, isDate, MS_PER_DAY, microsecondsOf, POWERS_OF_TEN } from '../js-values.js';
import { inferType } from './infer-type.js';

/** The text that a cast to `target` reads as this value. */
function textOf(value: unknown, target?: SqlType): string {
  if (typeof value === 'string') return value;
  if (isBytes(value)) return formatValue(BLOB, blobOfBytes(value));
  if (isDate(value)) {
    if (target?.name === 'DATE') return formatValue(DATE, Math.floor(value.getTime() / MS_PER_DAY));
    return formatValue(TIMESTAMP, microsecondsOf(value));
  }
  // JavaScript prints 2 ** 60 with zeros for its last digits, and -0 without its sign.
  if (target && isFloating(target) && Object.is(value, -0)) return '-0';
  const needsAllDigits = target && (isInteger(target) || isFloating(target)) && Number.isInteger(value);
  return String(needsAllDigits ? BigInt(value as number) : value);
}

/** A safe integer is split into its halves, which is faster than making a BigInt. */
function writeInteger({ i32, i64 }: Heap, address: Pointer, value: number | bigint, isWide: boolean): void {
  if (typeof value === 'number') {
    i32[address >>> 2] = value;
    i32[(address >>> 2) + 1] = Math.floor(value / 2 ** 32);
  } else {
    i64[address >>> 3] = value;
  }
  if (isWide) i64[(address >>> 3) + 1] = BigInt(value) >> 64n;
}

function writeNumbers(values: readonly unknown[], type: SqlType, scratch: Scratch): Pointer {
  const { heap } = scratch;
  const physical = physicalOf(type);
  const width = widthOf(type);
  const factor = isDecimal(type) ? POWERS_OF_TEN[type.scale] : 1;
  const data = scratch.allocateZeroed(values.length * width);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const address = data + row * width;
    if (value === null || value === undefined) continue;
    if (physical === Physical.F64) heap.f64[address >>> 3] = Number(value);
    else if (physical === Physical.I32) heap.i32[address >>> 2] = Number(value);
    else if (typeof value === 'number') writeInteger(heap, address, Math.round(value * factor), width === 16);
    else writeInteger(heap, address, typeof value === 'bigint' ? value : microsecondsOf(value as Date), width === 16);
  }
  return data;
}

function writeValidity(values: readonly unknown[], scratch: Scratch): Pointer {
  if (!values.includes(null) && !values.includes(undefined)) return 0;
  const validity = scratch.allocateZeroed(bitmapBytes(values.length));
  for (let row = 0; row < values.length; row++) {
    if (values[row] !== null && values[row] !== undefined) scratch.heap.u8[validity + (row >>> 3)] |= 1 << (row & 7);
  }
  return validity;
}

function writeStrings(values: readonly unknown[], target: SqlType | undefined, scratch: Scratch): Pointer {
  const strings = new Array<string>(values.length);
  for (let row = 0; row < values.length; row++) strings[row] = textOf(values[row] ?? '', target);
  return encodeStrings(strings, scratch);
}

function writeBlobs(values: readonly unknown[], scratch: Scratch): Pointer {
  const views = scratch.allocateZeroed(values.length * StringViewLayout.byteLength);
  for (const [row, value] of values.entries())
    if (value) writeBytes(scratch, views + row * StringViewLayout.byteLength, value as Uint8Array);
  return views;
}

function writeValues(
  values: readonly unknown[],
  type: SqlType,
  target: SqlType | undefined,
  scratch: Scratch,
): Pointer {
  if (isText(type)) return writeStrings(values, target, scratch);
  return isString(type) ? writeBlobs(values, scratch) : writeNumbers(values, type, scratch);
}

/** A 0 for each value that is undefined, and a 1 for the others. Nothing if none is. */
export function givenRowsOf(values: readonly unknown[]): Uint8Array | undefined {
  if (!values.includes(undefined)) return undefined;
  const isGiven = new Uint8Array(values.length);
  for (let row = 0; row < values.length; row++) isGiven[row] = Number(values[row] !== undefined);
  return isGiven;
}

/** A column of JavaScript values, which must not change afterwards. Undefined is NULL. */
export function valuesColumn(name: string, values: readonly unknown[], target?: SqlType): DataColumn {
  const type = inferType(name, values, target);
  return {
    name,
    type,
    length: values.length,
    open() {
      let next = 0;
      return {
        prepare: () => values.length - next,
        read(count, scratch) {
          const part = values.slice(next, next + count);
          next += count;
          return new FlatVector(type, writeValues(part, type, target, scratch), writeValidity(part, scratch));
        },
      };
    },
  };
}
