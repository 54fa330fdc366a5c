// A TIMETZ is one integer that sorts by the time in UTC, and then by the offset. src/types/zoned-time.ts has its text.

import { isFatal } from '../scalar/convert';
import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid } from '../vector/bitmap';
import { dateOfTimestamp, INFINITE_TIMESTAMP } from './calendar';
import { offsetAt, useZoneOf, Zones } from './zone';

/** The greatest offset, in seconds. */
export const MAX_TIME_OFFSET: i64 = 57599;
/** The low bits, which hold how far the offset is below the greatest. */
export const TIME_OFFSET_BITS: i64 = 24;

function zonedTimeOf(time: i64, offset: i64): i64 {
  const lag = MAX_TIME_OFFSET - offset;
  return ((time + lag * 1_000_000) << TIME_OFFSET_BITS) | lag;
}

/** The offsets are BIGINTs of seconds. Returns the first row that is not NULL and whose offset is too large, or -1. */
export function packZonedTimes(times: usize, offsets: usize, validity: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const offset = load<i64>(offsets + (row << 3));
    if (abs(offset) > MAX_TIME_OFFSET && isValid(validity, row)) return row;
    store<i64>(out + (row << 3), zonedTimeOf(load<i64>(times + (row << 3)), offset));
  }
  return -1;
}

/**
 * Converts timestamps to times with an offset, in one zone for all rows. Returns the first row that is infinite, or -1.
 * With `orNull`, such a row becomes NULL.
 */
export function timestampsToZonedTimes(
  zones: Zones,
  instants: usize,
  validity: usize,
  orNull: bool,
  count: u32,
  out: usize,
): i32 {
  if (changetype<usize>(zones)) useZoneOf(zones, 0);
  for (let row: u32 = 0; row < count; row++) {
    const instant = isValid(validity, row) ? load<i64>(instants + (row << 3)) : 0;
    if (abs(instant) === INFINITE_TIMESTAMP && isFatal(validity, row, orNull)) return row;
    const offset = offsetAt(zones, instant);
    const time = (instant % MICROSECONDS_PER_DAY) + offset;
    store<i64>(out + (row << 3), zonedTimeOf(time - dateOfTimestamp(time) * MICROSECONDS_PER_DAY, offset / 1_000_000));
  }
  return -1;
}

/** Writes the time of day that each shows, or else its offset. */
export function unpackZonedTimes(wantsOffsets: bool, values: usize, count: u32, out: usize): void {
  for (let at: u32 = 0; at < count << 3; at += 8) {
    const value = load<i64>(values + at);
    const lag = value & (((<i64>1) << TIME_OFFSET_BITS) - 1);
    store<i64>(out + at, wantsOffsets ? MAX_TIME_OFFSET - lag : (value >> TIME_OFFSET_BITS) - lag * 1_000_000);
  }
}
