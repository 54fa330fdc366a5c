import { offsetAt } from '../nested/lists';
import { BACKSLASH, byteAt, COLON, COMMA, MINUS, PERIOD, SPACE } from '../text/characters';
import { isValid } from '../vector/bitmap';
import { bytesOf, makeString, StringView, viewAt } from '../vector/string-view';
import { isCloser, isOpener, OPEN_ARRAY, OPEN_OBJECT, QUOTE, TO_CLOSER } from './characters';
import { specialBytes } from './check';
import { readEscape, utf8Of } from './escapes';
import { MAX_WHOLE_DIGITS, putReal, ZERO } from './numbers';
import { JsonOutput, putByte, putBytes, putPacked, viewSince } from './output';
import { skipString, skipWord } from './skip';

export enum Rewriting {
  /** A value without white space, and with one spelling for each string and number. */
  Minify,
  /** The same, but a string becomes its content. */
  Unquote,
  /** Any text becomes a string. */
  Quote,
  /** The text of a DOUBLE, and of a DECIMAL, becomes a number. */
  Double,
  Decimal,
}

/** Which characters get a backslash. */
export enum Escaping {
  None,
  /** Quotes and backslashes, as in a path. */
  Marks,
  /** Control characters are escaped too. */
  All,
}

// Words, with the first letter in the lowest byte.
const NULL: u64 = 0x6c6c756e;
const NAN: u64 = 0x4e614e;
const INFINITY: u64 = 0x7974696e69666e49;
const UNICODE_ESCAPE: u64 = 0x3030755c;
const NEGATIVE_ZERO: u32 = 0x302d;
/** The letters of the escapes from backspace to carriage return. A vertical tab has none. */
const CONTROL_LETTERS: u64 = 0x7266006e7462;

function putCharacter(output: JsonOutput, code: u32, escaping: Escaping): void {
  if (code >= SPACE || escaping !== Escaping.All) {
    if (escaping !== Escaping.None && (code === QUOTE || code === BACKSLASH)) putByte(output, BACKSLASH);
    if (code) putPacked(output, utf8Of(code));
    else putByte(output, 0);
    return;
  }
  const letter = code - 8 < 6 ? (CONTROL_LETTERS >> ((code - 8) << 3)) & 0xff : 0;
  const low = code & 15;
  const digits = <u64>((0x30 + (code >> 4)) | ((low + (low < 10 ? 0x30 : 0x37)) << 8));
  putPacked(output, letter ? (letter << 8) | BACKSLASH : (digits << 32) | UNICODE_ESCAPE);
}

function nextSpecial(at: usize, end: usize): usize {
  for (; at < end; at += 16) {
    const found = inline.always(specialBytes(at));
    if (found) return min(at + ctz(found), end);
  }
  return end;
}

/** With `hasEscapes` the text is the inside of a JSON string. */
export function putText(output: JsonOutput, at: usize, end: usize, hasEscapes: bool, escaping: Escaping): void {
  if (escaping !== Escaping.None) putByte(output, QUOTE);
  while (at < end) {
    const special = nextSpecial(at, end);
    putBytes(output, at, special);
    if (special === end) break;
    const escaped = hasEscapes ? readEscape(special, end) : 0;
    putCharacter(output, escaped ? escaped >> 4 : <u32>load<u8>(special), escaping);
    at = special + (escaped ? escaped & 15 : 1);
  }
  if (escaping !== Escaping.None) putByte(output, QUOTE);
}

/** Whether it has its one spelling already. Of the numbers with a point, only the usual ones are known to. */
function isPlainWord(start: usize, end: usize): bool {
  const digits = start + <usize>(load<u8>(start) === MINUS);
  if (load<u8>(digits) > 0x39) return true;
  let point: usize = 0;
  for (let at = digits; at < end; at++) {
    const byte = <u32>load<u8>(at);
    if (byte > 0x39) return false;
    if (byte === PERIOD) point = at;
  }
  if (!point) return <u32>load<u16>(start) !== NEGATIVE_ZERO;
  const isSmall = load<u8>(digits) === ZERO && load<u8>(point, 1) === ZERO;
  return !isSmall && point - digits <= <usize>MAX_WHOLE_DIGITS && (load<u8>(end - 1) !== ZERO || point === end - 2);
}

function putMinified(output: JsonOutput, at: usize, end: usize): void {
  for (let hasComma = false; at < end; ) {
    const byte = <u32>load<u8>(at);
    let after = at + 1;
    if (byte === COMMA) hasComma = true;
    else if (byte > SPACE) {
      if (hasComma && !isCloser(byte)) putByte(output, COMMA);
      hasComma = false;
      if (byte === QUOTE) {
        after = skipString(at, end);
        putText(output, at + 1, after - 1, true, Escaping.All);
      } else if (byte === COLON || isOpener(byte) || isCloser(byte)) {
        inline.always(putByte(output, byte));
      } else {
        after = skipWord(at, end);
        if (isPlainWord(at, after)) putBytes(output, at, after);
        else if (after - at === 2) putByte(output, ZERO);
        else putReal(output, at, after);
      }
    }
    at = after;
  }
}

function putNumber(output: JsonOutput, start: usize, end: usize, isDouble: bool): void {
  const at = start + <usize>(byteAt(start, end) === MINUS);
  const first = byteAt(at, end);
  putBytes(output, start, at);
  if (first === PERIOD) putByte(output, ZERO);
  if (!isDouble) putBytes(output, at, end);
  else if (first > 0x39) putPacked(output, first === 0x6e ? NAN : INFINITY);
  else putReal(output, at, end);
}

/** Most strings and integers need no new bytes. Returns whether it has made `target` a view of the old ones. */
function reuse(rewriting: Rewriting, text: StringView, start: usize, target: StringView): bool {
  const end = start + text.length;
  const first = text.prefix & 0xff;
  if (rewriting > Rewriting.Unquote || isOpener(first)) return false;
  if (first === QUOTE ? inline.always(nextSpecial(start + 1, end)) !== end - 1 : !isPlainWord(start, end)) return false;
  const quoteBytes = <u32>(first === QUOTE && rewriting === Rewriting.Unquote);
  inline.always(makeString(target, start + quoteBytes, end - start - 2 * quoteBytes));
  return true;
}

/** `out` starts as zeros. */
export function rewriteJson(
  rewriting: Rewriting,
  texts: usize,
  validity: usize,
  count: u32,
  output: JsonOutput,
  out: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const text = viewAt(texts, row);
    const at = inline.always(bytesOf(text));
    if (!isValid(validity, row) || reuse(rewriting, text, at, viewAt(out, row))) continue;
    const end = at + text.length;
    const start = output.length;
    if (rewriting === Rewriting.Quote) putText(output, at, end, false, Escaping.All);
    else if (rewriting > Rewriting.Quote) putNumber(output, at, end, rewriting === Rewriting.Double);
    else if (rewriting === Rewriting.Minify || byteAt(at, end) !== QUOTE) putMinified(output, at, end);
    else putText(output, at + 1, end - 1, true, Escaping.None);
    viewSince(output, start, viewAt(out, row));
  }
}

export function putView(output: JsonOutput, view: StringView): void {
  const start = bytesOf(view);
  putBytes(output, start, start + view.length);
}

/** Makes an array of each list of JSON texts or, with `keys`, which are JSON strings, an object. */
export function joinJson(
  keys: usize,
  items: usize,
  validity: usize,
  offsets: usize,
  count: u32,
  output: JsonOutput,
  out: usize,
): void {
  const opener = keys ? OPEN_OBJECT : OPEN_ARRAY;
  for (let row: u32 = 0; row < count; row++) {
    const start = output.length;
    const first = offsetAt(offsets, row);
    putByte(output, opener);
    for (let item = first; item < offsetAt(offsets, row + 1); item++) {
      if (item > first) putByte(output, COMMA);
      if (keys) {
        putView(output, viewAt(keys, item));
        putByte(output, COLON);
      }
      if (isValid(validity, item)) putView(output, viewAt(items, item));
      else putPacked(output, NULL);
    }
    putByte(output, opener + TO_CLOSER);
    viewSince(output, start, viewAt(out, row));
  }
}
