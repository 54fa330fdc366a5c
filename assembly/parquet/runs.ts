/** A place in Parquet's mix of repeated and bit-packed runs, which holds NULL flags, dictionary codes and booleans. */
@unmanaged
export class RunCursor {
  /** The next run's header. */
  at: usize;
  end: usize;
  bitWidth: u32;
  /** How many values the current run still has. */
  left: u32;
  /** The byte that its next value starts in, or 0 if it repeats `value`. */
  packed: usize;
  bit: u32;
  value: u32;
}

function startRun(cursor: RunCursor): bool {
  let header: u32 = 0;
  for (let shift: u32 = 0, byte: u32 = 0x80; byte & 0x80; shift += 7) {
    if (cursor.at >= cursor.end || shift > 28) return false;
    byte = load<u8>(cursor.at++);
    header |= (byte & 0x7f) << shift;
  }
  const room = <u64>(cursor.end - cursor.at);
  if (header & 1) {
    cursor.left = min<u32>(header >> 1, u32.MAX_VALUE >> 3) << 3;
    cursor.packed = cursor.at;
    cursor.bit = 0;
    // Some writers leave out the padding of the last group of eight.
    cursor.at += <usize>min(room, <u64>(header >> 1) * cursor.bitWidth);
    return true;
  }
  const valueBytes = (cursor.bitWidth + 7) >> 3;
  cursor.left = header >> 1;
  cursor.packed = 0;
  cursor.value = <u32>(load<u64>(cursor.at) & (((<u64>1) << (valueBytes << 3)) - 1));
  cursor.at += valueBytes;
  return valueBytes <= room;
}

/** The next values, as 32-bit numbers. False if the bytes run out, or a value is not below `limit`. */
export function readRuns(cursor: RunCursor, limit: u32, count: u32, out: usize): bool {
  const bitWidth = cursor.bitWidth;
  const mask = ((<u64>1) << bitWidth) - 1;
  const outEnd = out + (count << 2);
  let highest: u32 = 0;
  for (let next = out; next < outEnd; ) {
    while (cursor.left === 0) if (!startRun(cursor)) return false;
    const taken = min<u32>(cursor.left, <u32>(outEnd - next) >> 2);
    const runEnd = next + (taken << 2);
    const packed = cursor.packed;
    cursor.left -= taken;
    if (packed === 0) {
      const value = cursor.value;
      highest = max(highest, value);
      for (; next < runEnd; next += 4) store<u32>(next, value);
      continue;
    }
    let bit = cursor.bit;
    if ((<u64>taken * bitWidth + bit + 7) >> 3 > <u64>(cursor.end - packed)) return false;
    for (; next < runEnd; next += 4, bit += bitWidth) {
      const value = <u32>((load<u64>(packed + (bit >> 3)) >> (bit & 7)) & mask);
      highest = max(highest, value);
      store<u32>(next, value);
    }
    cursor.packed += bit >> 3;
    cursor.bit = bit & 7;
  }
  return count === 0 || highest < limit;
}

/**
 * A page holds nothing for a NULL. This gives each row whose flag is 1 the next of `codes`, or without those the next
 * number from 0, and every other row a 0.
 */
export function spreadCodes(flags: usize, codes: usize, count: u32, out: usize): void {
  let next: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const flag = load<u32>(flags + (row << 2));
    store<u32>(out + (row << 2), (codes ? load<u32>(codes + (next << 2)) : next) * flag);
    next += flag;
  }
}
