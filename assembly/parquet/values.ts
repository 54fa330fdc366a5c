import { MICROSECONDS_PER_DAY } from '../text/moment';
import { bytesOf, makeString, viewAt } from '../vector/string-view';

const JULIAN_DAY_OF_1970: i64 = 2440588;

/** Each string follows its 32-bit length, unless all have `fixedLength`. Gives the bytes taken, or -1 if they run out. */
export function viewPlainStrings(start: usize, byteLength: u32, fixedLength: u32, count: u32, out: usize): i32 {
  const end = start + byteLength;
  let at = start;
  for (let row: u32 = 0; row < count; row++) {
    const length = fixedLength ? fixedLength : load<u32>(at);
    if (!fixedLength) at += 4;
    if (<u64>at + length > <u64>end) return -1;
    inline.always(makeString(viewAt(out, row), at, length));
    at += length;
  }
  return <i32>(at - start);
}

/**
 * Reads strings that are big-endian two's complement numbers of any length. Gives the first row that 128 bits cannot
 * hold, or -1.
 */
export function bigEndianToI128(views: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    const bytes = bytesOf(view);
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
