import { IntervalLayout } from '../../bindings/generated.js';
import {
  DATE,
  INTERVAL,
  isDateType,
  isLocalTimestamp,
  isTimestamp,
  type SqlType,
  TIME,
  TIMESTAMP,
  TIMESTAMP_NS,
  TIMESTAMPTZ,
} from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { type ArrowType, DateUnit, TimeUnit, TypeId } from './arrow-shapes.js';
import type { DataSlice } from './data-slice.js';
import type { Decoder } from './decoder.js';

/** The width of an interval in each of Arrow's units: months; days and milliseconds; months, days and nanoseconds. */
const INTERVAL_BYTES = [4, 8, 16];

function decodeMicroseconds(slice: DataSlice, type: SqlType, unit: number, width = 8): Pointer {
  const { heap, validity, count } = slice;
  const values = slice.resize(slice.copyValues(width), width, true, 8);
  if (unit === TimeUnit.Nanosecond) {
    heap.kernels.cutNanoseconds(values, count);
  } else if (unit !== TimeUnit.Microsecond) {
    const overflow = heap.kernels.multiplyTimes(values, validity, count, unit === TimeUnit.Second ? 1e6 : 1e3);
    slice.check(overflow, `is out of range for ${type.name}`);
  }
  return values;
}

function decodeTimes(slice: DataSlice, unit: number, bitWidth?: number): Pointer {
  const times = decodeMicroseconds(slice, TIME, unit, bitWidth === 32 ? 4 : 8);
  slice.check(slice.heap.kernels.findBadTime(times, slice.validity, slice.count), 'is out of range for TIME');
  return times;
}

/** `width` tells the layout. */
export function decodeIntervals(slice: DataSlice, width: number): Pointer {
  const { heap, scratch, validity, count } = slice;
  const intervals = scratch.allocate(count * IntervalLayout.byteLength);
  const overflow = heap.kernels.unpackIntervals(slice.copyValues(width), width, validity, count, intervals);
  slice.check(overflow, 'is out of range for INTERVAL');
  return intervals;
}

function decodeDurations(slice: DataSlice, unit: number): Pointer {
  const intervals = slice.scratch.allocate(slice.count * IntervalLayout.byteLength);
  slice.heap.kernels.durationsToIntervals(decodeMicroseconds(slice, INTERVAL, unit), slice.count, intervals);
  return intervals;
}

function decodeMillisecondDates(slice: DataSlice): Pointer {
  const days = slice.scratch.allocate(slice.count * 4);
  const inexact = slice.heap.kernels.millisecondsToDays(slice.copyValues(8), slice.validity, slice.count, days);
  slice.check(inexact, 'is a Date64 that no DATE holds');
  return days;
}

function dateDecoder(unit: number, target?: SqlType): Decoder {
  if (unit === DateUnit.Day) return { type: DATE, decode: (slice) => slice.copyValues(4) };
  if (!target || !isLocalTimestamp(target)) return { type: DATE, decode: decodeMillisecondDates };
  return { type: TIMESTAMP, decode: (slice) => decodeMicroseconds(slice, TIMESTAMP, TimeUnit.Millisecond) };
}

/** Gives nothing for a type that is not temporal. */
export function timeDecoderOf(
  { typeId, unit = -1, bitWidth, timezone }: ArrowType,
  target?: SqlType,
): Decoder | undefined {
  if (unit < 0 || unit > TimeUnit.Nanosecond) return undefined;
  switch (typeId) {
    case TypeId.Date:
      return dateDecoder(unit, target);
    case TypeId.Timestamp:
      // A column of microseconds gets the digits that it holds, where a cast would round them.
      if (unit === TimeUnit.Nanosecond && !timezone && !(target && (isTimestamp(target) || isDateType(target))))
        return { type: TIMESTAMP_NS, decode: (slice) => slice.copyValues(8) };
      return {
        type: timezone ? TIMESTAMPTZ : TIMESTAMP,
        decode: (slice) => decodeMicroseconds(slice, TIMESTAMP, unit),
      };
    case TypeId.Time:
      return { type: TIME, decode: (slice) => decodeTimes(slice, unit, bitWidth) };
    case TypeId.Duration:
      return { type: INTERVAL, decode: (slice) => decodeDurations(slice, unit) };
    case TypeId.Interval:
      return unit in INTERVAL_BYTES
        ? { type: INTERVAL, decode: (slice) => decodeIntervals(slice, INTERVAL_BYTES[unit]) }
        : undefined;
    default:
      return undefined;
  }
}
