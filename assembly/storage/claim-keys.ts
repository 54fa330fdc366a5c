import { getBit, putBit } from '../vector/bitmap';
import { RowRef, refAt } from './layout';

/** The keys that have been taken in one rowset: a bit for each key of each row. */
@unmanaged
export class Claims {
  rowset: usize;
  bitmap: usize;
}

/** `claims` is an array with an element for every rowset that is asked for. */
function bitmapOf(claims: usize, ref: RowRef): usize {
  while (changetype<Claims>(claims).rowset !== ref.rowset) claims += offsetof<Claims>();
  return changetype<Claims>(claims).bitmap;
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
      const ref = refAt(firstRefs, key * count + row);
      isTaken |= getBit(bitmapOf(claims, ref), ref.row * keyCount + key);
    }
    if (isTaken) continue;
    for (let key: u32 = 0; key < keyCount; key++) {
      const ref = refAt(firstRefs, key * count + row);
      putBit(bitmapOf(claims, ref), ref.row * keyCount + key, 1);
    }
    store<u32>(kept + (keptCount++ << 2), row);
  }
  return keptCount;
}
