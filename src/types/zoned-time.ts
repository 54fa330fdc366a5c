// The text of a TIMETZ, whose layout is in assembly/time/zoned-times.ts.

import { MAX_TIME_OFFSET, TIME_OFFSET_BITS } from '../bindings/generated.js';
import { MICROSECONDS_PER_DAY } from './interval.js';
import { offsetOfInstant, secondsOfOffset, sessionZone, type TimeZone } from './time-zone.js';
import { formatOffset, formatTime } from './value-text.js';

const TIME = /^\s*(\d+-\d\d?-\d\d?[ T])?(\d\d?):([0-5]?\d)(?::([0-5]?\d)(?:\.(\d*))?)?\s*(.*?)\s*$/;
const OFFSET = /^([+-])(\d\d)(?::?([0-5]\d))?(?::?([0-5]\d))?$/;

/** A time of day has no date, so its offset is the one that the zone has now. It is in seconds. */
export function presentOffset(zone: TimeZone): bigint {
  return offsetOfInstant(zone, BigInt(Date.now()) * 1000n) / 1_000_000n;
}

export function formatZonedTime(value: bigint): string {
  const lag = BigInt.asUintN(TIME_OFFSET_BITS, value);
  const time = (value >> BigInt(TIME_OFFSET_BITS)) - lag * 1_000_000n;
  return formatTime(time) + formatOffset((BigInt(MAX_TIME_OFFSET) - lag) * 1_000_000n);
}

/** A date before the time is dropped. */
export function parseZonedTime(text: string): bigint | undefined {
  const [, , hours, minutes, seconds = '0', fraction = '', zone] = TIME.exec(text) ?? [];
  const written = OFFSET.exec(zone === 'Z' ? '+00' : zone);
  if (!hours || (zone && !written)) return undefined;
  const offset = written ? BigInt(secondsOfOffset(written)) : presentOffset(sessionZone());
  const microseconds = fraction.padEnd(6, '0').slice(0, 6);
  const time = BigInt(secondsOfOffset(['', '+', hours, minutes, seconds]) * 1e6 + Number(microseconds));
  const lag = BigInt(MAX_TIME_OFFSET) - offset;
  if (time > MICROSECONDS_PER_DAY || lag < 0 || lag > 2 * MAX_TIME_OFFSET) return undefined;
  return ((time + lag * 1_000_000n) << BigInt(TIME_OFFSET_BITS)) | lag;
}
