// An INTERVAL as a `Value` is the 128 bits that assembly/time/interval.ts lays out.

import { IntervalLayout } from '../bindings/generated.js';

export const MICROSECONDS_PER_DAY = 86_400_000_000n;

const [MONTHS_BIT, DAYS_BIT, LENGTH_BIT] = [IntervalLayout.months, IntervalLayout.days, IntervalLayout.length].map(
  (offset) => BigInt(8 * offset),
);

export type IntervalFields = readonly [months: bigint, days: bigint, microseconds: bigint];

function lengthOf(months: bigint, days: bigint): bigint {
  return (months * 30n + days) * MICROSECONDS_PER_DAY;
}

/** Gives nothing if it is out of range. */
export function intervalOf([months, days, microseconds]: IntervalFields): bigint | undefined {
  const length = lengthOf(months, days) + microseconds;
  const fits = (field: bigint, bits: number): boolean => BigInt.asIntN(bits, field) === field;
  if (!fits(months, 32) || !fits(days, 32) || !fits(microseconds, 64) || !fits(length, 64)) return undefined;
  return (length << LENGTH_BIT) | (BigInt.asUintN(32, days) << DAYS_BIT) | (BigInt.asUintN(32, months) << MONTHS_BIT);
}

/** The length is in microseconds, with a month as 30 days. */
export function lengthOfInterval(interval: bigint): bigint {
  return interval >> LENGTH_BIT;
}

export function fieldsOf(interval: bigint): IntervalFields {
  const months = BigInt.asIntN(32, interval >> MONTHS_BIT);
  const days = BigInt.asIntN(32, interval >> DAYS_BIT);
  return [months, days, lengthOfInterval(interval) - lengthOf(months, days)];
}

/** Gives the bytes that Parquet stores, or nothing if the interval has a sign or microseconds. */
export function intervalBytes(interval: bigint): Uint8Array | undefined {
  const [months, days, microseconds] = fieldsOf(interval);
  const fields = [months, days, microseconds / 1000n];
  if (microseconds % 1000n !== 0n || fields.some((field) => field < 0n || field >= 2n ** 32n)) return undefined;
  return new Uint8Array(Uint32Array.from(fields, Number).buffer);
}
