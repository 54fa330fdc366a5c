// Instants by the calendar of a zone. Each kernel returns the first row that has no result or no known zone, or -1. It
// skips NULL rows, since what they hold would make the host write pages for nothing.

import { isFatal } from '../scalar/convert';
import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid } from '../vector/bitmap';
import { DEFAULT_ORIGIN, startOfBucket } from './buckets';
import { civilOf, dateOfTimestamp, INFINITE_TIMESTAMP, monthNumberOf } from './calendar';
import { Interval, intervalAt, microsecondsOf, setInterval } from './interval';
import { addMicroseconds, addMonths, MAX_MONTHS, OUT_OF_RANGE, timestampOf } from './shift';
import { instantOf, localTimeOf, offsetAt, useZoneOf, Zones } from './zone';

/** With `orNull`, a row that is out of range becomes NULL. */
export function toLocalTimes(
  zones: Zones,
  instants: usize,
  validity: usize,
  orNull: bool,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    let local: i64 = 0;
    if (isValid(validity, row)) {
      if (zones.rowMask || !zones.name) useZoneOf(zones, row);
      local = inline.always(localTimeOf(zones, load<i64>(instants + (row << 3))));
      if (zones.isUnknown || (local === OUT_OF_RANGE && isFatal(validity, row, orNull))) return row;
    }
    store<i64>(out + (row << 3), local);
  }
  return -1;
}

/** Unless `models` is 0, each local time is read by the offset that the zone has at its row's instant there. */
export function toInstants(
  zones: Zones,
  locals: usize,
  models: usize,
  validity: usize,
  orNull: bool,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    let instant: i64 = 0;
    if (isValid(validity, row)) {
      if (zones.rowMask || !zones.name) useZoneOf(zones, row);
      const local = load<i64>(locals + (row << 3));
      instant =
        models && abs(local) !== INFINITE_TIMESTAMP
          ? addMicroseconds(local, -offsetAt(zones, load<i64>(models + (row << 3))))
          : inline.always(instantOf(zones, local));
      if (zones.isUnknown || (instant === OUT_OF_RANGE && isFatal(validity, row, orNull))) return row;
    }
    store<i64>(out + (row << 3), instant);
  }
  return -1;
}

function afterMonths(zones: Zones, instant: i64, months: i64): i64 {
  if (months === 0 || instant === OUT_OF_RANGE) return instant;
  const local = localTimeOf(zones, instant);
  if (local === OUT_OF_RANGE || abs(months) > MAX_MONTHS) return OUT_OF_RANGE;
  const date = dateOfTimestamp(local);
  return instantOf(zones, timestampOf(addMonths(date, months), local - date * MICROSECONDS_PER_DAY));
}

/** The same time of day. Where the clocks show it twice, the offset stays, and where they skip it, it is later. */
function afterDays(zones: Zones, instant: i64, days: i64): i64 {
  if (days === 0 || instant === OUT_OF_RANGE) return instant;
  const date = dateOfTimestamp(instant);
  const moved = timestampOf(date + days, instant - date * MICROSECONDS_PER_DAY);
  if (moved === OUT_OF_RANGE) return moved;
  const offset = offsetAt(zones, moved);
  const correction = (offsetAt(zones, instant) - offset) % MICROSECONDS_PER_DAY;
  const corrected = addMicroseconds(moved, correction);
  return correction < 0 && offsetAt(zones, corrected) !== offset ? moved : corrected;
}

/** The time is added last, or first if any field is negative, as in DuckDB. */
function shiftInstant(zones: Zones, instant: i64, interval: Interval, sign: i64): i64 {
  const months = interval.months * sign;
  const days = interval.days * sign;
  const time = microsecondsOf(interval) * sign;
  const first = (months | days | time) < 0 ? time : 0;
  const shifted = afterDays(zones, afterMonths(zones, addMicroseconds(instant, first), months), days);
  return addMicroseconds(shifted, time - first);
}

/** `sign` is 1 to add and -1 to subtract. There is one zone for all rows, here and in the next two kernels. */
export function shiftInstants(
  zones: Zones,
  instants: usize,
  intervals: usize,
  sign: i32,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  const isUtc = !changetype<usize>(zones);
  if (!isUtc) useZoneOf(zones, 0);
  for (let row: u32 = 0; row < count; row++) {
    const interval = intervalAt(intervals, row);
    let instant = load<i64>(instants + (row << 3));
    if (abs(instant) !== INFINITE_TIMESTAMP && isValid(validity, row)) {
      const isFixed = !interval.months && (isUtc || !interval.days);
      instant = isFixed
        ? addMicroseconds(instant, interval.length * sign)
        : shiftInstant(zones, instant, interval, sign);
      if (instant === OUT_OF_RANGE) return row;
    }
    store<i64>(out + (row << 3), instant);
  }
  return -1;
}

function periodAt(zones: Zones, instant: i64, inMonths: bool): i64 {
  const date = dateOfTimestamp(instant);
  const localDate = date + dateOfTimestamp(instant - date * MICROSECONDS_PER_DAY + offsetAt(zones, instant));
  return inMonths ? monthNumberOf(civilOf(localDate)) : localDate;
}

/** The most days or months that lead from `start` towards `end`, and not past it. */
function wholeSteps(zones: Zones, start: i64, end: i64, inMonths: bool): i64 {
  const sign: i64 = end < start ? -1 : 1;
  let steps = periodAt(zones, end, inMonths) - periodAt(zones, start, inMonths);
  for (; steps * sign > 0; steps -= sign) {
    const reached = inMonths ? afterMonths(zones, start, steps) : afterDays(zones, start, steps);
    if (reached !== OUT_OF_RANGE && (sign > 0 ? reached <= end : reached >= end)) return steps;
  }
  return 0;
}

/** Writes as BIGINTs how many whole units of `size` days or months pass. No row that is not NULL is infinite. */
export function countWholeSteps(
  zones: Zones,
  inMonths: bool,
  size: u32,
  starts: usize,
  ends: usize,
  validity: usize,
  count: u32,
  out: usize,
): void {
  if (changetype<usize>(zones)) useZoneOf(zones, 0);
  for (let row: u32 = 0; row < count; row++) {
    const at = row << 3;
    const steps = isValid(validity, row)
      ? wholeSteps(zones, load<i64>(starts + at), load<i64>(ends + at), inMonths)
      : 0;
    store<i64>(out + at, steps / size);
  }
}

/** Writes intervals of the calendar's days, and the time that is left. */
export function subtractInstants(
  zones: Zones,
  ends: usize,
  starts: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  useZoneOf(zones, 0);
  for (let row: u32 = 0; row < count; row++) {
    const end = isValid(validity, row) ? load<i64>(ends + (row << 3)) : 0;
    const start = isValid(validity, row) ? load<i64>(starts + (row << 3)) : 0;
    if (max(abs(start), abs(end)) === INFINITE_TIMESTAMP) return row;
    const sign: i64 = end < start ? -1 : 1;
    const days = wholeSteps(zones, min(start, end), max(start, end), false);
    const time = max(start, end) - afterDays(zones, min(start, end), days);
    if (!setInterval(intervalAt(out, row), 0, days * sign, time * sign)) return row;
  }
  return -1;
}

/** Buckets of days or months start at the zone's midnight. Others have one length, and count from a midnight in 2000. */
export function bucketInstants(
  zones: Zones,
  widths: usize,
  instants: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    let start: i64 = 0;
    if (isValid(validity, row)) {
      if (zones.rowMask || !zones.name) useZoneOf(zones, row);
      const width = intervalAt(widths, row);
      const instant = load<i64>(instants + (row << 3));
      if (width.months | width.days) {
        const local = localTimeOf(zones, instant);
        start = local === OUT_OF_RANGE ? local : instantOf(zones, startOfBucket(local, width, DEFAULT_ORIGIN));
      } else {
        start = startOfBucket(instant, width, instantOf(zones, DEFAULT_ORIGIN));
      }
      if (zones.isUnknown || start === OUT_OF_RANGE) return row;
    }
    store<i64>(out + (row << 3), start);
  }
  return -1;
}
