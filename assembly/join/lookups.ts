// Each run of an index packs its keys in its own way, so a batch of lookups is encoded anew for each that it searches.

import { addEdgeDigits, addProbeDigits, fieldAt, followingKeys } from '../key/packed';
import { Edge } from '../key/rowkey';
import { clearBytes } from '../memory/bytes';
import { andBits, copyBits } from '../vector/bitmap';
import { columnAt } from '../vector/column-values';
import { IndexRun } from './index-run';
import { PROBE_WORK_BYTES, probeIndex } from './probe';

/**
 * Equalities on the leading columns of an index, and an interval on the next. In memory this is followed by the
 * `ColumnValues` of each equality, of the low end and of the high end. An end that is open has no data.
 */
@unmanaged
export class Lookups {
  count: u32;
  equalityCount: u32;
  lowEdge: Edge;
  highEdge: Edge;
  /** The low keys and then the high keys, which are the same for every run of wide keys. */
  wideKeys: usize;
  /** `LOOKUP_ROOM_BYTES` for each lookup, and for one more. */
  room: usize;
}

/** Two packed keys, the probe's own room, and a bit. */
export const LOOKUP_ROOM_BYTES: u32 = 48;

/** Works as `probeIndex` does. A lookup with a NULL finds nothing, nor does one that the bitmap `among` leaves out. */
export function searchIndex(index: IndexRun, lookups: Lookups, among: usize, ranges: usize, cursor: usize): i32 {
  const count = lookups.count;
  const equalityCount = lookups.equalityCount;
  const columns = changetype<usize>(lookups) + offsetof<Lookups>();
  const work = lookups.room + (count << 4);
  const candidates = work + count * PROBE_WORK_BYTES;
  copyBits(among, 0, count, candidates, 0);
  for (let position: u32 = 0; position < equalityCount + 2; position++) {
    const validity = columnAt(columns, position).validity;
    if (validity) andBits(candidates, validity, count, candidates);
  }
  const lows = index.isWide ? lookups.wideKeys : lookups.room;
  const highs = lows + (count << (3 + index.isWide));
  if (!index.isWide) {
    const low = columnAt(columns, equalityCount);
    const high = columnAt(columns, equalityCount + 1);
    const isPoint =
      low.data === high.data && lookups.lowEdge === Edge.BeforeValue && lookups.highEdge === Edge.AfterValue;
    clearBytes(lows, count << 3);
    for (let position: u32 = 0; position < equalityCount + <u32>isPoint; position++) {
      const values = columnAt(columns, position);
      addProbeDigits(fieldAt(index.fields, position), values.physical, values.data, count, lows, candidates);
    }
    const field = fieldAt(index.fields, equalityCount);
    if (isPoint) {
      followingKeys(field, lows, count, highs);
    } else {
      addEdgeDigits(field, lookups.highEdge, high.physical, high.data, count, lows, highs);
      addEdgeDigits(field, lookups.lowEdge, low.physical, low.data, count, lows, lows);
    }
  }
  return probeIndex(index, lows, highs, candidates, count, ranges, work, cursor);
}
