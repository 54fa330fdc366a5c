// `matched` has a byte for each outer row of a batch, set once one of its pairs has passed the join's conditions.

export function markMatched(outerRows: usize, count: u32, matched: usize): void {
  for (let pair: u32 = 0; pair < count; pair++) store<u8>(matched + load<u32>(outerRows + (pair << 2)), 1);
}

/** Lists the outer rows that are matched, or those that are not. Returns how many. */
export function selectMatched(matched: usize, count: u32, wanted: bool, outerRows: usize): u32 {
  let selected: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<u32>(outerRows + (selected << 2), row);
    selected += <u32>(load<u8>(matched + row) === <u8>wanted);
  }
  return selected;
}

export function matchedAsBooleans(matched: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) store<i32>(out + (row << 2), load<u8>(matched + row));
}

/**
 * For a left join: copies the pairs, and puts a pair with a row of NULLs in the place of each unmatched outer row
 * from `firstRow` to before `endRow`. Returns how many pairs that makes.
 */
export function padUnmatched(
  outerRows: usize,
  refs: usize,
  count: u32,
  matched: usize,
  firstRow: u32,
  endRow: u32,
  paddedOuterRows: usize,
  paddedRefs: usize,
): u32 {
  let written: u32 = 0;
  let pair: u32 = 0;
  for (let row = firstRow; row <= endRow; row++) {
    for (; pair < count && load<u32>(outerRows + (pair << 2)) === row; pair++) {
      store<u32>(paddedOuterRows + (written << 2), row);
      store<u64>(paddedRefs + (written++ << 3), load<u64>(refs + (pair << 3)));
    }
    if (row === endRow || load<u8>(matched + row)) continue;
    store<u32>(paddedOuterRows + (written << 2), row);
    store<u64>(paddedRefs + (written++ << 3), 0);
  }
  return written;
}

/** Where stored rows have looked up their own keys: marks those that found another row. */
export function markOthers(ownRefs: usize, outerRows: usize, refs: usize, count: u32, matched: usize): void {
  for (let pair: u32 = 0; pair < count; pair++) {
    const row = load<u32>(outerRows + (pair << 2));
    store<u8>(matched + row, <u8>(load<u64>(refs + (pair << 3)) !== load<u64>(ownRefs + (row << 3))));
  }
}
