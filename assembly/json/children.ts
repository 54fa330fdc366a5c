import { bytesOf, makeString, StringView, viewAt } from '../vector/string-view';
import { OPEN_ARRAY, OPEN_OBJECT } from './characters';
import { matchString } from './escapes';
import { JsonKind } from './kinds';
import { nextItem, skipSeparators, skipString, skipValue } from './skip';

/** What the kernels that walk all levels give, in place of a count, for a document that has too many. */
export const TOO_DEEP: u32 = 0x7fffffff;

// What `splitMembers` can refuse.
export const UNKNOWN_KEY: u32 = 1 << 0;
export const REPEATED_KEY: u32 = 1 << 1;
export const MISSING_KEY: u32 = 1 << 2;

/** Adds the children of one value after the `total` so far, and gives the new total. */
function addChildren(parent: StringView, kinds: u32, total: u32, capacity: u32, keys: usize, out: usize): u32 {
  const first = parent.prefix & 0xff;
  const kind = first === OPEN_OBJECT ? JsonKind.Object : JsonKind.Array;
  if ((first !== OPEN_OBJECT && first !== OPEN_ARRAY) || !(kinds & (1 << kind))) return total;
  const start = bytesOf(parent);
  const end = start + parent.length;
  for (let key = nextItem(start + 1, end); key; total++) {
    const afterKey = kind === JsonKind.Object ? skipString(key, end) : key;
    const at = skipSeparators(afterKey, end);
    const after = skipValue(at, end);
    if (total < capacity) {
      makeString(viewAt(out, total), at, after - at);
      if (keys) makeString(viewAt(keys, total), key, afterKey - key);
    }
    key = nextItem(after, end);
  }
  return total;
}

/**
 * Lists what is in each value that is of one of the `kinds`, and their keys as JSON strings if there is room for `keys`.
 * Gives how many there are. If that is above `capacity`, not all were written.
 */
export function listChildren(
  values: usize,
  count: u32,
  kinds: u32,
  capacity: u32,
  offsets: usize,
  keys: usize,
  out: usize,
): u32 {
  let total: u32 = 0;
  store<u32>(offsets, 0);
  for (let row: u32 = 0; row < count; row++) {
    total = addChildren(viewAt(values, row), kinds, total, capacity, keys, out);
    store<u32>(offsets + (row << 2), total, 4);
  }
  return total;
}

/** Lists each value and all below it, level by level. Above `capacity` it stops, and gives too low a number. */
export function listDescendants(
  values: usize,
  count: u32,
  maxDepth: u32,
  capacity: u32,
  offsets: usize,
  out: usize,
): u32 {
  let total: u32 = 0;
  store<u32>(offsets, 0);
  for (let row: u32 = 0; row < count; row++) {
    if (total >= capacity) return total + 1;
    v128.store(out + (total << 4), v128.load(values + (row << 4)));
    for (let next = total++, levelEnd = total, depth: u32 = 0; next < total && total <= capacity; next++) {
      if (next === levelEnd) {
        if (++depth > maxDepth) return TOO_DEEP;
        levelEnd = total;
      }
      total = addChildren(viewAt(out, next), u32.MAX_VALUE, total, capacity, 0, out);
    }
    store<u32>(offsets + (row << 2), total, 4);
  }
  return total;
}

/** Keys mostly come in one order, so the search starts at `likeliest`. Gives -1 for a key that is none of the names. */
function findName(key: usize, end: usize, names: usize, nameCount: u32, likeliest: u32): i32 {
  for (let tried: u32 = 0, position = likeliest; tried < nameCount; tried++, position++) {
    if (position >= nameCount) position = 0;
    const name = viewAt(names, position);
    if (matchString(key, end, inline.always(bytesOf(name)), name.length)) return position;
  }
  return -1;
}

/**
 * Writes `count` values for each name to `out`, which starts as zeros. Gives -1, or else the first row that has what is
 * `refused`, times 8, plus what that is.
 */
export function splitMembers(objects: usize, count: u32, names: usize, nameCount: u32, refused: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const object = viewAt(objects, row);
    if ((object.prefix & 0xff) !== OPEN_OBJECT) continue;
    const start = bytesOf(object);
    const end = start + object.length;
    let foundCount: u32 = 0;
    let position = -1;
    for (let key = nextItem(start + 1, end); key; ) {
      const afterKey = skipString(key, end);
      const at = skipSeparators(afterKey, end);
      const after = skipValue(at, end);
      position = findName(key, afterKey, names, nameCount, position + 1);
      const field = viewAt(out, position * count + row);
      const fault = position < 0 ? UNKNOWN_KEY : field.length ? REPEATED_KEY : 0;
      if (fault & refused) return (row << 3) | fault;
      if (!fault) makeString(field, at, after - at);
      foundCount += <u32>!fault;
      key = nextItem(after, end);
    }
    if (refused & MISSING_KEY && foundCount < nameCount) return (row << 3) | MISSING_KEY;
  }
  return -1;
}
