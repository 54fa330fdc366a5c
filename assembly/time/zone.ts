// The offsets of time zones. The host knows the rules, and writes them out a page at a time as rows ask for them.

import { writeZonePage } from '../env';
import { MICROSECONDS_PER_DAY, Moment } from '../text/moment';
import { bytesOf, viewAt } from '../vector/string-view';
import { INFINITE_TIMESTAMP } from './calendar';
import { addMicroseconds, OUT_OF_RANGE } from './shift';

/** A slot spans 2 ** 39 microseconds. That is 6.4 days, and no two changes of a clock have come so close. */
export const ZONE_SLOT_BITS: i64 = 39;
/** A page spans 407 days. */
export const ZONE_PAGE_BITS: i64 = 45;
/** A page holds its 64 slots, and the first slot of the next page. */
export const ZONE_PAGE_BYTES: u32 = 1040;

@unmanaged
class Slot {
  /** From this microsecond of the page on, the offset is that of the next slot. */
  change: i64;
  /** The microseconds by which the zone is ahead of UTC. */
  offset: i64;
}

/** The zone of each row, and the pages that one call of a kernel has been given. The pointer 0 stands for UTC. */
@unmanaged
export class Zones {
  /** A hash of the name that is in use. */
  key: u64;
  name: usize;
  nameLength: u32;
  /** String views: one for each row if `rowMask` is all ones, and one for all rows if it is 0. */
  names: usize;
  rowMask: u32;
  /** One less than the number of pages, which is a power of two. */
  pageMask: u32;
  /** For each page, the sum of its zone's key and its number. They are 0 at first. */
  tags: usize;
  pages: usize;
  /** This is set when an offset was asked of a name that is no zone. */
  isUnknown: u32;
}

function useZoneNamed(zones: Zones, name: usize, length: u32): void {
  let key: u64 = 0xcbf2_9ce4_8422_2325;
  for (let at = name; at < name + length; at++) key = (key ^ load<u8>(at)) * 0x100_0000_01b3;
  // Names that differ in their last letter must not have keys that are a few pages apart.
  zones.key = (key ^ (key >> 32)) * 0x9e37_79b9_7f4a_7c15;
  zones.name = name;
  zones.nameLength = length;
  zones.isUnknown = 0;
}

export function useZoneOf(zones: Zones, row: u32): void {
  const view = viewAt(zones.names, row & zones.rowMask);
  const name = inline.always(bytesOf(view));
  if (name !== zones.name || view.length !== zones.nameLength) useZoneNamed(zones, name, view.length);
}

export function offsetAt(zones: Zones, instant: i64): i64 {
  if (!changetype<usize>(zones)) return 0;
  const number = instant >> ZONE_PAGE_BITS;
  const tag = zones.key + number;
  const index = <u32>tag & zones.pageMask;
  const page = zones.pages + index * ZONE_PAGE_BYTES;
  if (load<u64>(zones.tags + (index << 3)) !== tag) {
    if (!writeZonePage(zones.name, zones.nameLength, <i32>number, page)) {
      zones.isUnknown = 1;
      return 0;
    }
    store<u64>(zones.tags + (index << 3), tag);
  }
  const elapsed = instant - (number << ZONE_PAGE_BITS);
  const slot = page + ((<usize>(elapsed >> ZONE_SLOT_BITS)) << 4);
  return changetype<Slot>(slot + ((<usize>(elapsed >= changetype<Slot>(slot).change)) << 4)).offset;
}

/** What the zone's clocks show at an instant. It may be `OUT_OF_RANGE`, as may the result of `instantOf`. */
export function localTimeOf(zones: Zones, instant: i64): i64 {
  if (abs(instant) === INFINITE_TIMESTAMP) return instant;
  return inline.always(addMicroseconds(instant, inline.always(offsetAt(zones, instant))));
}

/** A time that the clocks show twice is the later one. One that they skip is read by the offset from before. */
export function instantOf(zones: Zones, local: i64): i64 {
  if (abs(local) === INFINITE_TIMESTAMP) return local;
  const near = max(min(local, INFINITE_TIMESTAMP - MICROSECONDS_PER_DAY), MICROSECONDS_PER_DAY - INFINITE_TIMESTAMP);
  const before = inline.always(offsetAt(zones, near - MICROSECONDS_PER_DAY));
  const after = inline.always(offsetAt(zones, near + MICROSECONDS_PER_DAY));
  const isAfter = before === after || offsetAt(zones, near - after) === after;
  return inline.always(addMicroseconds(local, isAfter ? -after : -before));
}

/** Whether the text that was read names no zone, or one that exists. That is then the zone in use. */
export function hasKnownZone(zones: Zones, moment: Moment): bool {
  if (!moment.zoneNameLength) return true;
  useZoneNamed(zones, moment.zoneName, moment.zoneNameLength);
  offsetAt(zones, moment.days * MICROSECONDS_PER_DAY);
  return !zones.isUnknown;
}

/** The instant of a local time that was read, by its offset, or else its zone, or else the zone of `names` or UTC. */
export function instantOfText(zones: Zones, moment: Moment, local: i64): i64 {
  if (local === OUT_OF_RANGE || !hasKnownZone(zones, moment)) return OUT_OF_RANGE;
  if (moment.hasZone || !(moment.zoneNameLength || zones.names)) return addMicroseconds(local, -moment.offset);
  if (!moment.zoneNameLength) useZoneOf(zones, 0);
  return instantOf(zones, local);
}
