import {
  BIGINT,
  BLOB,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  FLOAT,
  INTEGER,
  INTERVAL,
  isTimestamp,
  MAX_DECIMAL_PRECISION,
  SMALLINT,
  type SqlType,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  TINYINT,
  VARCHAR,
} from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { widthOf } from '../../wasm/physical.js';
import { type ArrowType, FloatPrecision, TypeId } from './arrow-shapes.js';
import type { DataSlice } from './data-slice.js';
import { checkText, decodePackedStrings, decodeStringViews, type ViewBuffers } from './string-decoders.js';

/** How values of one Arrow type become those of a vector. */
export interface Decoder {
  readonly type: SqlType;
  decode(slice: DataSlice, viewBuffers: ViewBuffers): Pointer;
}

const TimeUnit = { Second: 0, Millisecond: 1, Microsecond: 2, Nanosecond: 3 } as const;
const DateUnit = { Day: 0, Millisecond: 1 } as const;

/** By bit width. An unsigned integer takes the type of twice its width. */
const INTEGER_TYPES: Record<number, SqlType | undefined> = {
  8: TINYINT,
  16: SMALLINT,
  32: INTEGER,
  64: BIGINT,
  128: decimal(20, 0),
};

function integerDecoder({ bitWidth = 0, isSigned = false }: ArrowType): Decoder | undefined {
  const type = INTEGER_TYPES[isSigned ? bitWidth : bitWidth * 2];
  if (!type || bitWidth < 8 || bitWidth > 64) return undefined;
  return {
    type,
    decode: (slice) => slice.resize(slice.copyValues(bitWidth / 8), bitWidth / 8, isSigned, widthOf(type)),
  };
}

function decimalDecoder({ bitWidth = 128, precision = 0, scale = 0 }: ArrowType): Decoder | undefined {
  if (bitWidth !== 128 || scale < 0 || precision < Math.max(scale, 1) || precision > MAX_DECIMAL_PRECISION) {
    return undefined;
  }
  const type = decimal(precision, scale);
  return {
    type,
    decode(slice) {
      const values = slice.copyValues(16);
      const wide = slice.heap.kernels.findWideDecimal(values, slice.validity, slice.count, precision);
      slice.check(wide, `has more than the ${precision} digits of its type`);
      return slice.resize(values, 16, true, widthOf(type));
    },
  };
}

/** Zeros, enough for values of any width. */
function decodeNulls({ scratch, count }: DataSlice): Pointer {
  return scratch.allocateZeroed(count * 16);
}

function decodeFloats(slice: DataSlice): Pointer {
  const doubles = slice.scratch.allocate(slice.count * 8);
  slice.heap.kernels.widenFloats(slice.copyValues(4), slice.count, doubles);
  return doubles;
}

function decodeBooleans(slice: DataSlice): Pointer {
  const values = slice.scratch.allocate(slice.count * 4);
  slice.heap.kernels.unpackBooleans(slice.copyBits(slice.data.values), slice.count, values);
  return values;
}

function decodeTimestamps(slice: DataSlice, unit?: number, width = 8): Pointer {
  const { heap, validity, count } = slice;
  const values = slice.resize(slice.copyValues(width), width, true, 8);
  if (unit === TimeUnit.Nanosecond) {
    heap.kernels.cutNanoseconds(values, count);
  } else if (unit !== TimeUnit.Microsecond) {
    const overflow = heap.kernels.multiplyTimes(values, validity, count, unit === TimeUnit.Second ? 1e6 : 1e3);
    slice.check(overflow, 'is out of range for TIMESTAMP');
  }
  return values;
}

function decodeTimes(slice: DataSlice, { unit, bitWidth }: ArrowType): Pointer {
  const times = decodeTimestamps(slice, unit, bitWidth === 32 ? 4 : 8);
  slice.check(slice.heap.kernels.findBadTime(times, slice.validity, slice.count), 'is out of range for TIME');
  return times;
}

/** Each of the three units takes twice the bytes of the one before. */
function decodeIntervals(slice: DataSlice, unit: number): Pointer {
  const { heap, scratch, validity, count } = slice;
  const width = 4 << unit;
  const intervals = scratch.allocate(count * 16);
  const overflow = heap.kernels.unpackIntervals(slice.copyValues(width), width, validity, count, intervals);
  slice.check(overflow, 'is out of range for INTERVAL');
  return intervals;
}

function decodeMillisecondDates(slice: DataSlice): Pointer {
  const days = slice.scratch.allocate(slice.count * 4);
  const inexact = slice.heap.kernels.millisecondsToDays(slice.copyValues(8), slice.validity, slice.count, days);
  slice.check(inexact, 'is a Date64 that no DATE holds. For a time of day, create the column as a TIMESTAMP first');
  return days;
}

function dateDecoder({ unit }: ArrowType, target?: SqlType): Decoder {
  if (unit === DateUnit.Day) return { type: DATE, decode: (slice) => slice.copyValues(4) };
  // The format wants whole days in a Date64, but many writers put any instant there.
  if (!target || !(isTimestamp(target) || target.name === 'DATE'))
    return { type: DATE, decode: decodeMillisecondDates };
  return { type: TIMESTAMP, decode: (slice) => decodeTimestamps(slice, TimeUnit.Millisecond) };
}

/** Undefined for a type that is not supported. `target` is the type of the column that the values go into. */
export function decoderOf(type: ArrowType, target?: SqlType): Decoder | undefined {
  switch (type.typeId) {
    case TypeId.Null:
      return { type: target ?? VARCHAR, decode: decodeNulls };
    case TypeId.Bool:
      return { type: BOOLEAN, decode: decodeBooleans };
    case TypeId.Int:
      return integerDecoder(type);
    case TypeId.Float:
      if (type.precision === FloatPrecision.Single) return { type: FLOAT, decode: decodeFloats };
      return type.precision === FloatPrecision.Double
        ? { type: DOUBLE, decode: (slice) => slice.copyValues(8) }
        : undefined;
    case TypeId.Decimal:
      return decimalDecoder(type);
    case TypeId.Date:
      return dateDecoder(type, target);
    case TypeId.Timestamp:
      return { type: type.timezone ? TIMESTAMPTZ : TIMESTAMP, decode: (slice) => decodeTimestamps(slice, type.unit) };
    case TypeId.Time:
      return { type: TIME, decode: (slice) => decodeTimes(slice, type) };
    case TypeId.Interval: {
      const { unit = -1 } = type;
      return unit >= 0 && unit <= 2 ? { type: INTERVAL, decode: (slice) => decodeIntervals(slice, unit) } : undefined;
    }
    case TypeId.Binary:
      return { type: BLOB, decode: (slice) => decodePackedStrings(slice, 4) };
    case TypeId.LargeBinary:
      return { type: BLOB, decode: (slice) => decodePackedStrings(slice, 8) };
    case TypeId.BinaryView:
      return { type: BLOB, decode: decodeStringViews };
    case TypeId.Utf8:
      return { type: VARCHAR, decode: (slice) => checkText(slice, decodePackedStrings(slice, 4)) };
    case TypeId.LargeUtf8:
      return { type: VARCHAR, decode: (slice) => checkText(slice, decodePackedStrings(slice, 8)) };
    case TypeId.Utf8View:
      return { type: VARCHAR, decode: (slice, buffers) => checkText(slice, decodeStringViews(slice, buffers)) };
    default:
      return undefined;
  }
}

/** Data in which every row is NULL may come without its buffers. */
export function decodeValues(decoder: Decoder, slice: DataSlice, viewBuffers: ViewBuffers): Pointer {
  return slice.isAllNull ? decodeNulls(slice) : decoder.decode(slice, viewBuffers);
}
