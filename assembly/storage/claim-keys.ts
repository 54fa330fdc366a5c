import { getBit, putBit } from '../vector/bitmap';

/** The bitmap of a ref's rowset. `claims` are pairs of a rowset and its bitmap, and hold every rowset that is asked for. */
function bitmapOf(claims: usize, ref: u64): usize {
  let pair = claims;
  while (load<u32>(pair) !== <u32>(ref >> 32)) pair += 8;
  return load<u32>(pair, 4);
}

/**
 * Goes through the rows in order. One whose keys are all free takes them, and is listed in `kept`. Returns how many are.
 * `firstRefs` has `count` refs for each key in turn: those of the first rows with the same values, which stand for them.
 */
export function claimKeys(firstRefs: usize, keyCount: u32, count: u32, claims: usize, kept: usize): u32 {
  let keptCount: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    let isTaken: u32 = 0;
    for (let key: u32 = 0; key < keyCount; key++) {
      const ref = load<u64>(firstRefs + ((key * count + row) << 3));
      isTaken |= getBit(bitmapOf(claims, ref), <u32>ref * keyCount + key);
    }
    if (isTaken) continue;
    for (let key: u32 = 0; key < keyCount; key++) {
      const ref = load<u64>(firstRefs + ((key * count + row) << 3));
      putBit(bitmapOf(claims, ref), <u32>ref * keyCount + key, 1);
    }
    store<u32>(kept + (keptCount++ << 2), row);
  }
  return keptCount;
}
