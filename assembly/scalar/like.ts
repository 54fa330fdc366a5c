import { PERCENT, UNDERSCORE } from '../text/characters';
import { isValid } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';
import { isContinuation } from './strings';

/** No byte equals it. */
const NO_ESCAPE: u32 = 0x100;

/** The first place from `text` on that holds the byte at `literal`, or `end` and beyond if there is none. */
function findByte(text: usize, end: usize, literal: usize): usize {
  for (let at = text; at < end; at += 16) {
    const hits = i8x16.bitmask(i8x16.eq(v128.load(at), v128.load8_splat(literal)));
    if (hits) return at + ctz(hits);
  }
  return end;
}

/** Only the latest `%` is ever tried again, so the time is at most the product of the lengths. */
function isLike(start: usize, end: usize, patternStart: usize, patternEnd: usize, escapeByte: u32): bool {
  let text = start;
  let pattern = patternStart;
  let retryText: usize = 0;
  let retryPattern: usize = 0;
  while (pattern < patternEnd || text < end) {
    const isEscaped = <u32>load<u8>(pattern) === escapeByte;
    const wanted = <u32>load<u8>(pattern + <usize>isEscaped);
    const takesAny = wanted === UNDERSCORE && !isEscaped;
    if (pattern < patternEnd && wanted === PERCENT && !isEscaped) {
      retryPattern = ++pattern;
      if (pattern === patternEnd) return true;
      retryText = text;
    } else if (text === end) {
      return false;
    } else if (pattern < patternEnd && (takesAny || wanted === <u32>load<u8>(text))) {
      pattern += 1 + <usize>isEscaped;
      text++;
      if (takesAny) while (text < end && isContinuation(load<u8>(text))) text++;
    } else {
      if (!retryPattern) return false;
      retryText++;
      const first = <u32>load<u8>(retryPattern);
      if (first === escapeByte) retryText = findByte(retryText, end, retryPattern + 1);
      else if (first !== UNDERSCORE) retryText = findByte(retryText, end, retryPattern);
      else while (retryText < end && isContinuation(load<u8>(retryText))) retryText++;
      if (retryText >= end) return false;
      text = retryText;
      pattern = retryPattern;
    }
  }
  return true;
}

function endsInEscape(pattern: usize, end: usize, escapeByte: u32): bool {
  let at = pattern;
  while (at < end) at += 1 + <usize>(<u32>load<u8>(at) === escapeByte);
  return at > end;
}

/** Writes BOOLEANs. `escapes` may be 0. Fails on an escape of several bytes, and on one that ends its pattern. */
export function matchLike(texts: usize, patterns: usize, escapes: usize, validity: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const text = bytesOf(viewAt(texts, row));
    const pattern = bytesOf(viewAt(patterns, row));
    const patternEnd = pattern + viewAt(patterns, row).length;
    let escapeByte = NO_ESCAPE;
    if (escapes && viewAt(escapes, row).length > 0) {
      escapeByte = viewAt(escapes, row).prefix;
      if (viewAt(escapes, row).length > 1 || endsInEscape(pattern, patternEnd, escapeByte)) return row;
    }
    store<u32>(out + (row << 2), <u32>isLike(text, text + viewAt(texts, row).length, pattern, patternEnd, escapeByte));
  }
  return -1;
}
