// The bounds of equal bins between two timestamps.

import { MorselError } from '../../../types/errors.js';

const SECOND = 1e6;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** In each pair, a step of at least the first length is a multiple of the second. */
const STEP_UNITS = [
  [6 * HOUR, HOUR],
  [HOUR, 15 * MINUTE],
  [10 * MINUTE, MINUTE],
  [MINUTE, 15 * SECOND],
  [10 * SECOND, SECOND],
];

/** A timestamp or a step. The months of a timestamp count from 1970, and its days from 0. */
interface Parts {
  readonly months: number;
  readonly days: number;
  readonly time: number;
}

/** The calendar repeats every 400 years, which keeps a year within the reach of a `Date`. */
const CYCLE_MONTHS = 4800;
const CYCLE_DAYS = 146_097;

function firstDayOf(months: number): number {
  return Math.trunc(months / CYCLE_MONTHS) * CYCLE_DAYS + (Date.UTC(1970, months % CYCLE_MONTHS) * 1000) / DAY;
}

function excessOver(unit: number, moment: bigint): bigint {
  return ((moment % BigInt(unit)) + BigInt(unit)) % BigInt(unit);
}

function partsOf(moment: bigint): Parts {
  const time = excessOver(DAY, moment);
  const day = Number((moment - time) / BigInt(DAY));
  let months = Math.floor((day / CYCLE_DAYS) * CYCLE_MONTHS) + 1;
  while (firstDayOf(months) > day) months--;
  return { months, days: day - firstDayOf(months), time: Number(time) };
}

function earlierBy(step: Parts, moment: bigint): bigint {
  const { months, days, time } = partsOf(moment);
  const month = months - step.months;
  const day = Math.min(firstDayOf(month) + days, firstDayOf(month + 1) - 1);
  return BigInt(day - step.days) * BigInt(DAY) + BigInt(time - step.time);
}

/** Each part is divided by itself, and hands its fraction to the next. Parts that are small beside the first are dropped. */
function niceStep(from: Parts, to: Parts, count: number): Parts {
  const fractionOf = (amount: number): number => Math.max(amount % 1, 0);
  const exactMonths = (to.months - from.months) / count;
  const exactDays = (to.days - from.days) / count + fractionOf(exactMonths) * 30;
  const exactTime = (to.time - from.time) / count + fractionOf(exactDays) * DAY;
  const [months, days, time] = [exactMonths, exactDays, exactTime].map(Math.trunc);
  if (months > 0 || days >= 5) return { months, days: months >= 6 ? 0 : days, time: 0 };
  const unit = days > 0 ? HOUR : (STEP_UNITS.find(([least]) => time >= least)?.[1] ?? 1);
  const rounded = Math.trunc((time + Math.floor(unit / 2)) / unit) * unit;
  return days > 0 || rounded > 0 ? { months, days, time: rounded } : { months: 0, days: 0, time: 1 };
}

function roundedUp(moment: bigint, { months, days, time }: Parts): bigint {
  if (months >= 12) return BigInt(firstDayOf(partsOf(moment - 1n).months + 1)) * BigInt(DAY);
  const unit = months > 0 || days > 0 ? DAY : ([HOUR, MINUTE, SECOND].find((length) => time >= length) ?? 1);
  return moment + excessOver(unit, -moment);
}

/** `least` is less than `greatest`. */
export function timeBins(least: bigint, greatest: bigint, count: number, isNice: boolean): bigint[] {
  if (!isNice) {
    const boundAt = (bin: number): bigint => (least * BigInt(count - bin) + greatest * BigInt(bin)) / BigInt(count);
    return [...new Set(Array.from({ length: count }, (_, bin) => boundAt(bin + 1)))];
  }
  const step = niceStep(partsOf(least), partsOf(greatest), count);
  const bounds: bigint[] = [];
  for (let bound = roundedUp(greatest, step); bound >= least && bounds.length < count; bound = earlierBy(step, bound))
    bounds.push(bound);
  if (bounds.some((bound) => bound >= 2n ** 63n - 1n))
    throw new MorselError('CONVERSION', 'A bound of the bins is out of range for TIMESTAMP');
  return bounds.reverse();
}
