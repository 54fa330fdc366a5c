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
