// A bound's `direction` is -1 for PRECEDING, 0 for CURRENT ROW and 1 for FOLLOWING.

import { compareAt } from '../aggregate/compare-values';
import { isValid } from '../vector/bitmap';
import { Physical, widthOf } from '../vector/physical';
import { entryAt, placeAt } from './partitions';

/** The rows from `start` up to `end`. */
@unmanaged
export class RowSpan {
  start: u32;
  end: u32;
}

export function spanAt(spans: usize, index: u32): RowSpan {
  return changetype<RowSpan>(spans + (index << 3));
}

function putBound(spans: usize, index: u32, isEnd: bool, bound: u32): void {
  store<u32>(spans + (index << 3) + ((<u32>isEnd) << 2), bound);
}

/**
 * Sets one bound of each frame by counting rows or, given the list of `peers`, groups. Without `offsets` it goes as far
 * as it can. Returns false at a NULL or negative offset.
 */
export function countToBounds(
  places: usize,
  peers: usize,
  direction: i32,
  isEnd: bool,
  offsets: usize,
  validity: usize,
  count: u32,
  spans: usize,
): bool {
  for (let index: u32 = 0; index < count; index++) {
    const place = placeAt(places, index);
    const offset = offsets ? min<i64>(load<i64>(offsets + (index << 3)), u32.MAX_VALUE) : <i64>u32.MAX_VALUE;
    if (offset < 0 || !isValid(validity, index)) return false;
    const shift = offset * direction + <i64>isEnd;
    const bound = peers
      ? entryAt(peers, <u32>min<i64>(max<i64>(shift + place.group, place.firstGroup), place.endGroup))
      : <u32>min<i64>(max<i64>(shift + place.row, place.partitionStart), place.partitionEnd);
    putBound(spans, index, isEnd, bound);
  }
  return true;
}

/**
 * Sets one bound of each frame where its target would stand among the partition's keys. `order` is -1 if those descend,
 * else 1. A row whose key is NULL gets its peers. Returns false if a target is NULL or on the wrong side of its row.
 */
export function searchForBounds(
  places: usize,
  physical: Physical,
  keys: usize,
  keyValidity: usize,
  order: i32,
  direction: i32,
  isEnd: bool,
  targets: usize,
  validity: usize,
  count: u32,
  spans: usize,
): bool {
  for (let index: u32 = 0; index < count; index++) {
    const place = placeAt(places, index);
    const row = place.row;
    const width = widthOf(physical);
    const target = targets + index * width;
    let low = direction < 0 ? place.partitionStart : place.peersStart;
    let high = direction < 0 ? place.peersEnd : place.partitionEnd;
    if (!isValid(keyValidity, row)) low = high = isEnd ? place.peersEnd : place.peersStart;
    else if (!isValid(validity, index) || compareAt(physical, keys + row * width, target) * order * direction > 0)
      return false;
    // The reach doubles from the row outward, so a search costs the logarithm of the frame and not of the partition.
    for (let reach: u32 = 1; low < high; reach = min(reach << 1, high - low)) {
      const step = min(reach, (high - low + 1) >> 1);
      const probe = direction < 0 ? high - step : low + step - 1;
      const isBefore = isValid(keyValidity, probe)
        ? compareAt(physical, keys + probe * width, target) * order < <i32>isEnd
        : probe < row;
      if (isBefore) low = probe + 1;
      else high = probe;
    }
    putBound(spans, index, isEnd, low);
  }
  return true;
}

/** Cuts each frame to what lies between two fields of its row's place. No span that it writes ends before it starts. */
export function clipFrames(frames: usize, places: usize, lowField: u32, highField: u32, count: u32, out: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const place = changetype<usize>(placeAt(places, index));
    const span = spanAt(out, index);
    span.start = max(spanAt(frames, index).start, load<u32>(place + lowField));
    span.end = max(span.start, min(spanAt(frames, index).end, load<u32>(place + highField)));
  }
}
