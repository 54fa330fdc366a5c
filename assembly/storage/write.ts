// A segment is written a block at a time. Its range must be known before any number is stored, which may take a pass.

import { clearBytes, copyBytes } from '../memory/bytes';
import { insideMask } from '../scalar/strings';
import { isValid } from '../vector/bitmap';
import { areOrdinalsExact, clearRange, measureValues, OrdinalRange, ordinalAt, widenRange } from '../vector/ordinal';
import { Physical, widthOf } from '../vector/physical';
import { bytesOf, viewAt } from '../vector/string-view';
import { blockOf, Encoding, Segment } from './layout';

function narrowestWidth(largest: u64): u32 {
  if (largest <= u8.MAX_VALUE) return 1;
  if (largest <= u16.MAX_VALUE) return 2;
  return largest <= u32.MAX_VALUE ? 4 : 8;
}

/** Records the range of the block that starts at row `first`, and widens the segment's. Returns its number of NULLs. */
export function measureBlock(segment: Segment, first: u32, values: usize, validity: usize, count: u32): u32 {
  const whole = changetype<OrdinalRange>(segment);
  const block = blockOf(segment, first);
  clearRange(block);
  const nullCount = measureValues(block, segment.physical, values, validity, count);
  widenRange(whole, block.low, block.high);
  return nullCount;
}

/** Chooses the encoding of a segment of numbers. All its blocks must have been measured. */
export function chooseNumberEncoding(segment: Segment): void {
  // Equal doubles or intervals may differ, so their ordinals do not restore them.
  if (
    segment.physical === Physical.F64 ||
    segment.physical === Physical.Interval ||
    !areOrdinalsExact(segment.physical, segment.low, segment.high)
  ) {
    segment.encoding = Encoding.Raw;
    segment.width = widthOf(segment.physical);
  } else {
    segment.encoding = Encoding.Offsets;
    segment.width = narrowestWidth(segment.low > segment.high ? 0 : <u64>(segment.high - segment.low));
  }
}

export function chooseDictionaryEncoding(segment: Segment, entryCount: u32): void {
  segment.encoding = Encoding.Dictionary;
  segment.entryCount = entryCount;
  segment.width = narrowestWidth(entryCount);
}

/** Stores each value less `base` in `to` bytes. The differences fit, so their low bytes do not depend on the high ones. */
function narrowLanes(values: usize, count: u32, from: u32, base: i64, target: usize, to: u32): void {
  const positions = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const byteInLane = v128.and(positions, i8x16.splat(<i8>(to - 1)));
  const pattern = i8x16.add(i8x16.shl(i8x16.shr_u(positions, ctz(to)), ctz(from)), byteInLane);
  const bases = from === 4 ? i32x4.splat(<i32>base) : i64x2.splat(base);
  const step = (16 / from) * to;
  for (const end = values + count * from; values < end; values += 16, target += step) {
    const lanes = v128.load(values);
    v128.store(target, i8x16.swizzle(from === 4 ? i32x4.sub(lanes, bases) : i64x2.sub(lanes, bases), pattern));
  }
}

/** Rows are stored a lane at a time, whose excess the next overwrites: `data` needs 16 spare bytes. */
export function writeNumbers(segment: Segment, first: u32, values: usize, count: u32): void {
  const width = segment.width;
  const target = segment.data + first * width;
  if (segment.encoding === Encoding.Raw) {
    copyBytes(target, values, count * width);
    return;
  }
  const physical = segment.physical;
  const base = segment.low;
  if (physical === Physical.I32 || physical === Physical.I64) {
    narrowLanes(values, count, widthOf(physical), base, target, width);
    return;
  }
  for (let row: u32 = 0; row < count; row++) {
    store<i64>(target + row * width, inline.always(ordinalAt(physical, values, row)) - base);
  }
}

/**
 * A code of -1 is NULL, and is changed to the segment's own code for NULL. As in `writeNumbers`, `data` needs spare
 * bytes.
 */
export function writeCodes(segment: Segment, first: u32, codes: usize, count: u32): void {
  const nullCodes = i32x4.splat(segment.entryCount);
  for (let at = codes; at < codes + (count << 2); at += 16) v128.store(at, i32x4.min_u(v128.load(at), nullCodes));
  narrowLanes(codes, count, 4, 0, segment.data + first * segment.width, segment.width);
}

export function stringBytes(views: usize, validity: usize, count: u32): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) if (isValid(validity, row)) total += viewAt(views, row).length;
  return <f64>total;
}

export function isAscii(bytes: usize, length: u32): bool {
  let merged = i32x4.splat(0);
  let offset: u32 = 0;
  for (; offset + 16 <= length; offset += 16) merged = v128.or(merged, v128.load(bytes + offset));
  return !(i8x16.bitmask(merged) | (i8x16.bitmask(v128.load(bytes + offset)) & insideMask(length - offset)));
}

/** Appends entries from number `first` on. A NULL is an empty entry. As in `writeNumbers`, the bytes spill over. */
export function writeEntries(segment: Segment, first: u32, views: usize, validity: usize, count: u32): void {
  const offsets = segment.entryOffsets + (first << 2);
  if (first === 0) store<u32>(offsets, 0);
  const entryBytes = segment.entryBytes;
  let end = load<u32>(offsets);
  for (let row: u32 = 0; row < count; row++) {
    if (isValid(validity, row)) {
      const view = viewAt(views, row);
      const length = view.length;
      const bytes = inline.always(bytesOf(view));
      if (length <= 16) v128.store(entryBytes + end, v128.load(bytes));
      else inline.always(copyBytes(entryBytes + end, bytes, length));
      end += length;
    }
    store<u32>(offsets + (row << 2), end, 4);
  }
  const start = load<u32>(offsets);
  if (!segment.hasWideCharacters) segment.hasWideCharacters = <u32>!isAscii(entryBytes + start, end - start);
}

/** The slot of a NULL holds whatever was computed for it, or once lay there, and that must not reach a file. */
export function clearNulls(segment: Segment, first: u32, end: u32): void {
  const width = segment.width;
  for (let row = first; row < end; row++)
    if (!isValid(segment.validity, row)) clearBytes(segment.data + row * width, width);
}

/** Whether the numbers count up from 0. */
export function isSequence(numbers: usize, count: u32): bool {
  for (let index: u32 = 0; index < count; index++) if (load<u32>(numbers + (index << 2)) !== index) return false;
  return true;
}
