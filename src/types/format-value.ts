import type { SqlType } from './sql-type.js';
import type { Value } from './value.js';

const MILLISECONDS_PER_DAY = 86_400_000;
const MICROSECONDS_PER_DAY = 86_400_000_000n;
/** The calendar repeats every 400 years, which lets `Date` serve for days far outside its own range. */
const DAYS_PER_400_YEARS = 146_097;
/** The greatest DATE and TIMESTAMP stand for infinity, and their negations for -infinity. */
const INFINITE_DATE = 2 ** 31 - 1;
const INFINITE_TIMESTAMP = 2n ** 63n - 1n;

function pad(digits: number | bigint | string, length: number): string {
  return String(digits).padStart(length, '0');
}

function formatDouble(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (value < 0 || Object.is(value, -0)) return `-${formatDouble(-value)}`;
  if (value === Infinity) return 'inf';
  if (value === 0 || (value >= 1e-4 && value < 1e16)) return Number.isInteger(value) ? `${value}.0` : String(value);
  return value.toExponential().replace(/\d+$/, (exponent) => pad(exponent, 2));
}

function formatDecimal(value: bigint, precision: number, scale: number): string {
  if (scale === 0) return String(value);
  if (value < 0n) return `-${formatDecimal(-value, precision, scale)}`;
  const digits = pad(value, precision > scale ? scale + 1 : scale);
  return `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

function formatDate(days: number): string {
  if (Math.abs(days) === INFINITE_DATE) return days < 0 ? '-infinity' : 'infinity';
  const cycles = Math.floor(days / DAYS_PER_400_YEARS);
  const date = new Date((days - cycles * DAYS_PER_400_YEARS) * MILLISECONDS_PER_DAY);
  const year = date.getUTCFullYear() + cycles * 400;
  const monthAndDay = date.toISOString().slice(4, 10);
  return year > 0 ? pad(year, 4) + monthAndDay : `${pad(1 - year, 4)}${monthAndDay} (BC)`;
}

function formatTimestamp(microseconds: bigint): string {
  if (microseconds === INFINITE_TIMESTAMP) return 'infinity';
  if (microseconds === -INFINITE_TIMESTAMP) return '-infinity';
  const ofDay = ((microseconds % MICROSECONDS_PER_DAY) + MICROSECONDS_PER_DAY) % MICROSECONDS_PER_DAY;
  const date = formatDate(Number((microseconds - ofDay) / MICROSECONDS_PER_DAY));
  const time = new Date(Number(ofDay / 1000n)).toISOString().slice(11, 19);
  const fraction = `.${pad(ofDay % 1_000_000n, 6)}`.replace(/\.?0*$/, '');
  return `${date} ${time}${fraction}`;
}

/** The text of a value, as a cast to VARCHAR gives it. */
export function formatValue(type: SqlType, value: Value): string {
  if (value === null) return 'NULL';
  switch (type.name) {
    case 'BOOLEAN':
      return value ? 'true' : 'false';
    case 'DOUBLE':
      return formatDouble(Number(value));
    case 'DECIMAL':
      return formatDecimal(BigInt(value), type.precision, type.scale);
    case 'DATE':
      return formatDate(Number(value));
    case 'TIMESTAMP':
      return formatTimestamp(BigInt(value));
    default:
      return String(value);
  }
}
