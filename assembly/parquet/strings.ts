import { copyLanes } from '../compression/copy';
import { makeString, viewAt } from '../vector/string-view';

/** Each string follows its 32-bit length, unless all have `fixedLength`. Gives the bytes taken, or -1 if they run out. */
export function viewPlainStrings(start: usize, byteLength: u32, fixedLength: u32, count: u32, out: usize): i32 {
  const end = start + byteLength;
  let at = start;
  for (let row: u32 = 0; row < count; row++) {
    const length = fixedLength ? fixedLength : load<u32>(at);
    if (!fixedLength) at += 4;
    if (<u64>at + length > <u64>end) return -1;
    inline.always(makeString(viewAt(out, row), at, length));
    at += length;
  }
  return <i32>(at - start);
}

/** The same for strings that lie side by side, with their lengths elsewhere. */
export function viewStrings(start: usize, byteLength: u32, lengths: usize, count: u32, out: usize): i32 {
  let taken: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const length = load<u32>(lengths + (row << 2));
    if (length > byteLength - taken) return -1;
    inline.always(makeString(viewAt(out, row), start + taken, length));
    taken += length;
  }
  return taken;
}

/**
 * Each string starts with a prefix of the one before, and goes on with a suffix of its own. This adds each prefix's
 * length to its suffix's, and gives the sum of those. It gives -1 if a prefix is too long, or the suffixes are.
 */
export function measurePrefixed(prefixes: usize, lengths: usize, count: u32, lastLength: u32, suffixBytes: u32): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const prefix = load<u32>(prefixes + (row << 2));
    const suffix = load<u32>(lengths + (row << 2));
    if (prefix > lastLength || suffix > suffixBytes) return -1;
    suffixBytes -= suffix;
    lastLength = prefix + suffix;
    store<u32>(lengths + (row << 2), lastLength);
    total += lastLength;
  }
  return <f64>total;
}

/** Writes strings that have been measured side by side, and gives the bytes of suffixes taken. `out` needs spare room. */
export function joinPrefixes(
  prefixes: usize,
  lengths: usize,
  count: u32,
  last: usize,
  suffixes: usize,
  out: usize,
): u32 {
  let taken: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const prefix = load<u32>(prefixes + (row << 2));
    const length = load<u32>(lengths + (row << 2));
    // What a lane reads beyond the prefix may be its own target, and is then written over.
    inline.always(copyLanes(out, last, prefix));
    inline.always(copyLanes(out + prefix, suffixes + taken, length - prefix));
    taken += length - prefix;
    last = out;
    out += length;
  }
  return taken;
}
