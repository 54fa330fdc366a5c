import { ZONE_PAGE_BYTES, ZonesLayout } from '../bindings/generated.js';
import { MorselError } from '../types/errors.js';
import { isInstant, type SqlType, VARCHAR } from '../types/sql-type.js';
import { sessionZone, unknownZone } from '../types/time-zone.js';
import { type Heap, MAX_ZONE_NAME_BYTES, type Pointer } from './heap.js';
import type { Scratch } from './scratch.js';
import { vectorOf } from './values.js';

/** Enough for 35 years of one zone. A page that another has replaced is copied again. */
const MAX_PAGES = 32;

/**
 * The record by which a kernel finds the offsets for `count` rows. `names` are string views, one for each row if
 * `varies`. By default the zone is the session's.
 */
export function storeZones(scratch: Scratch, count: number, names?: Pointer, varies = false): Pointer {
  const { heap } = scratch;
  const pageCount = count > 4 ? MAX_PAGES : 2;
  const zones = scratch.allocateZeroed(ZonesLayout.byteLength);
  heap.set(zones + ZonesLayout.names, names ?? vectorOf(scratch, VARCHAR, [sessionZone().name]).data);
  heap.set(zones + ZonesLayout.rowMask, varies ? -1 : 0);
  heap.set(zones + ZonesLayout.pageMask, pageCount - 1);
  heap.set(zones + ZonesLayout.tags, scratch.allocateZeroed(pageCount * 8));
  heap.set(zones + ZonesLayout.pages, scratch.allocate(pageCount * ZONE_PAGE_BYTES));
  return zones;
}

/** The same for the session's zone, but 0 for UTC. */
export function storeSessionZone(scratch: Scratch, count: number): Pointer {
  return sessionZone().isUtc ? 0 : storeZones(scratch, count);
}

/**
 * Stores the zones for text that is read as `type`. A text may name its own zone, and otherwise only a TIMESTAMPTZ has
 * one.
 */
export function storeTextZones(scratch: Scratch, count: number, type: SqlType): Pointer {
  return (isInstant(type) && storeSessionZone(scratch, count)) || storeZones(scratch, 1, 0);
}

/** Throws if a kernel has stopped at a name that is no zone. */
export function checkZones(heap: Heap, zones: Pointer): void {
  if (!heap.get(zones + ZonesLayout.isUnknown)) return;
  const length = Math.min(heap.get(zones + ZonesLayout.nameLength), MAX_ZONE_NAME_BYTES);
  throw new MorselError('CONVERSION', unknownZone(heap.textAt(heap.get(zones + ZonesLayout.name), length)));
}
