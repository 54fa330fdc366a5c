// A hash's low bits choose its partition, which leaves the high ones to choose a slot there.

function cursorOf(cursors: usize, partitionCount: u32, hashes: usize, row: u32): usize {
  return cursors + ((load<u32>(hashes + (row << 2)) & (partitionCount - 1)) << 2);
}

export function countPartitions(hashes: usize, count: u32, partitionCount: u32, sizes: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const size = cursorOf(sizes, partitionCount, hashes, row);
    store<u32>(size, load<u32>(size) + 1);
  }
}

/** Writes the address of each record where its partition's cursor points, and its hash `hashOffset` further on. */
export function listInPartitions(
  hashes: usize,
  count: u32,
  partitionCount: u32,
  cursors: usize,
  first: usize,
  stride: u32,
  hashOffset: u32,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const cursor = cursorOf(cursors, partitionCount, hashes, row);
    const entry = load<usize>(cursor);
    store<usize>(entry, first + row * stride);
    store<u32>(entry + hashOffset, load<u32>(hashes + (row << 2)));
    store<usize>(cursor, entry + 4);
  }
}

/** Copies the first `bytes`, a multiple of 8, of the listed records, side by side. */
export function gatherRecords(records: usize, count: u32, bytes: u32, out: usize): void {
  // A word of every record at a time: in a loop this short, many cache misses overlap.
  for (let word: u32 = 0; word < bytes; word += 8) {
    for (let row: u32 = 0; row < count; row++) {
      store<u64>(out + row * bytes + word, load<u64>(load<usize>(records + (row << 2)) + word));
    }
  }
}

/** Writes at the start of each listed record where its group went, for `followForwards`. */
export function leaveForwards(records: usize, count: u32, groups: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    store<usize>(load<usize>(records + (row << 2)), load<usize>(groups + (row << 2)));
  }
}
