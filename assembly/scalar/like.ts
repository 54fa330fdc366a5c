import { PERCENT, UNDERSCORE } from '../text/characters';
import { isValid } from '../vector/bitmap';
import { bytesOf, stringsEqual, viewAt } from '../vector/string-view';
import { findPiece } from './like-pieces';
import { isContinuation } from './strings';

/** No byte equals this value, so it stands for a pattern without an escape. */
const NO_ESCAPE: u32 = 0x100;
const REPEATS_FOR_PIECE: u32 = 2;

/** The first place from `text` on that holds the byte at `literal`, or `end` and beyond if there is none. */
function findByte(text: usize, end: usize, literal: usize): usize {
  for (let at = text; at < end; at += 16) {
    const hits = i8x16.bitmask(i8x16.eq(v128.load(at), v128.load8_splat(literal)));
    if (hits) return at + ctz(hits);
  }
  return end;
}

/** How many of the first 16 bytes of a pattern are plain, and the same as those of the text. */
function literalsInCommon(text: usize, pattern: usize, escapeByte: u32): u32 {
  const bytes = v128.load(pattern);
  const isWildcard = v128.or(i8x16.eq(bytes, i8x16.splat(<i8>PERCENT)), i8x16.eq(bytes, i8x16.splat(<i8>UNDERSCORE)));
  const isSpecial = v128.or(isWildcard, i8x16.eq(bytes, i8x16.splat(<i8>escapeByte)));
  return ctz(~i8x16.bitmask(v128.andnot(i8x16.eq(bytes, v128.load(text)), isSpecial)));
}

/** Only the latest `%` is ever tried again, so the time is at most the product of the lengths. */
function isLike(start: usize, end: usize, patternStart: usize, patternEnd: usize, escapeByte: u32): bool {
  const agreed = min(
    inline.always(literalsInCommon(start, patternStart, escapeByte)),
    <u32>min(end - start, patternEnd - patternStart),
  );
  let text = start + agreed;
  let pattern = patternStart + agreed;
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

/** Gives the longest piece without a wildcard or an escape as its length, and above that its offset. */
function longestPiece(pattern: usize, length: u32, escapeByte: u32): u64 {
  let longest: u64 = 0;
  for (let offset: u32 = 0, start: u32 = 0; offset < length; offset++) {
    const byte = <u32>load<u8>(pattern + offset);
    if (byte === PERCENT || byte === UNDERSCORE || byte === escapeByte) start = offset + 1;
    else if (offset + 1 - start > <u32>longest) longest = ((<u64>start) << 32) | (offset + 1 - start);
  }
  return longest;
}

/** Writes BOOLEANs. `escapes` may be 0. Fails on an escape of several bytes, and on one that ends its pattern. */
export function matchLike(texts: usize, patterns: usize, escapes: usize, validity: usize, count: u32, out: usize): i32 {
  let piece: u64 = 0;
  let lastRow = -1;
  let lastEscape = NO_ESCAPE;
  let repeats: u32 = 0;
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
    // A quick search for one piece rules out most texts. Finding the piece pays only for a pattern that comes again.
    const isRepeat =
      lastRow >= 0 && escapeByte === lastEscape && stringsEqual(viewAt(patterns, row), viewAt(patterns, lastRow));
    repeats = isRepeat ? repeats + 1 : 0;
    if (repeats === 0) piece = 0;
    else if (repeats === REPEATS_FOR_PIECE) piece = longestPiece(pattern, patternEnd - pattern, escapeByte);
    lastRow = row;
    lastEscape = escapeByte;
    const end = text + viewAt(texts, row).length;
    const mayMatch = !piece || findPiece(text, end, pattern + <usize>(piece >> 32), <u32>piece) !== 0;
    store<u32>(out + (row << 2), <u32>(mayMatch && isLike(text, end, pattern, patternEnd, escapeByte)));
  }
  return -1;
}
