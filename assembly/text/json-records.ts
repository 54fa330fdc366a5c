// While an object is being split, the cursor's `stopAt` and `stopLine` are how far that has come.

import { CLOSE_ARRAY, CLOSE_OBJECT, isCloser, isOpener, OPEN_ARRAY, OPEN_OBJECT, QUOTE } from '../json/characters';
import { unescapeString } from '../json/escapes';
import { scanContainer } from '../json/skip';
import { makeString, StringView, viewAt } from '../vector/string-view';
import { BACKSLASH, byteAt, CARRIAGE_RETURN, COLON, COMMA, isWord, LINE_FEED, SPACE, TAB } from './characters';
import { Search, TextCursor } from './cursor';
import { namedDouble } from './double';
import { JSON_BOOLEAN, JSON_LIST, JSON_NUMBER, JSON_OBJECT, JSON_STRING, JsonMember, memberAt } from './json-members';
import { Numeral, scanNumeral } from './numeral';

/** Why `splitObjects` returned. */
export enum JsonStop {
  Full,
  /** The bytes ran out. */
  Starved,
  NoObject,
  NoKey,
  NoColon,
  NoValue,
  NoComma,
  OpenString,
  BadEscape,
  TooManyKeys,
  /** Something follows the array that held the values. */
  NoEnd,
}

/** Where the cursor is, as to the array around the objects. */
export enum JsonPlace {
  Outside,
  BeforeElement,
  AfterElement,
  AfterArray,
}

@unmanaged
export class JsonCursor extends TextCursor {
  place: JsonPlace;
  stop: JsonStop;
  /** How many members the rows of the latest call have. */
  memberCount: u32;
  numeral: Numeral;
  /** If this is set, each value is a row with one member, of this key. */
  wholeKey: usize;
  /** Whether an array at the top is one row's value, and not a list of the rows. */
  keepsArrays: u32;
  /** Whether the objects are the features of GeoJSON. */
  hasFeatures: u32;
}

/** Notes why reading stops, and gives false. What looks wrong at the end of the bytes may only be unfinished. */
function fail(cursor: JsonCursor, stop: JsonStop): bool {
  cursor.stop = cursor.stopAt >= cursor.end ? JsonStop.Starved : stop;
  return false;
}

/** Passes white space, and gives the byte after it, or 0 at the end. */
function peek(cursor: JsonCursor): u32 {
  let at = cursor.stopAt;
  while (true) {
    const byte = byteAt(at, cursor.end);
    if (byte === LINE_FEED) cursor.stopLine++;
    else if (byte > SPACE || (byte !== SPACE && byte !== TAB && byte !== CARRIAGE_RETURN)) {
      cursor.stopAt = at;
      return byte;
    }
    at++;
  }
}

function accept(cursor: JsonCursor, byte: u32): bool {
  const isThere = inline.always(peek(cursor)) === byte;
  cursor.stopAt += <usize>isThere;
  return isThere;
}

function readString(cursor: JsonCursor, view: StringView): bool {
  const end = cursor.end;
  let start = cursor.stopAt + 1;
  let at = start;
  let hasEscapes = false;
  for (; ; at += 2) {
    at = Search.stopOrNewline(at, end, i8x16.splat(<i8>QUOTE), i8x16.splat(<i8>BACKSLASH));
    if (byteAt(at, end) !== BACKSLASH) break;
    hasEscapes = true;
  }
  if (byteAt(at, end) !== QUOTE) return fail(cursor, at < end ? JsonStop.OpenString : JsonStop.Starved);
  const length = hasEscapes ? unescapeString(start, at, start + cursor.mirrorOffset) : <i32>(at - start);
  if (length < 0) return fail(cursor, JsonStop.BadEscape);
  if (hasEscapes) start += cursor.mirrorOffset;
  inline.always(makeString(view, start, length));
  cursor.stopAt = at + 1;
  return true;
}

/** Reads past a list or an object, and checks only its strings and its depth. */
function readNested(cursor: JsonCursor, view: StringView): bool {
  const start = cursor.stopAt;
  // On one line, no string can swallow a row, and no lines need counting.
  let after = scanContainer(start, cursor.end, null);
  const lineFeed = i8x16.splat(<i8>LINE_FEED);
  if (after === cursor.end || Search.stopOrNewline(start, after, lineFeed, lineFeed) < after) {
    if (!skipNested(cursor, view)) return false;
    after = cursor.stopAt;
  }
  cursor.stopAt = after;
  makeString(view, start, after - start);
  return true;
}

function skipNested(cursor: JsonCursor, spare: StringView): bool {
  let depth = 0;
  do {
    const byte = inline.always(peek(cursor));
    if (cursor.stopAt >= cursor.end) return fail(cursor, JsonStop.Starved);
    if (byte !== QUOTE) cursor.stopAt++;
    else if (!readString(cursor, spare)) return false;
    depth += <i32>isOpener(byte) - <i32>isCloser(byte);
  } while (depth);
  return true;
}

/** A number, true, false or null. NaN and Infinity are not JSON, but Python and DuckDB write them. */
function readWord(cursor: JsonCursor, member: JsonMember): bool {
  const start = cursor.stopAt;
  let at = start;
  for (let byte = byteAt(at, cursor.end); byte > SPACE && byte !== COMMA && !isCloser(byte); )
    byte = byteAt(++at, cursor.end);
  const isWholeFile = cursor.wholeKey && cursor.isLast && at > start;
  if (at >= cursor.end && !isWholeFile) return fail(cursor, JsonStop.Starved);
  if (scanNumeral(cursor.numeral, start, at, 0x2e) || namedDouble(start, at) !== 0) member.kind = JSON_NUMBER;
  else if (isWord(start, at, 'true') || isWord(start, at, 'false')) member.kind = JSON_BOOLEAN;
  else if (isWord(start, at, 'null')) member.kind = 0;
  else return fail(cursor, JsonStop.NoValue);
  makeString(changetype<StringView>(member), start, at - start);
  cursor.stopAt = at;
  return true;
}

function readValue(cursor: JsonCursor, member: JsonMember): bool {
  const first = inline.always(peek(cursor));
  const view = changetype<StringView>(member);
  member.start = cursor.stopAt;
  member.line = cursor.stopLine;
  member.kind = first === QUOTE ? JSON_STRING : first === OPEN_ARRAY ? JSON_LIST : JSON_OBJECT;
  const isRead =
    first === QUOTE ? readString(cursor, view) : isOpener(first) ? readNested(cursor, view) : readWord(cursor, member);
  member.end = cursor.stopAt;
  return isRead;
}

function readKey(cursor: JsonCursor, key: StringView): bool {
  if (peek(cursor) !== QUOTE) return fail(cursor, JsonStop.NoKey);
  return readString(cursor, key) && (accept(cursor, COLON) || fail(cursor, JsonStop.NoColon));
}

/** Moves the cursor over the brackets and commas between rows, and returns whether one starts there. */
function findRow(cursor: JsonCursor): bool {
  while (true) {
    const byte = peek(cursor);
    const place = cursor.place;
    const isOutside = place === JsonPlace.Outside || place === JsonPlace.AfterArray;
    cursor.at = cursor.stopAt;
    cursor.line = cursor.stopLine;
    // Arrays of objects may follow each other. Other arrays might then be rows themselves.
    if (place === JsonPlace.AfterArray && cursor.wholeKey) return fail(cursor, JsonStop.NoEnd);
    if (!isOutside && byte === CLOSE_ARRAY) cursor.place = JsonPlace.AfterArray;
    else if (place === JsonPlace.AfterElement && byte !== COMMA) return fail(cursor, JsonStop.NoComma);
    else if (place === JsonPlace.AfterElement || (isOutside && byte === OPEN_ARRAY && !cursor.keepsArrays))
      cursor.place = JsonPlace.BeforeElement;
    else return byte === OPEN_OBJECT || cursor.wholeKey !== 0 || fail(cursor, JsonStop.NoObject);
    cursor.stopAt++;
  }
}

/** Each of the `split` functions adds a row's members after the cursor's, and gives the new count or -1. */
function splitObject(cursor: JsonCursor, row: u32, maxKeys: u32, keys: usize, members: usize): i32 {
  let count = cursor.memberCount;
  for (cursor.stopAt++; !accept(cursor, CLOSE_OBJECT); count++) {
    if (count - cursor.memberCount === maxKeys) fail(cursor, JsonStop.TooManyKeys);
    else if (readKey(cursor, viewAt(keys, count)) && readValue(cursor, memberAt(members, count))) {
      memberAt(members, count).row = row;
      if (accept(cursor, COMMA) || peek(cursor) === CLOSE_OBJECT) continue;
      fail(cursor, JsonStop.NoComma);
    }
    return -1;
  }
  return count;
}

/**
 * The members of a feature's `properties` take the place of that, and of its `type`. The keys of its other members keep
 * their opening quote, so that they differ from those of any property.
 */
function splitFeature(cursor: JsonCursor, row: u32, maxKeys: u32, keys: usize, members: usize): i32 {
  let count = cursor.memberCount;
  let isInner = false;
  cursor.stopAt++;
  while (true) {
    if (accept(cursor, CLOSE_OBJECT)) {
      if (!isInner) return count;
      isInner = false;
    } else {
      const start = cursor.stopAt;
      const key = viewAt(keys, count);
      if (count - cursor.memberCount === maxKeys) fail(cursor, JsonStop.TooManyKeys);
      if (count - cursor.memberCount === maxKeys || !readKey(cursor, key)) return -1;
      const end = start + 1 + key.length;
      const isProperties = !isInner && isWord(start + 1, end, 'properties');
      if (isProperties && accept(cursor, OPEN_OBJECT)) {
        isInner = true;
        continue;
      }
      if (!readValue(cursor, memberAt(members, count))) return -1;
      memberAt(members, count).row = row;
      if (!isInner) makeString(key, start, end - start);
      count += <u32>(isInner || !(isProperties || isWord(start + 1, end, 'type')));
    }
    if (!accept(cursor, COMMA) && peek(cursor) !== CLOSE_OBJECT && !fail(cursor, JsonStop.NoComma)) return -1;
  }
}

function takeWhole(cursor: JsonCursor, row: u32, keys: usize, members: usize): i32 {
  if (!readValue(cursor, memberAt(members, row))) return -1;
  memberAt(members, row).row = row;
  v128.store(keys + (row << 4), v128.load(cursor.wholeKey));
  cursor.keepsArrays = 1;
  return row + 1;
}

/**
 * Splits whole objects into members, with a view of each one's key in `keys`, and returns how many objects. It starts
 * none after `maxKeys` members, and one may have as many, so there must be room for twice that.
 */
export function splitObjects(cursor: JsonCursor, maxRows: u32, maxKeys: u32, keys: usize, members: usize): u32 {
  let rows: u32 = 0;
  cursor.stop = JsonStop.Full;
  cursor.stopAt = cursor.at;
  cursor.stopLine = cursor.line;
  cursor.memberCount = 0;
  for (; rows < maxRows && cursor.memberCount < maxKeys && findRow(cursor); rows++) {
    const count = cursor.wholeKey
      ? takeWhole(cursor, rows, keys, members)
      : cursor.hasFeatures
        ? splitFeature(cursor, rows, maxKeys, keys, members)
        : splitObject(cursor, rows, maxKeys, keys, members);
    if (count < 0) break;
    cursor.memberCount = count;
    cursor.at = cursor.stopAt;
    cursor.line = cursor.stopLine;
    if (cursor.place === JsonPlace.BeforeElement) cursor.place = JsonPlace.AfterElement;
  }
  return rows;
}
