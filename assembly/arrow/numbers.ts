import { isValid } from '../vector/bitmap';

/**
 * Copies integers of 1, 2, 4, 8 or 16 bytes to another of those widths. They must fit it, and only the low half of a
 * 16-byte source is read.
 */
export function resizeIntegers(source: usize, from: u32, isSigned: bool, count: u32, out: usize, to: u32): void {
  const unusedBits = <i64>(64 - (min<u32>(from, 8) << 3));
  let row: u32 = 0;
  // This case is fast because Parquet keeps most decimals in 32 bits.
  if (from === 4 && to === 8 && isSigned)
    for (; row + 2 <= count; row += 2) v128.store(out + (row << 3), v128.load32x2_s(source + (row << 2)));
  for (; row < count; row++) {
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

/** A half's exponent and fraction, put in a float's places, are too small by the difference of the two biases. */
export function widenHalves(source: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const half = <u32>load<u16>(source + (row << 1));
    const shifted = ((half & 0x8000) << 16) | ((half & 0x7fff) << 13);
    const isNumber = (half & 0x7c00) !== 0x7c00;
    const value = <f64>reinterpret<f32>(isNumber ? shifted : shifted | 0x7f800000);
    store<f64>(out + (row << 3), value * reinterpret<f64>((<u64>(1023 + 127 - 15)) << 52));
  }
}

/** Narrows 256-bit values to 128 bits, in place. Gives the first row that is not NULL and needs more, or -1. */
export function narrowI256(values: usize, validity: usize, count: u32): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const value = values + (row << 5);
    const sign = load<i64>(value, 8) >> 63;
    if ((load<i64>(value, 16) !== sign || load<i64>(value, 24) !== sign) && isValid(validity, row)) return row;
    v128.store(values + (row << 4), v128.load(value));
  }
  return -1;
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
 * Turns 64-bit dictionary codes into 32-bit ones that count from 1, with 0 for a NULL row. Gives the first row whose
 * code is not below `entryCount`, or -1.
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
