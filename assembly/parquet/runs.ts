import { copyBits, countBits } from '../vector/bitmap';
import { unpackNumbers } from './unpack';
import { ByteCursor, readVarint } from './varint';

/** A place in Parquet's mix of repeated and bit-packed runs, which holds NULL flags, dictionary codes and booleans. `at` is the next run's header. */
@unmanaged
export class RunCursor extends ByteCursor {
  bitWidth: u32;
  /** How many values the current run still has. */
  left: u32;
  /** The byte that its next value starts in, or 0 if it repeats `value`. */
  packed: usize;
  bit: u32;
  value: u32;
}

function startRun(cursor: RunCursor): bool {
  const wideHeader = inline.always(readVarint(cursor));
  if (cursor.at > cursor.end || wideHeader >> 32) return false;
  const header = <u32>wideHeader;
  const room = <u64>(cursor.end - cursor.at);
  if (header & 1) {
    cursor.left = min<u32>(header >> 1, u32.MAX_VALUE >> 3) << 3;
    cursor.packed = cursor.at;
    cursor.bit = 0;
    // Some writers leave out the padding of the last group of eight.
    cursor.at += <usize>min(room, <u64>(header >> 1) * cursor.bitWidth);
    return true;
  }
  const valueBytes = (cursor.bitWidth + 7) >> 3;
  cursor.left = header >> 1;
  cursor.packed = 0;
  cursor.value = <u32>(load<u64>(cursor.at) & (((<u64>1) << (valueBytes << 3)) - 1));
  cursor.at += valueBytes;
  return valueBytes <= room;
}

/** Moves on within a bit-packed run. False if its bytes run out. */
function passPacked(cursor: RunCursor, count: u32): bool {
  const bits = <u64>count * cursor.bitWidth + cursor.bit;
  if ((bits + 7) >> 3 > <u64>(cursor.end - cursor.packed)) return false;
  cursor.packed += <usize>(bits >> 3);
  cursor.bit = <u32>bits & 7;
  return true;
}

/** The next values, as 32-bit numbers. False if the bytes run out, or a value is not below `limit`. */
export function readRuns(cursor: RunCursor, limit: u32, count: u32, out: usize): bool {
  for (const end = out + (count << 2); out < end; ) {
    while (cursor.left === 0) if (!startRun(cursor)) return false;
    const taken = min<u32>(cursor.left, <u32>(end - out) >> 2);
    const packed = cursor.packed;
    const bit = cursor.bit;
    if (packed) {
      if (!passPacked(cursor, taken) || unpackNumbers(packed, bit, cursor.bitWidth, taken, out) >= limit) return false;
    } else {
      const value = cursor.value;
      if (value >= limit) return false;
      let row: u32 = 0;
      for (; row + 4 <= taken; row += 4) v128.store(out + (row << 2), i32x4.splat(value));
      for (; row < taken; row++) store<u32>(out + (row << 2), value);
    }
    cursor.left -= taken;
    out += taken << 2;
  }
  return true;
}

const NO_BITS: usize = memory.data(16);

/** The next values of one bit each, as a bitmap. Gives how many are set, or -1 if the bytes run out. */
export function readPresence(cursor: RunCursor, count: u32, bitmap: usize): i32 {
  for (let row: u32 = 0; row < count; ) {
    while (cursor.left === 0) if (!startRun(cursor)) return -1;
    const packed = cursor.packed;
    const bit = cursor.bit;
    const isClear = !packed && cursor.value === 0;
    const taken = min(min(cursor.left, count - row), isClear ? 64 : count);
    if (packed ? !passPacked(cursor, taken) : cursor.value > 1) return -1;
    copyBits(isClear ? NO_BITS : packed, packed ? bit : 0, taken, bitmap, row);
    cursor.left -= taken;
    row += taken;
  }
  return countBits(bitmap, count);
}
