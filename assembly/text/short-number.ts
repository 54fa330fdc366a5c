// Most numbers in files are a few plain digits. These are read from the one word that holds them, with no loop.

import { StringView } from '../vector/string-view';
import { powerOfFive } from './double';

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/**
 * The text times 10 ** scale, if it is up to eight bytes of digits and one mark, has no more decimals than the scale, and
 * is sure to fit. Otherwise -1, which says nothing about whether it is a number.
 */
export function shortNumber(view: StringView, decimalMark: u32, scale: i32): i64 {
  const length = <i32>view.length;
  if (<u32>(length - 1) >= 8) return -1;
  // The last byte goes to the top, with zeros in front of the first.
  const padding = 64 - (length << 3);
  let digits = (load<u64>(changetype<usize>(view), 4) ^ (EACH_BYTE * 0x30)) << padding;
  const others = (digits | (digits + EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
  if (others) {
    const markAt = ctz(others) - 7;
    if (others & (others - 1) || <u32>((digits >> markAt) & 0xff) !== (decimalMark ^ 0x30) || length === 1) return -1;
    const before = ((<u64>1) << markAt) - 1;
    digits = ((digits & before) << 8) | (digits & (~before << 8));
    scale -= 7 - (<i32>markAt >> 3);
  }
  if (<u32>scale > 10) return -1;
  digits = ((digits * 0x0a01) >> 8) & 0x00ff_00ff_00ff_00ff;
  digits = ((digits * 0x64_0001) >> 16) & 0x0000_ffff_0000_ffff;
  return (((digits * 0x2710_0000_0001) >> 32) * powerOfFive(scale)) << scale;
}
