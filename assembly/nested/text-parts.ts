// Splits the text of lists, maps and structs into the texts of their parts, one level at a time.

import { CLOSE_ARRAY, CLOSE_OBJECT, OPEN_ARRAY, OPEN_OBJECT, QUOTE } from '../json/characters';
import { BACKSLASH, COLON, COMMA, isWord, skipSpaces, trimSpaces } from '../text/characters';
import { APOSTROPHE } from '../text/formula';
import { isValid, putBit } from '../vector/bitmap';
import { bytesOf, makeString, StringView, stringsEqual, viewAt } from '../vector/string-view';

const OPEN_TUPLE: u32 = 0x28;
const CLOSE_TUPLE: u32 = 0x29;
const EQUALS: u32 = 0x3d;

export enum TextShape {
  List,
  Map,
  Struct,
}

@unmanaged
export class PartSplitter {
  shape: TextShape;
  /** The string views of a struct's field names. */
  names: usize;
  fieldCount: u32;
  /**
   * The views of the parts, and their validity, which start as zeros. Each field of a struct has `stride` of them, one for
   * each row. So have the elements of all lists, or the keys and then the values of all maps.
   */
  parts: usize;
  partValidity: usize;
  stride: u32;
  itemCount: u32;
  /** Each has room for all the text: for the parts, and for the brackets that are open. */
  bytes: usize;
  closers: usize;
  /** The place in a text, and that of its last bracket. */
  at: usize;
  last: usize;
  /** The latest part. */
  part: StringView;
  isNull: bool;
}

function closerOf(byte: u32): u32 {
  return byte === OPEN_ARRAY
    ? CLOSE_ARRAY
    : byte === OPEN_OBJECT
      ? CLOSE_OBJECT
      : byte === OPEN_TUPLE
        ? CLOSE_TUPLE
        : 0;
}

function isQuote(byte: u32): bool {
  return byte === QUOTE || byte === APOSTROPHE;
}

/**
 * Reads a part and the `stop` after it. The last bracket can take the place of a comma. Quotes and escapes are taken off,
 * but not inside brackets of the part's own. In the name of a field, which a colon stops, brackets mean nothing.
 */
function readPart(splitter: PartSplitter, stop: u32): bool {
  const last = splitter.last;
  const start = skipSpaces(splitter.at, last);
  const first = splitter.bytes;
  let to = first;
  let kept = first;
  let top = splitter.closers;
  let quote: u32 = 0;
  for (let at = start; at <= last; at++) {
    const byte = <u32>load<u8>(at);
    const isOwn = top === splitter.closers;
    if (isOwn && !quote && (byte === stop || (stop !== COLON && byte === <u32>load<u8>(last)))) {
      splitter.bytes = kept;
      splitter.at = at + 1;
      splitter.isNull = kept - first === 4 && isWord(start, trimSpaces(start, at), 'null');
      makeString(splitter.part, first, splitter.isNull ? 0 : kept - first);
      return byte === stop || (stop === COMMA && at === last);
    }
    store<u8>(to, byte);
    if (byte === BACKSLASH && at < last && (quote || isQuote(load<u8>(at, 1)))) {
      to += <usize>!isOwn;
      store<u8>(to++, load<u8>(++at));
    } else if (quote ? byte === quote : isQuote(byte)) {
      quote = quote ? 0 : byte;
      to += <usize>!isOwn;
    } else {
      to++;
      if (!quote) {
        if (!isOwn && byte === <u32>load<u8>(top - 1)) top--;
        else if (stop !== COLON && closerOf(byte)) store<u8>(top++, closerOf(byte));
        else if (skipSpaces(at, at + 1) > at) continue;
      }
    }
    kept = to;
  }
  return false;
}

function putPart(splitter: PartSplitter, slot: u32): void {
  v128.store(splitter.parts + (slot << 4), v128.load(changetype<usize>(splitter.part)));
  putBit(splitter.partValidity, slot, <u32>!splitter.isNull);
}

/** A struct takes its fields by name or, in parentheses, by position. Those that the text lacks are NULL. */
function splitText(splitter: PartSplitter, text: StringView, row: u32): bool {
  const bytes = bytesOf(text);
  const start = skipSpaces(bytes, bytes + text.length);
  const last = trimSpaces(start, bytes + text.length) - 1;
  const shape = splitter.shape;
  const opener = <u32>load<u8>(start);
  const isTuple = opener === OPEN_TUPLE && shape === TextShape.Struct;
  const isOpener = isTuple || opener === (shape === TextShape.List ? OPEN_ARRAY : OPEN_OBJECT);
  if (last <= start || !isOpener || <u32>load<u8>(last) !== closerOf(opener)) return false;
  splitter.at = start + 1;
  splitter.last = last;
  for (let item: u32 = 0; splitter.at <= last; item++) {
    // A tuple of one is printed with a comma at its end.
    if ((isTuple || !item) && skipSpaces(splitter.at, last) === last) break;
    let field = item;
    if (opener === OPEN_OBJECT) {
      if (!readPart(splitter, shape === TextShape.Map ? EQUALS : COLON) || splitter.isNull) return false;
      if (shape === TextShape.Map) putPart(splitter, splitter.itemCount);
      for (field = 0; field < splitter.fieldCount && !stringsEqual(splitter.part, viewAt(splitter.names, field)); )
        field++;
    }
    if (!readPart(splitter, COMMA) || (shape === TextShape.Struct && field >= splitter.fieldCount)) return false;
    if (shape === TextShape.Struct) putPart(splitter, field * splitter.stride + row);
    else putPart(splitter, (shape === TextShape.Map ? splitter.stride : 0) + splitter.itemCount++);
  }
  return true;
}

/** The texts have at most this many items between their brackets. */
export function countItems(texts: usize, count: u32): f64 {
  let items: u64 = count;
  for (let row: u32 = 0; row < count; row++) {
    const bytes = bytesOf(viewAt(texts, row));
    for (let at = bytes + viewAt(texts, row).length; at > bytes; ) items += <u64>(<u32>load<u8>(--at) === COMMA);
  }
  return <f64>items;
}

/**
 * Writes where each row's items start, and returns the row that is malformed, or -1. With `orNull`, such a row loses its
 * bit in `validity` instead.
 */
export function splitParts(
  splitter: PartSplitter,
  texts: usize,
  validity: usize,
  count: u32,
  orNull: bool,
  offsets: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const first = splitter.itemCount;
    store<u32>(offsets + (row << 2), first);
    if (!isValid(validity, row) || splitText(splitter, viewAt(texts, row), row)) continue;
    if (!orNull) return row;
    putBit(validity, row, 0);
    splitter.itemCount = first;
  }
  store<u32>(offsets + (count << 2), splitter.itemCount);
  return -1;
}
