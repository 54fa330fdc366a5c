import { castVector } from '../../expr/cast.js';
import { isJson, type SqlType, sameType, traitsOf, widthOf } from '../../types/sql-type.js';
import type { JsForm } from '../../types/type-traits.js';
import type { ReadRequest } from '../../wasm/chunk-reader.js';
import { bitmapBytes, type Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { scatterVector } from '../../wasm/vector-operations.js';
import { refusingLosses } from '../checked-column.js';
import { isBytes, isDate } from '../js-values.js';
import { valuesColumn } from '../rows/values-column.js';

const isNumber = (value: unknown): boolean => typeof value === 'number' || typeof value === 'bigint';
const isText = (value: unknown): boolean => typeof value === 'string';

/** The values that `rows` can give for a type. Text also stands for those that a number or a Date would round. */
const SUITS: Readonly<Record<JsForm, (value: unknown) => boolean>> = {
  boolean: (value) => typeof value === 'boolean',
  int32: isNumber,
  int64: isNumber,
  double: isNumber,
  decimal: (value) => isNumber(value) || isText(value),
  string: isText,
  text: isText,
  bytes: isBytes,
  date: (value) => isDate(value) || isText(value),
  nested: (value) => typeof value === 'object' && !(value instanceof Promise),
};

/** Whether a value that is not NULL is of the type's kind. Only converting it shows whether it is in range. */
export function suitsType(type: SqlType): (value: unknown) => boolean {
  return isJson(type) ? (value) => !(value instanceof Promise) : SUITS[traitsOf(type).js];
}

export function castIfNeeded(vector: Vector, type: SqlType, count: number, scratch: Scratch): Vector {
  return sameType(vector.type, type) ? vector : castVector(vector.flat(), type, false, count, scratch);
}

/** Converts a chunk's worth of values as `insert` does for a column of the type. */
export function toVector(name: string, values: readonly unknown[], type: SqlType, scratch: Scratch): FlatVector {
  const { heap, owner: arena } = scratch;
  const request: ReadRequest = { heap, arena, columns: [], wake: () => {} };
  const cursor = refusingLosses(valuesColumn(name, values, type), { name, type }).open(request);
  const read = (count: number): FlatVector => castIfNeeded(cursor.read(count, scratch), type, count, scratch).flat();
  const total = values.length;
  if (cursor.prepare() === total) return read(total);
  // Large nested values come in several pieces.
  const whole = new FlatVector(
    type,
    scratch.allocateZeroed(total * widthOf(type)),
    scratch.allocateZeroed(bitmapBytes(total)),
  );
  for (let first = 0, count = 0; first < total; first += count) {
    count = cursor.prepare();
    scatterVector(read(count), Selection.range(first, count, scratch).indices, count, whole, heap);
  }
  return whole;
}
