import { Physical, StringViewLayout } from '../../bindings/generated.js';
import { checkKeys } from '../../expr/nested-conversion.js';
import {
  BLOB,
  DATE,
  formatValue,
  isDateType,
  isDecimal,
  isFloating,
  isInstant,
  isInteger,
  isJson,
  isMap,
  isString,
  isStruct,
  isText,
  isUhugeint,
  physicalOf,
  type SqlType,
  TIMESTAMP,
  widthOf,
} from '../../types/sql-type.js';
import { blobOfBytes } from '../../types/value.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import { encodeStrings } from '../../wasm/encode-strings.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { allocateOffsets, packLists } from '../../wasm/lists.js';
import { bitmapBytes, type Scratch } from '../../wasm/scratch.js';
import { packStructs } from '../../wasm/structs.js';
import { vectorOf, writeBytes } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import type { DataColumn } from '../data-column.js';
import { isBytes, isDate, MS_PER_DAY, microsecondsOf, POWERS_OF_TEN } from '../js-values.js';
import { jsonOf } from './containers.js';
import { type Form, Inference } from './infer-type.js';

/** A chunk of nested values ends when it has this many parts. */
const CHUNK_PARTS = 2 ** 17;

/** The text that a cast to `target` reads as this value. */
function textOf(value: unknown, target?: SqlType): string {
  if (typeof value === 'string') return value;
  if (target && isJson(target)) return jsonOf(value);
  if (isBytes(value)) return formatValue(BLOB, blobOfBytes(value));
  if (isDate(value)) {
    if (target && isDateType(target)) return formatValue(DATE, Math.floor(value.getTime() / MS_PER_DAY));
    return formatValue(target && isInstant(target) ? target : TIMESTAMP, microsecondsOf(value));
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
  if (isUhugeint(type))
    return vectorOf(
      scratch,
      type,
      Array.from(values, (value) => BigInt((value ?? 0) as bigint)),
    ).data;
  return isString(type) ? writeBlobs(values, scratch) : writeNumbers(values, type, scratch);
}

/** The parts of all the values are written together, a level at a time. */
function writeVector(values: readonly unknown[], { type, target, parts }: Form, scratch: Scratch): FlatVector {
  const count = values.length;
  const validity = writeValidity(values, scratch);
  if (!parts) return new FlatVector(type, writeValues(values, type, target, scratch), validity);
  const taken = ({ take }: Form): unknown[] =>
    Array.from(values, (value) => (value === null || value === undefined ? null : take?.(value as never)));
  if (isStruct(type)) {
    const fields = parts.map((part) => writeVector(taken(part), part, scratch));
    return packStructs(type, fields, validity, count, scratch);
  }
  const offsets = allocateOffsets(count, scratch);
  const elements: unknown[] = [];
  for (const [row, list] of (taken(parts[0]) as (unknown[] | null)[]).entries()) {
    scratch.heap.set(offsets + row * 4, elements.length);
    if (list) for (let at = 0; at < list.length; at++) elements.push(list[at]);
  }
  scratch.heap.set(offsets + count * 4, elements.length);
  const lists = { offsets, count, elementCount: elements.length, elements: writeVector(elements, parts[0], scratch) };
  if (isMap(type)) checkKeys(lists, scratch);
  return packLists(type, lists, validity, scratch);
}

function rowsToRead(partCounts: Uint32Array, first: number): number {
  const end = Math.min(partCounts.length, first + MAX_CHUNK_ROWS);
  let row = first;
  for (let parts = 0; row < end && parts < CHUNK_PARTS; row++) parts += partCounts[row];
  return row - first;
}

/** A 0 for each value that is undefined, and a 1 for the others. Nothing if none is. */
export function givenRowsOf(values: readonly unknown[]): Uint8Array | undefined {
  if (!values.includes(undefined)) return undefined;
  const isGiven = new Uint8Array(values.length);
  for (let row = 0; row < values.length; row++) isGiven[row] = Number(values[row] !== undefined);
  return isGiven;
}

export function inferenceOf(name: string, values: readonly unknown[]): Inference {
  return new Inference(values, (row) => `Row ${row + 1} of column "${name}"`);
}

/** A column of JavaScript values, which must not change afterwards. Undefined is NULL. */
export function valuesColumn(name: string, values: readonly unknown[], target?: SqlType): DataColumn {
  const inference = inferenceOf(name, values);
  const form = inference.formFor(target);
  const { partCounts } = inference;
  return {
    name,
    type: form.type,
    length: values.length,
    open() {
      let next = 0;
      return {
        prepare: () => (partCounts ? rowsToRead(partCounts, next) : values.length - next),
        read(count, scratch) {
          const part = values.slice(next, next + count);
          next += count;
          return writeVector(part, form, scratch);
        },
      };
    },
  };
}
