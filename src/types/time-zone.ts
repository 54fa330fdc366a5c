// Time zones, whose rules come from the host's `Intl`. Each thread keeps what it has learnt of them.

import { ZONE_PAGE_BITS, ZONE_PAGE_BYTES, ZONE_SLOT_BITS } from '../bindings/generated.js';

/** No clock changed before this page, which ends in 1801. */
const FIRST_PAGE = -152;
/** From 2100 on, a zone's rules repeat with the calendar. That serves for the years that a `Date` does not reach. */
const SECONDS_TO_2100 = 4_102_444_800;
const SECONDS_OF_400_YEARS = 146_097 * 86_400;
/** About 4 MB of pages, or as many names. */
const MAX_KEPT = 4096;

/** Matches a fixed offset, as in `UTC+3`, `GMT-0800` and `+05:30`. */
const FIXED_ZONE = /^(?:utc|gmt)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?$/i;
const PRINTED_OFFSET = /GMT([+−-])(\d+)(?::(\d+))?(?::(\d+))?/;

export interface TimeZone {
  readonly name: string;
  /** Whether its offset is always 0, so that an instant and its local time are the same number. */
  readonly isUtc: boolean;
  /** The seconds by which the zone is ahead of UTC, at `seconds` after 1970. */
  offsetAt(seconds: number): number;
}

export const UTC: TimeZone = { name: 'UTC', isUtc: true, offsetAt: () => 0 };

const zones = new Map<string, TimeZone | undefined>();
const pages = new Map<string, BigInt64Array>();

function kept<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  if (cache.size >= MAX_KEPT) cache.clear();
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Value;
}

/** The offset in a match whose groups are a sign, hours, minutes and seconds. */
export function secondsOfOffset([, sign, hours = '0', minutes = '0', seconds = '0']: readonly string[]): number {
  return (sign === '+' ? 1 : -1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) + 0;
}

function createZone(name: string): TimeZone | undefined {
  const fixed = FIXED_ZONE.exec(name);
  if (fixed) return { name, isUtc: secondsOfOffset(fixed) === 0, offsetAt: () => secondsOfOffset(fixed) };
  // Some hosts take other offsets too, and a query must mean the same on all.
  if (!/^[a-z]/i.test(name)) return undefined;
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset', year: 'numeric' });
  } catch {
    return undefined;
  }
  // A host may answer with an older name of the zone, so its answer only mends the case of the letters.
  const { timeZone } = format.resolvedOptions();
  return {
    name: timeZone.toLowerCase() === name.toLowerCase() ? timeZone : name,
    isUtc: timeZone === UTC.name,
    offsetAt(seconds) {
      const cycles = Math.max(Math.floor((seconds - SECONDS_TO_2100) / SECONDS_OF_400_YEARS), 0);
      const printed = format.format((seconds - cycles * SECONDS_OF_400_YEARS) * 1000);
      return secondsOfOffset(PRINTED_OFFSET.exec(printed) ?? []);
    },
  };
}

export function findZone(name: string): TimeZone | undefined {
  return name === UTC.name ? UTC : kept(zones, name, () => createZone(name));
}

/** The message for a name that is no zone. */
export function unknownZone(name: string): string {
  return `Unknown time zone '${name}'. pg_timezone_names() lists them.`;
}

function buildPage({ offsetAt }: TimeZone, number: number): BigInt64Array {
  const page = new BigInt64Array(ZONE_PAGE_BYTES / 8);
  const startOf = (slot: number): number =>
    Math.floor((number * 2 ** ZONE_PAGE_BITS + slot * 2 ** ZONE_SLOT_BITS) / 1e6);
  let offset = offsetAt(startOf(0));
  for (let slot = 0; slot * 2 < page.length; slot++) {
    let [before, after] = [startOf(slot), startOf(slot + 1)];
    const next = offsetAt(after);
    while (next !== offset && after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (offsetAt(middle) === offset) before = middle;
      else after = middle;
    }
    const change = BigInt(after) * 1_000_000n - (BigInt(number) << BigInt(ZONE_PAGE_BITS));
    page.set([change, BigInt(offset * 1e6)], slot * 2);
    offset = next;
  }
  return page;
}

/** A page of offsets, as assembly/time/zone.ts lays it out. */
export function pageOf(zone: TimeZone, number: number): BigInt64Array {
  const known = Math.max(number, FIRST_PAGE);
  return kept(pages, `${zone.name} ${known}`, () => buildPage(zone, known));
}

/** The microseconds by which the zone is ahead of UTC at an instant. */
export function offsetOfInstant(zone: TimeZone, instant: bigint): bigint {
  if (zone.isUtc) return 0n;
  const page = pageOf(zone, Number(instant >> BigInt(ZONE_PAGE_BITS)));
  const elapsed = BigInt.asUintN(ZONE_PAGE_BITS, instant);
  const slot = Number(elapsed >> BigInt(ZONE_SLOT_BITS)) * 2;
  return page[slot + (elapsed >= page[slot] ? 3 : 1)];
}

let current = UTC;

/** The `TimeZone` setting of the statement that this thread is planning or running. */
export function sessionZone(): TimeZone {
  return current;
}

/**
 * Casts lie deep in lists, JSON and the readers and writers of files, so the zone is not handed down to each. Planning
 * and a driver's steps set it, and neither waits for anything, so statements that take turns never see each other's.
 */
export function inZone<Result>(name: string, work: () => Result): Result {
  const outer = current;
  current = findZone(name) ?? UTC;
  try {
    return work();
  } finally {
    current = outer;
  }
}
