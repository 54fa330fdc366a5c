import { MICROSECONDS_PER_DAY } from '../text/moment';
import { bytesOf, viewAt } from '../vector/string-view';

const JULIAN_DAY_OF_1970: i64 = 2440588;

/** Gives the first row whose value is not between `-limit` and `limit`, or -1. */
export function findBeyond(values: usize, count: u32, limit: i64): i32 {
  const limits = i64x2.splat(limit);
  let signs = i64x2.splat(0);
  // One of these two is negative for each such value, even where the other wraps.
  for (let row: u32 = 0; row + 2 <= count; row += 2) {
    const lanes = v128.load(values + (row << 3));
    signs = v128.or(signs, v128.or(i64x2.add(limits, lanes), i64x2.sub(limits, lanes)));
  }
  for (let row: u32 = i64x2.bitmask(signs) ? 0 : count & ~1; row < count; row++)
    if (<u64>(load<i64>(values + (row << 3)) + limit) > <u64>(2 * limit)) return row;
  return -1;
}

/** Reads big-endian two's complement numbers of up to 8 bytes. */
export function bigEndianToI64(values: usize, width: u32, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const bytes = v128.load64_zero(values + row * width);
    const reversed = i8x16.shuffle(bytes, bytes, 7, 6, 5, 4, 3, 2, 1, 0, 8, 9, 10, 11, 12, 13, 14, 15);
    store<i64>(out + (row << 3), i64x2.extract_lane(reversed, 0) >> (64 - (width << 3)));
  }
}

function reversedLane(address: usize): v128 {
  const bytes = v128.load(address);
  return i8x16.shuffle(bytes, bytes, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}

/** Flipping the top bit subtracts the bias that src/types/uuid.ts describes. */
export function readUuids(values: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++)
    v128.store(out + (row << 4), v128.xor(reversedLane(values + (row << 4)), i64x2(0, i64.MIN_VALUE)));
}

function interleaveLow(left: v128, right: v128): v128 {
  return i8x16.shuffle(left, right, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

/** Bytes 0 to 3 of four values, from four streams. */
function joinFour(streams: usize, stride: u32): v128 {
  const even = interleaveLow(v128.load32_zero(streams), v128.load32_zero(streams + 2 * stride));
  return interleaveLow(even, interleaveLow(v128.load32_zero(streams + stride), v128.load32_zero(streams + 3 * stride)));
}

/** BYTE_STREAM_SPLIT has a stream for each byte of its values. The streams start `stride` apart. */
export function joinStreams(streams: usize, stride: u32, width: u32, count: u32, out: usize): void {
  let row: u32 = 0;
  for (; width === 4 && row + 4 <= count; row += 4)
    v128.store(out + (row << 2), inline.always(joinFour(streams + row, stride)));
  for (; width === 8 && row + 4 <= count; row += 4) {
    const low = inline.always(joinFour(streams + row, stride));
    const high = inline.always(joinFour(streams + row + 4 * stride, stride));
    v128.store(out + (row << 3), i32x4.shuffle(low, high, 0, 4, 1, 5));
    v128.store(out + (row << 3), i32x4.shuffle(low, high, 2, 6, 3, 7), 16);
  }
  for (; row < count; row++)
    for (let byte: u32 = 0; byte < width; byte++)
      store<u8>(out + row * width + byte, load<u8>(streams + byte * stride + row));
}

/**
 * Reads strings that are big-endian two's complement numbers of any length. Gives the first row that 128 bits cannot
 * hold, or -1.
 */
export function bigEndianToI128(views: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    const bytes = bytesOf(view);
    if (view.length === 16) {
      v128.store(out + (row << 4), reversedLane(bytes));
      continue;
    }
    let high = <i64>load<i8>(bytes) >> 63;
    let low = <u64>high;
    for (let index: u32 = 0; index < view.length; index++) {
      if ((high << 8) >> 8 !== high) return row;
      high = (high << 8) | (low >> 56);
      low = (low << 8) | load<u8>(bytes + index);
    }
    store<u64>(out + (row << 4), low);
    store<i64>(out + (row << 4), high, 8);
  }
  return -1;
}

/**
 * Reads Parquet's INT96, which is nanoseconds since midnight and a Julian day. Spark lets the sum wrap when it writes,
 * so it wraps back here.
 */
export function int96ToTimestamps(values: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const days = <i64>load<i32>(values + row * 12, 8) - JULIAN_DAY_OF_1970;
    store<i64>(out + (row << 3), days * MICROSECONDS_PER_DAY + load<i64>(values + row * 12) / 1000);
  }
}
