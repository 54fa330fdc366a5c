// Parquet stores a nested column as its leaves. Each entry of a leaf has two levels, here 32 bits wide. Its repetition
// level is the depth of the list that it continues, or 0 if it starts a row. Its definition level counts the optional
// and repeated fields around it that are there.

import { copyBits, countBits, lowBits, putBit } from '../vector/bitmap';
import { fillValues } from '../vector/copy';

/** Sets a bit for each level that is at least `defined`, and gives how many are. */
export function markDefined(levels: usize, count: u32, defined: u32, bitmap: usize): u32 {
  const least = i32x4.splat(defined);
  for (let at: u32 = 0; at < count; at += 8) {
    const low = i32x4.bitmask(i32x4.ge_s(v128.load(levels + (at << 2)), least));
    store<u8>(bitmap + (at >> 3), low | (i32x4.bitmask(i32x4.ge_s(v128.load(levels + (at << 2), 16), least)) << 4));
  }
  return countBits(bitmap, count);
}

function spread<T>(values: usize, validity: usize, count: u32, out: usize): void {
  for (let first: u32 = 0; first < count; first += 64, out += 64 * sizeof<T>()) {
    let bits = load<u64>(validity + (first >> 3)) & lowBits(count - first);
    for (; bits; bits &= bits - 1, values += sizeof<T>()) store<T>(out + <u32>ctz(bits) * sizeof<T>(), load<T>(values));
  }
}

/**
 * A page stores no value for a NULL. This gives each valid row the next of the values, and each NULL row the `filler`.
 */
export function spreadValues(width: u32, values: usize, validity: usize, count: u32, filler: u32, out: usize): void {
  v128.store(out, i32x4.splat(filler));
  fillValues(width, out, count, out);
  if (width === 4) spread<u32>(values, validity, count, out);
  else if (width === 8) spread<u64>(values, validity, count, out);
  else spread<v128>(values, validity, count, out);
}

/** Loads sixteen levels as bytes. The limit on nesting keeps a level that low. */
function narrowLevels(levels: usize): v128 {
  const low = i16x8.narrow_i32x4_s(v128.load(levels), v128.load(levels, 16));
  return i8x16.narrow_i16x8_u(low, i16x8.narrow_i32x4_s(v128.load(levels, 32), v128.load(levels, 48)));
}

function atLeast(left: v128, right: v128): u64 {
  return <u64>i8x16.bitmask(i8x16.ge_u(left, right));
}

/** How many of the mask's bits lie below the lowest of `bits`. */
function countBelow(mask: u64, bits: u64): u32 {
  return <u32>popcnt(mask & (bits - 1) & ~bits);
}

/**
 * Finds the values of a field that lies in `depth` lists, and returns how many there are. It has a place from the
 * definition level `placed` on, and is not NULL from `defined` on. For each value this writes the entry that it starts
 * at, its bit of validity and, as if it were a list, its offset. Without `repetitions`, each entry starts a row.
 * The arrays need room for one value more than there are entries.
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
  const depths = i8x16.splat(<i8>depth);
  const innerDepths = i8x16.splat(<i8>(depth + 1));
  const placedLevels = i8x16.splat(<i8>placed);
  const definedLevels = i8x16.splat(<i8>defined);
  const filledLevels = i8x16.splat(<i8>(defined + 1));
  let found: u32 = 0;
  let elementCount: u32 = 0;
  copyBits(0, 0, count, validity, 0);
  // Lists end at random, so 64 entries are first turned into masks, without a branch.
  for (let first: u32 = 0; first < count; first += 64) {
    let starts: u64 = 0;
    let elements: u64 = 0;
    let present: u64 = 0;
    for (let bit: u32 = 0; bit < 64 && first + bit < count; bit += 16) {
      const at = (first + bit) << 2;
      const repetition = repetitions ? inline.always(narrowLevels(repetitions + at)) : i8x16.splat(0);
      const definition = inline.always(narrowLevels(definitions + at));
      starts |= (atLeast(depths, repetition) & atLeast(definition, placedLevels)) << bit;
      elements |= (atLeast(innerDepths, repetition) & atLeast(definition, filledLevels)) << bit;
      present |= atLeast(definition, definedLevels) << bit;
    }
    starts &= lowBits(count - first);
    for (let nulls = starts & ~present; nulls; nulls &= nulls - 1)
      inline.always(putBit(validity, found + countBelow(starts, nulls), 0));
    for (; starts; starts &= starts - 1, found++) {
      store<u32>(entries + (found << 2), first + <u32>ctz(starts));
      store<u32>(offsets + (found << 2), elementCount + countBelow(elements, starts));
    }
    elementCount += <u32>popcnt(elements & lowBits(count - first));
  }
  store<u32>(entries + (found << 2), count);
  store<u32>(offsets + (found << 2), elementCount);
  return found;
}
