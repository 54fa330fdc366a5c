import { isValid } from '../vector/bitmap';

/**
 * Copies integers of 1, 2, 4, 8 or 16 bytes to another of those widths. They must fit it, and only the low half of a
 * 16-byte source is read.
 */
export function resizeIntegers(source: usize, from: u32, isSigned: bool, count: u32, out: usize, to: u32): void {
  const unusedBits = <i64>(64 - (min<u32>(from, 8) << 3));
  for (let row: u32 = 0; row < count; row++) {
    const raised = load<i64>(source + row * from) << unusedBits;
    const value = isSigned ? raised >> unusedBits : raised >>> unusedBits;
    const target = out + row * to;
    if (to === 4) store<i32>(target, <i32>value);
    else if (to === 2) store<i16>(target, <i16>value);
    else if (to === 1) store<i8>(target, <i8>value);
    else store<i64>(target, value);
    if (to === 16) store<i64>(target, isSigned ? value >> 63 : 0, 8);
  }
}

export function widenFloats(source: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) store<f64>(out + (row << 3), load<f32>(source + (row << 2)));
}

export function narrowDoubles(source: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) store<f32>(out + (row << 2), <f32>load<f64>(source + (row << 3)));
}

/** The first 128-bit value that is not NULL and has more than `precision` digits, or -1. */
export function findWideDecimal(values: usize, validity: usize, count: u32, precision: u32): i32 {
  let limitLow: u64 = 1;
  let limitHigh: u64 = 0;
  for (let digit: u32 = 0; digit < precision; digit++) {
    limitHigh = limitHigh * 10 + (((limitLow >> 32) * 10 + (((limitLow & 0xffffffff) * 10) >> 32)) >> 32);
    limitLow *= 10;
  }
  for (let row: u32 = 0; row < count; row++) {
    let low = load<u64>(values + (row << 4));
    let high = load<u64>(values + (row << 4), 8);
    if (<i64>high < 0) {
      high = ~high + <u64>(low === 0);
      low = 0 - low;
    }
    if ((high > limitHigh || (high === limitHigh && low >= limitLow)) && isValid(validity, row)) return row;
  }
  return -1;
}

/**
 * From 64-bit dictionary codes to 32-bit ones that count from 1, with 0 for a NULL row.
 * Gives the first row whose code is not below `entryCount`, or -1.
 */
export function renumberCodes(codes: usize, validity: usize, count: u32, entryCount: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const code = load<u64>(codes + (row << 3));
    const hasValue = inline.always(isValid(validity, row));
    if (hasValue && code >= entryCount) return row;
    store<u32>(out + (row << 2), hasValue ? <u32>code + 1 : 0);
  }
  return -1;
}
