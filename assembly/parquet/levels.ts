// Parquet stores a nested column as its leaves. Each entry of a leaf has two levels, here 32 bits wide. Its repetition
// level is the depth of the list that it continues, or 0 if it starts a row. Its definition level counts the optional
// and repeated fields around it that are there.

import { countBits, lowBits, putBit } from '../vector/bitmap';
import { fillValues } from '../vector/copy';

/** Sets a bit for each level that is `highest`, and gives how many are. */
export function markHighest(levels: usize, count: u32, highest: u32, bitmap: usize): u32 {
  const wanted = i32x4.splat(highest);
  for (let at: u32 = 0; at < count; at += 8) {
    const low = i32x4.bitmask(i32x4.eq(v128.load(levels + (at << 2)), wanted));
    store<u8>(bitmap + (at >> 3), low | (i32x4.bitmask(i32x4.eq(v128.load(levels + (at << 2), 16), wanted)) << 4));
  }
  return countBits(bitmap, count);
}

function spread<T>(values: usize, validity: usize, count: u32, out: usize): void {
  for (let first: u32 = 0; first < count; first += 64, out += 64 * sizeof<T>()) {
    let bits = load<u64>(validity + (first >> 3)) & lowBits(count - first);
    for (; bits; bits &= bits - 1, values += sizeof<T>()) store<T>(out + <u32>ctz(bits) * sizeof<T>(), load<T>(values));
  }
}

/** A page holds nothing for a NULL. This gives each valid row the next of the values, and the others the `filler`. */
export function spreadValues(width: u32, values: usize, validity: usize, count: u32, filler: u32, out: usize): void {
  v128.store(out, i32x4.splat(filler));
  fillValues(width, out, count, out);
  if (width === 4) spread<u32>(values, validity, count, out);
  else if (width === 8) spread<u64>(values, validity, count, out);
  else spread<v128>(values, validity, count, out);
}

/**
 * Finds the values of a field that lies in `depth` lists, and returns how many there are. It has a place from the
 * definition level `placed` on, and is not NULL from `defined` on. For each value this writes the entry that it starts
 * at, its bit of validity and, as if it were a list, its offset. Without `repetitions`, each entry starts a row.
 */
export function findValues(
  repetitions: usize,
  definitions: usize,
  count: u32,
  depth: u32,
  placed: u32,
  defined: u32,
  entries: usize,
  validity: usize,
  offsets: usize,
): u32 {
  let found: u32 = 0;
  let elements: u32 = 0;
  for (let at: u32 = 0; at < count; at++) {
    const repetition = repetitions ? load<u32>(repetitions + (at << 2)) : 0;
    const definition = load<u32>(definitions + (at << 2));
    if (repetition <= depth && definition >= placed) {
      store<u32>(entries + (found << 2), at);
      store<u32>(offsets + (found << 2), elements);
      inline.always(putBit(validity, found++, <u32>(definition >= defined)));
    }
    elements += <u32>(repetition <= depth + 1) & <u32>(definition > defined);
  }
  store<u32>(entries + (found << 2), count);
  store<u32>(offsets + (found << 2), elements);
  return found;
}
