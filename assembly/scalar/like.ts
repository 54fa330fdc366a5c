import { bytesOf, viewAt } from '../vector/string-view';
import { isContinuation } from './strings';

const PERCENT: u8 = 0x25;
const UNDERSCORE: u8 = 0x5f;

function isWildcard(byte: u8): bool {
  return byte === PERCENT || byte === UNDERSCORE;
}

/** The first place from `text` on where the start of `pattern` could match, or `end` and beyond if there is none. */
function findCandidate(text: usize, end: usize, pattern: usize, patternEnd: usize): usize {
  const second: usize = pattern + 1 < patternEnd && !isWildcard(load<u8>(pattern, 1)) ? 1 : 0;
  const firstBytes = v128.load8_splat(pattern);
  const secondBytes = v128.load8_splat(pattern + second);
  for (let at = text; at < end; at += 16) {
    const hits = v128.and(i8x16.eq(v128.load(at), firstBytes), i8x16.eq(v128.load(at + second), secondBytes));
    if (v128.any_true(hits)) return at + ctz(i8x16.bitmask(hits));
  }
  return end;
}

/** Only the latest `%` is ever tried again, so the time is at most the product of the lengths. */
function isLike(start: usize, end: usize, patternStart: usize, patternEnd: usize): bool {
  let text = start;
  let pattern = patternStart;
  let retryText: usize = 0;
  let retryPattern: usize = 0;
  while (pattern < patternEnd || text < end) {
    const wanted = load<u8>(pattern);
    if (pattern < patternEnd && wanted === PERCENT) {
      retryPattern = ++pattern;
      if (pattern === patternEnd) return true;
      retryText = text;
    } else if (text === end) {
      return false;
    } else if (pattern < patternEnd && (wanted === UNDERSCORE || wanted === load<u8>(text))) {
      pattern++;
      text++;
      if (wanted === UNDERSCORE) while (text < end && isContinuation(load<u8>(text))) text++;
    } else {
      if (!retryPattern) return false;
      retryText++;
      if (load<u8>(retryPattern) !== UNDERSCORE) retryText = findCandidate(retryText, end, retryPattern, patternEnd);
      else while (retryText < end && isContinuation(load<u8>(retryText))) retryText++;
      if (retryText >= end) return false;
      text = retryText;
      pattern = retryPattern;
    }
  }
  return true;
}

/** Writes BOOLEANs. */
export function matchLike(texts: usize, patterns: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const text = bytesOf(viewAt(texts, row));
    const pattern = bytesOf(viewAt(patterns, row));
    const isMatch = isLike(text, text + viewAt(texts, row).length, pattern, pattern + viewAt(patterns, row).length);
    store<u32>(out + (row << 2), <u32>isMatch);
  }
}
