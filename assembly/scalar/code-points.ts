import { isValid } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';

/** The bytes of the character that begins here. */
export function characterBytes(at: usize): u32 {
  return max(clz(~((<u32>load<u8>(at)) << 24)), 1);
}

export function codePointAt(at: usize): i32 {
  const length = characterBytes(at);
  let code = <u32>load<u8>(at) & (0xff >> length);
  for (let index: u32 = 1; index < length; index++) code = (code << 6) | (load<u8>(at + index) & 0x3f);
  return code;
}

/** The character's bytes, with the first one lowest. */
export function utf8Of(code: u32): u32 {
  const length: u32 = 1 + <u32>(code >= 0x80) + <u32>(code >= 0x800) + <u32>(code >= 0x10000);
  let rest = code;
  let bytes: u32 = 0;
  for (let index: u32 = 1; index < length; index++, rest >>= 6) bytes = (bytes | 0x80 | (rest & 0x3f)) << 8;
  const marker: u32 = length === 1 ? 0 : (0xff00 >> length) & 0xff;
  return bytes | marker | rest;
}

export function firstCodePoints(views: usize, ifEmpty: i32, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    store<i32>(out + (row << 2), view.length ? codePointAt(bytesOf(view)) : ifEmpty);
  }
}

/** Fails on a number that is no Unicode scalar value. */
export function encodeCodePoints(codes: usize, validity: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const code = isValid(validity, row) ? load<u32>(codes + (row << 2)) : 0;
    if (code > 0x10ffff || code >> 11 === 0x1b) return row;
    const bytes = utf8Of(code);
    v128.store(out + (row << 4), i32x4(max(clz(~(bytes << 24)), 1), bytes, 0, 0));
  }
  return -1;
}
