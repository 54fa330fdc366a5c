import { bytesOf, makeString, viewAt } from '../vector/string-view';

/** Two digits for each byte. `ten` is the character of that digit, and `bytes` has 16 more than the results need. */
export function hexOfStrings(ten: u32, views: usize, count: u32, bytes: usize, out: usize): void {
  const letters = i8x16.splat(<i8>(ten - 10));
  let next = bytes;
  for (let row: u32 = 0; row < count; row++) {
    const source = bytesOf(viewAt(views, row));
    const length = viewAt(views, row).length;
    for (let offset: u32 = 0; offset < length; offset += 8) {
      const wide = v128.load8x8_u(source + offset);
      const digits = v128.and(v128.or(i16x8.shr_u(wide, 4), i16x8.shl(wide, 8)), i8x16.splat(15));
      const bases = v128.bitselect(letters, i8x16.splat(0x30), i8x16.gt_s(digits, i8x16.splat(9)));
      v128.store(next + (offset << 1), i8x16.add(digits, bases));
    }
    makeString(viewAt(out, row), next, length << 1);
    next += length << 1;
  }
}
