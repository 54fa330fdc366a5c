// Parquet's DELTA_BINARY_PACKED: a first value, and then blocks of differences. A block has its least difference, the
// bit width of each of its miniblocks, and those miniblocks, which hold what each difference exceeds the least by.

import { lowBits, wordAt } from '../vector/bitmap';
import { ByteCursor, readVarint } from './varint';

/** `at` is the next miniblock or block. */
@unmanaged
export class DeltaCursor extends ByteCursor {
  last: i64;
  leastDelta: i64;
  miniblockValues: u32;
  blockMiniblocks: u32;
  /** How many values have yet to be read, and whether the first is among them. */
  valuesLeft: u32;
  isFirst: u32;
  /** The widths of the block's miniblocks that have not been started. */
  widths: usize;
  widthsEnd: usize;
  /** What is left of the current miniblock. */
  packed: usize;
  bit: u32;
  bitWidth: u32;
  left: u32;
}

function readSigned(cursor: DeltaCursor): i64 {
  const value = readVarint(cursor);
  return <i64>(value >> 1) ^ -(<i64>(value & 1));
}

/** Returns whether the header is sound. */
export function startDeltas(cursor: DeltaCursor, start: usize, end: usize): bool {
  cursor.at = start;
  cursor.end = end;
  const blockValues = readVarint(cursor);
  const miniblocks = readVarint(cursor);
  const count = readVarint(cursor);
  cursor.last = readSigned(cursor);
  if (miniblocks - 1 >= blockValues || (blockValues | count) >> 31) return false;
  cursor.blockMiniblocks = <u32>miniblocks;
  cursor.miniblockValues = <u32>(blockValues / miniblocks);
  cursor.valuesLeft = <u32>count;
  cursor.isFirst = 1;
  cursor.widths = cursor.widthsEnd = cursor.left = 0;
  return cursor.at <= end && (cursor.miniblockValues & 7) === 0;
}

/** `wanted` is how many values are still to come. Some writers leave out the padding after those. */
function startMiniblock(cursor: DeltaCursor, wanted: u32): bool {
  if (cursor.widths === cursor.widthsEnd) {
    cursor.leastDelta = readSigned(cursor);
    if (<u64>cursor.at + cursor.blockMiniblocks > <u64>cursor.end) return false;
    cursor.widths = cursor.at;
    cursor.at = cursor.widthsEnd = cursor.at + cursor.blockMiniblocks;
  }
  const bitWidth = <u64>load<u8>(cursor.widths++);
  const room = <u64>(cursor.end - cursor.at);
  cursor.packed = cursor.at;
  cursor.bit = 0;
  cursor.bitWidth = <u32>bitWidth;
  cursor.left = min(cursor.miniblockValues, wanted);
  cursor.at += <usize>min(room, bitWidth * (cursor.miniblockValues >> 3));
  return bitWidth <= 64 && bitWidth * cursor.left <= room << 3;
}

function addDeltas<T>(cursor: DeltaCursor, count: u32, out: usize): void {
  const packed = cursor.packed;
  const bitWidth = cursor.bitWidth;
  const leastDelta = cursor.leastDelta;
  const mask = lowBits(bitWidth);
  const end = out + count * sizeof<T>();
  let last = cursor.last;
  let bit = cursor.bit;
  if (bitWidth <= 57) {
    for (; out < end; out += sizeof<T>(), bit += bitWidth) {
      last += leastDelta + ((load<u64>(packed + (bit >> 3)) >> (bit & 7)) & mask);
      store<T>(out, <T>last);
    }
  }
  for (; out < end; out += sizeof<T>(), bit += bitWidth) {
    last += leastDelta + (inline.always(wordAt(packed, bit)) & mask);
    store<T>(out, <T>last);
  }
  cursor.last = last;
  cursor.packed += bit >> 3;
  cursor.bit = bit & 7;
}

/** Reads the next `count` values, in 4 or 8 bytes each. Returns false if there are fewer. */
export function readDeltas(cursor: DeltaCursor, width: u32, count: u32, out: usize): bool {
  if (count > cursor.valuesLeft) return false;
  while (count > 0) {
    let taken: u32 = 1;
    if (cursor.isFirst) {
      cursor.isFirst = 0;
      if (width === 4) store<i32>(out, <i32>cursor.last);
      else store<i64>(out, cursor.last);
    } else {
      if (cursor.left === 0 && !startMiniblock(cursor, cursor.valuesLeft)) return false;
      taken = min(cursor.left, count);
      cursor.left -= taken;
      if (width === 4) addDeltas<i32>(cursor, taken, out);
      else addDeltas<i64>(cursor, taken, out);
    }
    cursor.valuesLeft -= taken;
    count -= taken;
    out += taken * width;
  }
  return true;
}

/** Uses up a cursor that has just been started, to find how many bytes follow its values. Gives -1 if they are cut off. */
export function bytesAfterDeltas(cursor: DeltaCursor): i32 {
  for (let left = max<u32>(cursor.valuesLeft, 1) - 1; left > 0; left -= cursor.left)
    if (!startMiniblock(cursor, left)) return -1;
  return cursor.end - cursor.at;
}
