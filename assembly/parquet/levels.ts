// Parquet stores a nested column as its leaves. Each entry of a leaf has two levels, here 32 bits wide. Its repetition
// level is the depth of the list that it continues, or 0 if it starts a row. Its definition level counts the optional
// and repeated fields around it that are there.

import { putBit } from '../vector/bitmap';

/** Writes a 1 for each level that is `highest`, and a 0 for the others. */
export function markHighest(levels: usize, count: u32, highest: u32, out: usize): void {
  for (let at: u32 = 0; at < count; at++) store<u32>(out + (at << 2), <u32>(load<u32>(levels + (at << 2)) === highest));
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
