// In a wide key each column is a tag byte and then, unless it is NULL, its value:
// - a number as its ordinal (a 128-bit one as two words), sign flipped and most significant byte first
// - a string with the bytes 0 and 1 written as 1 1 and 1 2, and a 0 at its end
// A descending column has its value's bytes inverted. Keys are built a column at a time: measure, place, append, seal.

import { isValid } from '../vector/bitmap';
import { leadingBytes, ordinalAt } from '../vector/ordinal';
import { Physical } from '../vector/physical';
import { bytesOf, StringView, viewAt } from '../vector/string-view';
import { KeyField } from './packed';
import { Edge, WideKey } from './rowkey';

const NULL_FIRST_TAG: u8 = 0;
const VALUE_TAG: u8 = 1;
const NULL_LAST_TAG: u8 = 2;
const PAST_EVERY_TAG: u8 = 3;

/** Strings are appended a whole lane at a time, which rewrites the bytes after them. */
export const WIDE_KEY_SPARE_BYTES: u32 = 16;

function wideKeyAt(keys: usize, row: u32): WideKey {
  return changetype<WideKey>(keys + (row << 4));
}

/** A bit for each of the next 16 bytes that needs an escape, of which `left` belong to the string. */
function escapesIn(bytes: v128, left: u32): u32 {
  return i8x16.bitmask(i8x16.eq(i8x16.min_u(bytes, i8x16.splat(1)), bytes)) & ((1 << min<u32>(left, 16)) - 1);
}

function escapedLength(view: StringView): u32 {
  const bytes = inline.always(bytesOf(view));
  const length = view.length;
  let escapes: u32 = 0;
  for (let offset: u32 = 0; offset < length; offset += 16)
    escapes += popcnt(inline.always(escapesIn(v128.load(bytes + offset), length - offset)));
  return length + escapes + 1;
}

/** Adds one column's room to the length of each key, which starts at 0. Returns the sum of what it added. */
export function measureWideKeys(physical: Physical, values: usize, count: u32, keys: usize): f64 {
  const numberBytes: u32 = physical === Physical.I128 ? 16 : 8;
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const bytes = 1 + (physical === Physical.String ? escapedLength(viewAt(values, row)) : numberBytes);
    wideKeyAt(keys, row).length += bytes;
    total += bytes;
  }
  return <f64>total;
}

/** Gives each key its measured room, and one byte more for its edge. `WIDE_KEY_SPARE_BYTES` follow the last. */
export function placeWideKeys(keys: usize, count: u32, bytes: usize): void {
  let next = bytes;
  for (let row: u32 = 0; row < count; row++) {
    const key = wideKeyAt(keys, row);
    key.bytes = next;
    next += key.length + 1;
    key.length = 0;
  }
}

function appendByte(key: WideKey, byte: u8): void {
  store<u8>(key.bytes + key.length++, byte);
}

function storeBigEndian(address: usize, word: i64): void {
  const lane = i64x2.splat(word);
  v128.store64_lane(address, i8x16.shuffle(lane, lane, 7, 6, 5, 4, 3, 2, 1, 0, 8, 9, 10, 11, 12, 13, 14, 15), 0);
}

function appendString(key: WideKey, view: StringView, flip: u8): void {
  const bytes = bytesOf(view);
  let next = key.bytes + key.length;
  const length = view.length;
  let offset: u32 = 0;
  while (offset < length) {
    const lane = v128.load(bytes + offset);
    const taken = min<u32>(length - offset, 16);
    if (inline.always(escapesIn(lane, taken))) break;
    const inside = i8x16.lt_s(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(<i8>taken));
    v128.store(next, v128.bitselect(v128.xor(lane, i8x16.splat(<i8>flip)), v128.load(next), inside));
    next += taken;
    offset += taken;
  }
  for (; offset < length; offset++) {
    let byte = load<u8>(bytes + offset);
    if (byte < 2) {
      store<u8>(next++, 1 ^ flip);
      byte++;
    }
    store<u8>(next++, byte ^ flip);
  }
  store<u8>(next++, flip);
  key.length = next - key.bytes;
}

export function appendWideKeys(
  field: KeyField,
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  keys: usize,
): void {
  const flip: i64 = field.descending ? -1 : 0;
  for (let row: u32 = 0; row < count; row++) {
    const key = wideKeyAt(keys, row);
    if (!isValid(validity, row)) {
      appendByte(key, field.nullsFirst ? NULL_FIRST_TAG : NULL_LAST_TAG);
      continue;
    }
    const length = key.length;
    const tag = key.bytes + length;
    store<u8>(tag, VALUE_TAG);
    if (physical === Physical.String) {
      key.length = length + 1;
      appendString(key, viewAt(values, row), <u8>flip);
    } else if (physical === Physical.I128) {
      storeBigEndian(tag + 1, load<i64>(values + (row << 4), 8) ^ i64.MIN_VALUE ^ flip);
      storeBigEndian(tag + 9, load<i64>(values + (row << 4)) ^ flip);
      key.length = length + 17;
    } else {
      storeBigEndian(tag + 1, inline.always(ordinalAt(physical, values, row)) ^ i64.MIN_VALUE ^ flip);
      key.length = length + 9;
    }
  }
}

/** Moves each key to the edge. Stored keys stay as they are, at `BeforeValue`. */
export function sealWideKeys(keys: usize, count: u32, edge: Edge): void {
  for (let row: u32 = 0; row < count; row++) {
    const key = wideKeyAt(keys, row);
    if (edge === Edge.AfterValue) appendByte(key, PAST_EVERY_TAG);
    else if (edge === Edge.BeforeNulls) appendByte(key, NULL_LAST_TAG);
    key.leadingWord = leadingBytes(key.bytes, key.length);
  }
}
