// Values as SQL prints them, by what a vector holds.

import { fieldsOf, MICROSECONDS_PER_DAY } from './interval.js';
import { offsetOfInstant, sessionZone } from './time-zone.js';

const MILLISECONDS_PER_DAY = 86_400_000;
/** The calendar repeats every 400 years, which lets `Date` serve for days far outside its own range. */
const DAYS_PER_400_YEARS = 146_097;
/** The greatest DATE and TIMESTAMP stand for infinity, and their negations for -infinity. */
const INFINITE_DATE = 2 ** 31 - 1;
const INFINITE_TIMESTAMP = 2n ** 63n - 1n;

function pad(digits: number | bigint | string, length: number): string {
  return String(digits).padStart(length, '0');
}

export function formatDouble(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (value < 0 || Object.is(value, -0)) return `-${formatDouble(-value)}`;
  if (value === Infinity) return 'inf';
  if (value === 0 || (value >= 1e-4 && value < 1e16)) return Number.isInteger(value) ? `${value}.0` : String(value);
  return value.toExponential().replace(/\d+$/, (exponent) => pad(exponent, 2));
}

/**
 * Prints the fewest digits that tell the value from every other FLOAT. Where those would rest on a tie, DuckDB gives
 * them all.
 */
export function formatFloat(value: number): string {
  for (let digits = 1; value !== 0 && digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    const beyond = 2 * short - value;
    const isBetweenFloats = Math.fround(beyond) === beyond && [value, beyond].includes(Math.fround(short));
    if (isBetweenFloats) break;
    if (Math.fround(short) !== value) continue;
    const longer = value.toExponential(digits);
    const isBetweenDecimals = longer.includes('5e') && Number(longer) === value;
    return formatDouble(isBetweenDecimals ? value : short);
  }
  return formatDouble(value);
}

export function formatBlob(blob: string): string {
  return blob.replace(/[^ -~]|["'\\]/g, (byte) => `\\x${pad(byte.charCodeAt(0).toString(16).toUpperCase(), 2)}`);
}

export function formatDecimal(value: bigint, precision: number, scale: number): string {
  if (scale === 0) return String(value);
  if (value < 0n) return `-${formatDecimal(-value, precision, scale)}`;
  const digits = pad(value, precision > scale ? scale + 1 : scale);
  return `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

export function formatDate(days: number): string {
  if (Math.abs(days) === INFINITE_DATE) return days < 0 ? '-infinity' : 'infinity';
  const cycles = Math.floor(days / DAYS_PER_400_YEARS);
  const date = new Date((days - cycles * DAYS_PER_400_YEARS) * MILLISECONDS_PER_DAY);
  const year = date.getUTCFullYear() + cycles * 400;
  const monthAndDay = date.toISOString().slice(4, 10);
  return year > 0 ? pad(year, 4) + monthAndDay : `${pad(1 - year, 4)}${monthAndDay} (BC)`;
}

export function formatTime(microseconds: bigint): string {
  if (microseconds < 0n) return `-${formatTime(-microseconds)}`;
  const seconds = microseconds / 1_000_000n;
  const fraction = `.${pad(microseconds % 1_000_000n, 6)}`.replace(/\.?0*$/, '');
  return `${pad(seconds / 3600n, 2)}:${pad((seconds / 60n) % 60n, 2)}:${pad(seconds % 60n, 2)}${fraction}`;
}

export function isInfinite(timestamp: bigint): boolean {
  return timestamp === INFINITE_TIMESTAMP || timestamp === -INFINITE_TIMESTAMP;
}

export function formatTimestamp(microseconds: bigint, zone: string): string {
  if (isInfinite(microseconds)) return microseconds < 0n ? '-infinity' : 'infinity';
  const ofDay = ((microseconds % MICROSECONDS_PER_DAY) + MICROSECONDS_PER_DAY) % MICROSECONDS_PER_DAY;
  return `${formatDate(Number((microseconds - ofDay) / MICROSECONDS_PER_DAY))} ${formatTime(ofDay)}${zone}`;
}

/** Prints an offset from UTC, as in -03, +05:30 and -04:56:02. */
export function formatOffset(microseconds: bigint): string {
  return (microseconds < 0n ? '' : '+') + formatTime(microseconds).replace(/(:00)+$/, '');
}

/** Prints the instant in the session's zone. */
export function formatInstant(microseconds: bigint): string {
  const offset = isInfinite(microseconds) ? 0n : offsetOfInstant(sessionZone(), microseconds);
  return formatTimestamp(microseconds + offset, formatOffset(offset));
}

export function formatNanoseconds(nanoseconds: bigint): string {
  if (isInfinite(nanoseconds)) return formatTimestamp(nanoseconds, '');
  const second = 1_000_000_000n;
  const fraction = ((nanoseconds % second) + second) % second;
  return formatTimestamp((nanoseconds - fraction) / 1000n, `.${pad(fraction, 9)}`.replace(/\.?0*$/, ''));
}

export function formatInterval(interval: bigint): string {
  const [months, days, microseconds] = fieldsOf(interval);
  const terms = Object.entries({ year: months / 12n, month: months % 12n, day: days })
    .filter(([, amount]) => amount)
    .map(([unit, amount]) => `${amount} ${unit}${amount * amount > 1n ? 's' : ''}`);
  if (microseconds || terms.length === 0) terms.push(formatTime(microseconds));
  return terms.join(' ');
}

/** ASCII, in which any byte may be written as `\xFF`. */
export function parseBlob(text: string): string | undefined {
  if (/[^\0-\x7f]|\\(?!x[\da-fA-F]{2})/.test(text)) return undefined;
  return text.replace(/\\x(..)/g, (_, digits) => String.fromCharCode(Number.parseInt(digits, 16)));
}
