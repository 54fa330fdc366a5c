import { IS_FALSE, IS_TRUE, Rounding } from '../bindings/generated.js';
import { MorselError } from '../types/errors.js';
import {
  isBoolean,
  isDateType,
  isFloating,
  isNumeric,
  isText,
  isTimeOfDay,
  isTimestamp,
  physicalOf,
  type SqlType,
  typeText,
  widthOf,
} from '../types/sql-type.js';
import { bitmapBytes, type Scratch } from '../wasm/scratch.js';
import { readValue } from '../wasm/values.js';
import { FlatVector } from '../wasm/vector.js';
import { compareVectors } from '../wasm/vector-operations.js';
import { describeValue } from './describe.js';
import { alwaysFits, formatOf, POWERS_OF_TEN, scaleOf } from './exact-type.js';
import { Invocation } from './invocation.js';
import { formatText, parseText } from './text-conversion.js';

export function isNumberLike(type: SqlType): boolean {
  return isNumeric(type) || isBoolean(type);
}

export function castCanFail(from: SqlType, to: SqlType): boolean {
  if (isText(to)) return false;
  if (!isNumberLike(from) || !isNumberLike(to)) return !isTimestamp(from) || !(isDateType(to) || isTimestamp(to));
  if (to.name === 'FLOAT') return from.name === 'DOUBLE';
  if (to.name === 'DOUBLE' || isBoolean(to)) return false;
  return isFloating(from) || !alwaysFits(from, to);
}

/** Whether a vector of one type is, as it stands, a vector of the other. */
function isRelabelling(from: SqlType, to: SqlType): boolean {
  const isSameForm = physicalOf(from) === physicalOf(to) && scaleOf(from) === scaleOf(to);
  return isSameForm && !isBoolean(to) && !castCanFail(from, to);
}

/** Returns the row that failed, or -1. */
function convertNumbers({ kernels, args, type, validity, count, out, scratch }: Invocation, orNull: boolean): number {
  const [{ type: from, data }] = args;
  if (isBoolean(type)) {
    const zeros = scratch.allocateZeroed(count * widthOf(from));
    compareVectors('<>', args[0], new FlatVector(from, zeros, 0), count, out, scratch.heap);
    return -1;
  }
  if (isFloating(type)) {
    if (isFloating(from)) return kernels.roundToFloats(data, true, validity, orNull, count, out);
    kernels.exactToDoubles(formatOf(from), scaleOf(from), POWERS_OF_TEN[scaleOf(from)], data, count, out);
    return type.name === 'FLOAT' ? kernels.roundToFloats(out, false, 0, false, count, out) : -1;
  }
  const format = formatOf(type);
  if (isFloating(from)) {
    return kernels.doublesToExact(format, POWERS_OF_TEN[scaleOf(type)], data, validity, orNull, count, out);
  }
  const dropped = Math.max(scaleOf(from) - scaleOf(type), 0);
  const added = Math.max(scaleOf(type) - scaleOf(from), 0);
  return kernels.rescaleExact(
    formatOf(from),
    format,
    dropped,
    added,
    Rounding.HalfAway,
    data,
    validity,
    orNull,
    count,
    out,
  );
}

/** Returns the row that failed, or -1. */
function convert(cast: Invocation, orNull: boolean): number {
  const { kernels, args, type, validity, count, out, scratch } = cast;
  const [{ type: from, data }] = args;
  if (isNumberLike(from) && isNumberLike(type)) return convertNumbers(cast, orNull);
  if (isDateType(from) && isTimestamp(type)) return kernels.datesToTimestamps(data, validity, orNull, count, out);
  if (isTimestamp(from) && isTimeOfDay(type)) return kernels.timestampsToTimes(data, validity, orNull, count, out);
  if (isTimestamp(from) && isDateType(type)) {
    kernels.timestampsToDates(data, false, count, scratch.allocate(count * 8), out);
    return -1;
  }
  // Between unrelated types only NULL converts.
  cast.validity = scratch.allocateZeroed(bitmapBytes(count));
  return !orNull && kernels.keepRows(IS_FALSE | IS_TRUE, data, validity, 0, count, out) > 0
    ? scratch.heap.get(out)
    : -1;
}

function castError(source: FlatVector, row: number, type: SqlType, scratch: Scratch): MorselError {
  const value = describeValue(source.type, readValue(scratch.heap, source, row));
  const reason = isNumberLike(source.type) && isNumberLike(type) ? ': it is out of range' : '';
  return new MorselError('CONVERSION', `Could not convert ${value} to ${typeText(type)}${reason}`);
}

export function castVector(
  source: FlatVector,
  type: SqlType,
  orNull: boolean,
  count: number,
  scratch: Scratch,
): FlatVector {
  if (isText(type)) return formatText(source, count, scratch);
  if (isText(source.type)) {
    const { vector, failedRow } = parseText(source, count, type, scratch, orNull);
    if (failedRow >= 0) throw castError(source, failedRow, type, scratch);
    return vector;
  }
  if (isRelabelling(source.type, type)) return new FlatVector(type, source.data, source.validity);
  const cast = new Invocation({ kind: 'cast', type, orNull, args: [] }, [source], count, scratch);
  if (orNull) cast.writableValidity();
  const failedRow = convert(cast, orNull);
  if (failedRow >= 0) throw castError(source, failedRow, type, scratch);
  return cast.result();
}
