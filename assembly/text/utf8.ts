import { byteAt } from './characters';

/** The length of the character of two or more bytes at `at`, or 0 if it is malformed. */
function characterLength(at: usize, end: usize): u32 {
  const lead = <u32>load<u8>(at);
  const length = clz(~(lead << 24));
  if (length < 2 || length > 4) return 0;
  let code = lead & (0x7f >> length);
  for (let index: u32 = 1; index < length; index++) {
    const byte = byteAt(at + index, end);
    if (byte >> 6 !== 2) return 0;
    code = (code << 6) | (byte & 0x3f);
  }
  const least: u32 = length === 2 ? 0x80 : length === 3 ? 0x800 : 0x10000;
  const isSurrogate = code >> 11 === 0x1b;
  return code < least || code > 0x10ffff || isSurrogate ? 0 : length;
}

/** How many bytes at the start are well-formed UTF-8. */
export function validUtf8Length(start: usize, length: u32): u32 {
  const end = start + length;
  let at = start;
  while (at < end) {
    const nonAscii = i8x16.bitmask(v128.load(at));
    if (!nonAscii) {
      at += 16;
      continue;
    }
    const step = nonAscii & 1 ? characterLength(at, end) : ctz(nonAscii);
    if (!step) return at - start;
    at += step;
  }
  return length;
}
