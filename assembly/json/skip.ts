// Moves through JSON that has been checked, looking at no more than it must. Other text gives nonsense, but no read
// passes its end by more than a lane.

import { BACKSLASH, byteAt, COLON, COMMA, SPACE } from '../text/characters';
import { bytesOf, StringView } from '../vector/string-view';
import { CLOSE_OBJECT, isCloser, isOpener, OPEN_OBJECT, QUOTE, skipWhiteSpace } from './characters';
import { matchString } from './escapes';

function equalBytes(bytes: v128, byte: u32): v128 {
  return i8x16.eq(bytes, i8x16.splat(<i8>byte));
}

/** Gives the address after the closing quote. */
export function skipString(at: usize, end: usize): usize {
  for (at++; at < end; ) {
    const bytes = v128.load(at);
    const found = i8x16.bitmask(v128.or(equalBytes(bytes, QUOTE), equalBytes(bytes, BACKSLASH)));
    at += ctz(found | 0x10000);
    if (!found) continue;
    if (load<u8>(at) === QUOTE) return min(at + 1, end);
    at += 2;
  }
  return end;
}

/** The bits of the bytes that a backslash escapes, in a lane whose first may be so already. Bit 16 is for the next. */
function escapedBytes(backslashes: u32, carried: u32): u32 {
  let escaped = carried;
  for (let left = backslashes & ~carried; left; left &= (left - 1) & ~escaped) escaped |= (left & -left) << 1;
  return escaped;
}

/**
 * Goes from an opening bracket a lane at a time, and stops only at brackets and at strings that start as the key does.
 * With a `key` it gives where the value of that member starts, or 0. Without one it gives the address after the closing
 * bracket.
 */
export function scanContainer(start: usize, end: usize, key: StringView | null): usize {
  const keyLength = key ? key.length : 0;
  const keyBytes = key ? bytesOf(key) : 0;
  const initial = keyLength ? <u32>load<u8>(keyBytes) : QUOTE;
  let depth = 0;
  let inside: u32 = 0;
  let escaped: u32 = 0;
  for (let lane = start; lane < end; lane += 16) {
    const bytes = v128.load(lane);
    const backslashes = i8x16.bitmask(equalBytes(bytes, BACKSLASH));
    escaped >>= 16;
    if (backslashes) escaped = escapedBytes(backslashes, escaped);
    const quotes = i8x16.bitmask(equalBytes(bytes, QUOTE)) & ~escaped;
    // A byte is inside a string, or opens one, if an odd number of quotes lead up to it.
    inside = quotes ^ ((inside >> 15) & 1);
    inside ^= inside << 1;
    inside ^= inside << 2;
    inside ^= inside << 4;
    inside ^= inside << 8;
    const folded = v128.or(bytes, i8x16.splat(0x20));
    let stops = i8x16.bitmask(v128.or(equalBytes(folded, OPEN_OBJECT), equalBytes(folded, CLOSE_OBJECT))) & ~inside;
    if (keyBytes) stops |= quotes & inside & ((i8x16.bitmask(equalBytes(bytes, initial)) | backslashes | 0x10000) >> 1);
    for (; stops; stops &= stops - 1) {
      const at = lane + ctz(stops);
      const byte = <u32>load<u8>(at);
      if (at >= end) break;
      if (byte !== QUOTE) {
        // Bit 1 is set in `[` and `{`, and clear in `]` and `}`.
        depth += <i32>(byte & 2) - 1;
        if (!depth) return keyBytes ? 0 : at + 1;
      } else if (depth === 1) {
        const afterKey = inline.always(matchString(at, end, keyBytes, keyLength));
        if (!afterKey) continue;
        const colon = inline.always(skipWhiteSpace(afterKey, end));
        if (byteAt(colon, end) === COLON) return inline.always(skipWhiteSpace(colon + 1, end));
      }
    }
  }
  return keyBytes ? 0 : end;
}

/** Passes a number, `true`, `false` or `null`. */
export function skipWord(at: usize, end: usize): usize {
  for (at++; at < end; at++) {
    const byte = <u32>load<u8>(at);
    if (byte <= SPACE || byte === COMMA || isCloser(byte)) break;
  }
  return at;
}

export function skipValue(at: usize, end: usize): usize {
  if (at >= end) return end;
  const first = <u32>load<u8>(at);
  return first === QUOTE ? skipString(at, end) : isOpener(first) ? scanContainer(at, end, null) : skipWord(at, end);
}

/** Passes an opening or a closing bracket, or a key or a scalar. */
export function skipToken(at: usize, end: usize): usize {
  const byte = <u32>load<u8>(at);
  return isOpener(byte) || isCloser(byte) ? at + 1 : skipValue(at, end);
}

/** Passes white space, commas and colons. */
export function skipSeparators(at: usize, end: usize): usize {
  for (; at < end; at++) {
    const byte = <u32>load<u8>(at);
    if (byte > SPACE && byte !== COMMA && byte !== COLON) break;
  }
  return at;
}

/** Where the next element or key of a container starts, or 0 at its closing bracket. */
export function nextItem(after: usize, end: usize): usize {
  const at = inline.always(skipSeparators(after, end));
  return at < end && !isCloser(load<u8>(at)) ? at : 0;
}

export function countElements(array: usize, end: usize): u32 {
  let count: u32 = 0;
  for (let at = nextItem(array + 1, end); at; at = nextItem(skipValue(at, end), end)) count++;
  return count;
}
