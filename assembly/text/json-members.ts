// The members of a batch of JSON objects lie in one array, in the order of the file. Each column's form a list.

import { clearBytes } from '../memory/bytes';
import { putBit } from '../vector/bitmap';
import { makeString, viewAt } from '../vector/string-view';

// The kinds of value, as bits. A null has none.
export const JSON_BOOLEAN: u32 = 1 << 0;
export const JSON_NUMBER: u32 = 1 << 1;
export const JSON_STRING: u32 = 1 << 2;
export const JSON_LIST: u32 = 1 << 3;
export const JSON_OBJECT: u32 = 1 << 4;

@unmanaged
export class JsonMember {
  /** A string view: of a string's content, or of any other value as it is written. */
  text: v128;
  /** Where it is written. */
  start: usize;
  end: usize;
  kind: u32;
  row: u32;
  line: u32;
  /** The column's member in an earlier row, or null. */
  previous: JsonMember | null;
}

export function memberAt(members: usize, index: u32): JsonMember {
  return changetype<JsonMember>(members + index * offsetof<JsonMember>());
}

/**
 * Sets `lasts`, which starts zeroed, to the last member of each column. `codes` has the number of each member's key, and
 * `columns` the column of each key, or -1. Returns the first member whose row has that column already, or -1.
 */
export function linkMembers(members: usize, codes: usize, count: u32, columns: usize, lasts: usize): i32 {
  for (let index: u32 = 0; index < count; index++) {
    const column = load<i32>(columns + (load<u32>(codes + (index << 2)) << 2));
    if (column < 0) continue;
    const member = memberAt(members, index);
    const previous = load<JsonMember | null>(lasts + (column << 2));
    if (previous && previous.row === member.row) return index;
    member.previous = previous;
    store<usize>(lasts + (column << 2), changetype<usize>(member));
  }
  return -1;
}

/** Writes one column's text or its JSON, with NULL for a null and for a missing key. Returns the kinds that it has. */
export function gatherMembers(last: usize, asJson: bool, rowCount: u32, views: usize, validity: usize): u32 {
  let kinds: u32 = 0;
  clearBytes(views, rowCount << 4);
  clearBytes(validity, ((rowCount + 63) >> 6) << 3);
  for (let member = changetype<JsonMember | null>(last); member; member = member.previous) {
    if (!member.kind) continue;
    kinds |= member.kind;
    if (asJson) makeString(viewAt(views, member.row), member.start, member.end - member.start);
    else v128.store(views + (member.row << 4), member.text);
    putBit(validity, member.row, 1);
  }
  return kinds;
}
