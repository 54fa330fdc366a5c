// Parquet stores a nested column as its leaves. Each entry of a leaf has two levels, here 32 bits wide. Its repetition
// level is the depth of the list that it continues, or 0 if it starts a row. Its definition level counts the optional
// and repeated fields around it that are there.

import { countBits, lowBits } from '../vector/bitmap';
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

// The bytes of each lane of 32 bits.
const L0: i32 = 0x03020100;
const L1: i32 = 0x07060504;
const L2: i32 = 0x0b0a0908;
const L3: i32 = 0x0f0e0d0c;
/** For each mask of four bits, the swizzle that moves those lanes to the front and clears the others. */
// biome-ignore format: a table
const FRONT_SWIZZLES: usize = memory.data<i32>([
  -1, -1, -1, -1,   L0, -1, -1, -1,   L1, -1, -1, -1,   L0, L1, -1, -1,
  L2, -1, -1, -1,   L0, L2, -1, -1,   L1, L2, -1, -1,   L0, L1, L2, -1,
  L3, -1, -1, -1,   L0, L3, -1, -1,   L1, L3, -1, -1,   L0, L1, L3, -1,
  L2, L3, -1, -1,   L0, L2, L3, -1,   L1, L2, L3, -1,   L0, L1, L2, L3,
], 16);

/**
 * Finds the values of a field that lies in `depth` lists, and returns how many there are. It has a place from the
 * definition level `placed` on, and is not NULL from `defined` on. For each value this writes the entry that it starts
 * at, its bit of validity and, as if it were a list, its offset. Without `repetitions`, each entry starts a row.
 * The arrays need room for four values more than there are entries, and the bitmap for eight.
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
  const lanes = i32x4(0, 1, 2, 3);
  const depths = i32x4.splat(depth);
  let found: u32 = 0;
  let elements = i32x4.splat(0);
  let pendingBits: u32 = 0;
  // Lists end at random, so there is no branch: the lanes of the entries that start a value move to the front.
  for (let at: u32 = 0; at < count; at += 4) {
    const positions = i32x4.add(lanes, i32x4.splat(at));
    const inside = i32x4.lt_s(positions, i32x4.splat(count));
    const repetition = repetitions ? v128.load(repetitions + (at << 2)) : i32x4.splat(0);
    const definition = v128.load(definitions + (at << 2));
    const isPlaced = v128.andnot(inside, i32x4.lt_s(definition, i32x4.splat(placed)));
    const starts = i32x4.bitmask(v128.andnot(isPlaced, i32x4.gt_s(repetition, depths)));
    const toFront = v128.load(FRONT_SWIZZLES + (starts << 4));
    const isElement = v128.and(
      v128.and(inside, i32x4.gt_s(definition, i32x4.splat(defined))),
      i32x4.gt_s(i32x4.splat(depth + 2), repetition),
    );
    // A lane that is true is -1.
    const pairs = i32x4.add(isElement, i32x4.shuffle(i32x4.splat(0), isElement, 3, 4, 5, 6));
    const after = i32x4.sub(elements, i32x4.add(pairs, i32x4.shuffle(i32x4.splat(0), pairs, 2, 3, 4, 5)));
    elements = i32x4.shuffle(after, after, 3, 3, 3, 3);
    v128.store(entries + (found << 2), i8x16.swizzle(positions, toFront));
    v128.store(offsets + (found << 2), i8x16.swizzle(i32x4.add(after, isElement), toFront));
    pendingBits |= i32x4.bitmask(i8x16.swizzle(i32x4.ge_s(definition, i32x4.splat(defined)), toFront)) << (found & 7);
    store<u16>(validity + (found >> 3), pendingBits);
    pendingBits >>= ((found & 7) + popcnt(starts)) & 8;
    found += popcnt(starts);
  }
  store<u32>(entries + (found << 2), count);
  store<u32>(offsets + (found << 2), i32x4.extract_lane(elements, 0));
  return found;
}
