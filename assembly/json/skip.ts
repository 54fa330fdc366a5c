// Moves through JSON that has been checked, looking at no more than it must. Other text gives nonsense, but no read
// passes its end by more than a lane.

import { BACKSLASH, byteAt, COLON, COMMA, SPACE } from '../text/characters';
import { bytesOf, StringView } from '../vector/string-view';
import { CLOSE_OBJECT, isCloser, isOpener, OPEN_OBJECT, QUOTE, skipWhiteSpace } from './characters';
import { spells } from './escapes';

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

/**
 * Goes from an opening bracket through only the quotes, backslashes and brackets. With a `key` it gives where the value
 * of that member starts, or 0. Without one it gives the address after the closing bracket.
 */
export function scanContainer(start: usize, end: usize, key: StringView | null): usize {
  const keyLength = key ? key.length : 0;
  const keyDepth = key ? 1 : -1;
  let depth = 0;
  let text: usize = 0;
  let escapeAt: usize = 0;
  for (let lane = start; lane < end; lane += 16) {
    const bytes = v128.load(lane);
    const folded = v128.or(bytes, i8x16.splat(0x20));
    const brackets = v128.or(equalBytes(folded, OPEN_OBJECT), equalBytes(folded, CLOSE_OBJECT));
    const quoting = v128.or(equalBytes(bytes, QUOTE), equalBytes(bytes, BACKSLASH));
    for (let marks = i8x16.bitmask(v128.or(brackets, quoting)); marks; marks &= marks - 1) {
      const at = lane + ctz(marks);
      if (at >= end) break;
      const byte = <u32>load<u8>(at);
      if (!text) {
        if (byte === QUOTE) text = at + 1;
        else if (isOpener(byte)) depth++;
        else if (--depth === 0) return key ? 0 : at + 1;
      } else if (byte === QUOTE) {
        const mayMatch = depth === keyDepth && (at - text === keyLength || escapeAt >= text);
        if (mayMatch && spells(text, at, bytesOf(changetype<StringView>(key)), keyLength)) {
          const after = skipWhiteSpace(at + 1, end);
          if (byteAt(after, end) === COLON) return skipWhiteSpace(after + 1, end);
        }
        text = 0;
      } else if (byte === BACKSLASH) {
        escapeAt = at;
        // The next lane starts after the escaped byte.
        lane = at + 2 - 16;
        break;
      }
    }
  }
  return key ? 0 : end;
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
