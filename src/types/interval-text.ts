import { IntervalField } from '../bindings/generated.js';
import { intervalOf } from './interval.js';
import { TIME_UNITS, type UnitName, unitNamed } from './time-units.js';

type Term = [amount: string, unit: UnitName];

const DAY_MICROSECONDS = 24 * TIME_UNITS.hour.size;
const DAYS_IN_MONTH = 30;

const SECONDS_ALONE = /^-?\d+(\.\d*)?$/;
const AMOUNT_AND_UNIT = /(-?\d+(?:\.\d*)?)\s*([a-z]+)\s*/gy;
const TIME_OF_DAY = /^(-?)(\d+):(?:([0-5]?\d)(?::(?:([0-5]?\d(?:\.\d{0,6})?)\d*?)?)?)?$/;

/** The text's terms as written, or nothing if it is no interval. */
function termsOf(text: string): Term[] | undefined {
  if (SECONDS_ALONE.test(text)) return [[text, 'second']];
  const terms: Term[] = [];
  let end = 0;
  for (const [whole, amount, spelling] of text.matchAll(AMOUNT_AND_UNIT)) {
    const unit = unitNamed(spelling);
    if (!unit) return undefined;
    terms.push([amount, unit]);
    end += whole.length;
  }
  if (end > 0 && end === text.length) return terms;
  const time = TIME_OF_DAY.exec(text.slice(end));
  if (!time) return undefined;
  const units = ['hour', 'minute', 'second'] as const;
  return [...terms, ...units.map((unit, index): Term => [time[1] + (time[index + 2] ?? 0), unit])];
}

/** Adds a term to the total of each field. A fraction spills into smaller fields, as far as it does in DuckDB. */
function addTerm(totals: bigint[], [amount, unit]: Term): void {
  const { field, size } = TIME_UNITS[unit];
  const [whole, digits = ''] = amount.split('.');
  const fraction = Number(`${amount[0] === '-' ? '-' : ''}0.${digits}`);
  totals[field] += BigInt(whole) * BigInt(size);
  if (unit === 'microsecond') return;
  const spill = (into: IntervalField, value: number, isLast: boolean): number => {
    const taken = isLast ? Math.sign(value) * Math.round(Math.abs(value)) : Math.trunc(value);
    totals[into] += BigInt(taken);
    return value - taken;
  };
  const isLast = field === IntervalField.Microseconds || size >= TIME_UNITS.year.size;
  let rest = spill(field, fraction * size, isLast);
  if (isLast) return;
  if (field === IntervalField.Months) rest = spill(IntervalField.Days, rest * DAYS_IN_MONTH, unit === 'quarter');
  if (unit !== 'quarter') spill(IntervalField.Microseconds, rest * DAY_MICROSECONDS, true);
}

/** Reads text such as `1 year 2 days 03:04:05 ago`. */
export function parseInterval(text: string): bigint | undefined {
  const plain = text.trim().toLowerCase().replace(/^@\s*/, '');
  const isAgo = /\sago$/.test(plain);
  const terms = termsOf(isAgo ? plain.slice(0, -'ago'.length).trimEnd() : plain);
  if (!terms) return undefined;
  const totals = [0n, 0n, 0n];
  for (const term of terms) addTerm(totals, term);
  const [months, days, microseconds] = totals.map((total) => (isAgo ? -total : total));
  return intervalOf([months, days, microseconds]);
}
