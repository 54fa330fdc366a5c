import { nextPart } from '../scalar/cut-strings';
import { isValid } from '../vector/bitmap';
import { bytesOf, makeString, viewAt } from '../vector/string-view';

/**
 * Writes the offsets of each string's parts and, unless `out` is 0, the parts. Returns how many there are. An empty
 * separator parts the characters, and a NULL one nothing.
 */
export function splitStrings(
  texts: usize,
  validity: usize,
  separators: usize,
  separatorValidity: usize,
  count: u32,
  offsets: usize,
  out: usize,
): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<u32>(offsets + (row << 2), <u32>total);
    if (!isValid(validity, row)) continue;
    let start = bytesOf(viewAt(texts, row));
    const end = start + viewAt(texts, row).length;
    const separator = bytesOf(viewAt(separators, row));
    const length = viewAt(separators, row).length;
    for (; start; total++) {
      const next = isValid(separatorValidity, row) ? nextPart(start, end, separator, length) : 0;
      if (out) makeString(viewAt(out, <u32>total), start, <u32>((next ? next - length : end) - start));
      start = next;
    }
  }
  store<u32>(offsets + (count << 2), <u32>total);
  return <f64>total;
}
