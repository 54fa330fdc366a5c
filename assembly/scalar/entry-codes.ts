import { Encoding, maskOf, Segment, segmentOf } from '../storage/layout';

/**
 * The segment that holds a column of all the rows, if there is one and it has a dictionary, or else 0. The rows are
 * those of `rowset`, or else `refs`. It is a double, so that a high address arrives positive.
 */
export function sharedDictionary(rowset: usize, refs: usize, column: u32, count: u32): f64 {
  const home = rowset ? rowset : load<u32>(refs, 4);
  if (!rowset) for (let row: u32 = 1; row < count; row++) if (load<u32>(refs + (row << 3), 4) !== home) return 0;
  const segment = segmentOf(home, column);
  return home && segment.encoding === Encoding.Dictionary ? <f64>changetype<usize>(segment) : 0;
}

/** Of the rows that `refs` names or, where that is 0, of those from `first` on. */
export function readEntryCodes(segment: Segment, refs: usize, first: u32, count: u32, out: usize): void {
  const data = segment.data;
  const width = segment.width;
  const mask = <u32>maskOf(width);
  for (let index: u32 = 0; index < count; index++) {
    const row = refs ? load<u32>(refs + (index << 3)) : first + index;
    store<u32>(out + (index << 2), load<u32>(data + row * width) & mask);
  }
}

/** `met` has a byte for each code. Lists the first row with each code that is new, and returns their number. */
export function listNewCodes(met: usize, codes: usize, count: u32, rows: usize): u32 {
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const flag = met + load<u32>(codes + (row << 2));
    if (load<u8>(flag)) continue;
    store<u8>(flag, 1);
    store<u32>(rows + (found++ << 2), row);
  }
  return found;
}
