import { gatherFour } from './gather';

function gather<T>(source: usize, indices: usize, count: u32, out: usize): void {
  const end = indices + (count << 2);
  if (sizeof<T>() === 4) {
    for (; indices + 16 <= end; indices += 16, out += 16)
      v128.store(out, inline.always(gatherFour<u32>(source, 2, indices)));
  } else {
    for (; indices + 16 <= end; indices += 16, out += 4 * sizeof<T>()) {
      store<T>(out, load<T>(source + load<u32>(indices) * sizeof<T>()));
      store<T>(out, load<T>(source + load<u32>(indices, 4) * sizeof<T>()), sizeof<T>());
      store<T>(out, load<T>(source + load<u32>(indices, 8) * sizeof<T>()), 2 * sizeof<T>());
      store<T>(out, load<T>(source + load<u32>(indices, 12) * sizeof<T>()), 3 * sizeof<T>());
    }
  }
  for (; indices < end; indices += 4, out += sizeof<T>())
    store<T>(out, load<T>(source + load<u32>(indices) * sizeof<T>()));
}

/** out[i] = source[indices[i]], for values of 4, 8 or 16 bytes. */
export function gatherValues(width: u32, source: usize, indices: usize, count: u32, out: usize): void {
  if (width === 4) gather<u32>(source, indices, count, out);
  else if (width === 8) gather<u64>(source, indices, count, out);
  else gather<v128>(source, indices, count, out);
}

/** Repeats the value at `source`. Writes whole 16-byte lanes, which every allocation has room for. */
export function fillValues(width: u32, source: usize, count: u32, out: usize): void {
  let lanes = v128.load(source);
  if (width === 4) lanes = v128.load32_splat(source);
  else if (width === 8) lanes = v128.load64_splat(source);
  for (let offset: u32 = 0; offset < count * width; offset += 16) v128.store(out + offset, lanes);
}

/** first, first + 1, ... as 32-bit numbers. */
export function fillSequence(first: u32, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) store<u32>(out + (row << 2), first + row);
}

/** first, first + step, ... as 64-bit numbers. */
export function fillSeries(first: i64, step: i64, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) store<i64>(out + (row << 3), first + step * row);
}

/** From `first` on, lists each row as often as its 64-bit count says, and counts that down. Returns how many it listed. */
export function takeRepeats(
  counts: usize,
  first: u32,
  rowCount: u32,
  capacity: u32,
  out: usize,
  countdown: usize,
): u32 {
  let listed: u32 = 0;
  for (let row = first; row < rowCount && listed < capacity; row++) {
    let left = load<i64>(counts + (row << 3));
    for (; left > 0 && listed < capacity; left--) {
      store<i64>(countdown + (listed << 3), left);
      store<u32>(out + (listed++ << 2), row);
    }
    store<i64>(counts + (row << 3), left);
  }
  return listed;
}
