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

function wideKeyAt(keys: usize, row: u32): WideKey {
  return changetype<WideKey>(keys + (row << 4));
}

function escapedLength(view: StringView): u32 {
  const bytes = bytesOf(view);
  let length = view.length + 1;
  for (let offset: u32 = 0; offset < view.length; offset++) length += <u32>(load<u8>(bytes + offset) < 2);
  return length;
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

/** Gives each key its measured room, and one byte more for its edge. */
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

function appendWord(key: WideKey, word: i64): void {
  store<i64>(key.bytes + key.length, bswap<i64>(word));
  key.length += 8;
}

function appendString(key: WideKey, view: StringView, flip: u8): void {
  const bytes = bytesOf(view);
  let next = key.bytes + key.length;
  for (let offset: u32 = 0, length = view.length; offset < length; offset++) {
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
    appendByte(key, VALUE_TAG);
    if (physical === Physical.String) {
      appendString(key, viewAt(values, row), <u8>flip);
    } else if (physical === Physical.I128) {
      appendWord(key, load<i64>(values + (row << 4), 8) ^ i64.MIN_VALUE ^ flip);
      appendWord(key, load<i64>(values + (row << 4)) ^ flip);
    } else {
      appendWord(key, ordinalAt(physical, values, row) ^ i64.MIN_VALUE ^ flip);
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
