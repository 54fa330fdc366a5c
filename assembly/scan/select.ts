import { countBits } from '../vector/bitmap';

/** For each 4-bit number, the positions of its set bits, in four 32-bit lanes. */
// biome-ignore format: a row for each four numbers
const BIT_POSITIONS: usize = memory.data<u32>([
  0, 0, 0, 0,  0, 0, 0, 0,  1, 0, 0, 0,  0, 1, 0, 0,
  2, 0, 0, 0,  0, 2, 0, 0,  1, 2, 0, 0,  0, 1, 2, 0,
  3, 0, 0, 0,  0, 3, 0, 0,  1, 3, 0, 0,  0, 1, 3, 0,
  2, 3, 0, 0,  0, 2, 3, 0,  1, 2, 3, 0,  0, 1, 2, 3,
], 16);

// With fewer than one row in this many passing, finding set bits one by one beats a step for every four rows.
const SPARSE_RATIO: u32 = 5;

/** Writes the row of the lowest set bit, or rubbish if there is none, and returns the other bits. */
function takeLowest(bits: u64, first: u32, out: usize): u64 {
  store<u32>(out, first + <u32>ctz(bits));
  return bits & (bits - 1);
}

/**
 * Nearly every word has at most `usual` set bits, and that many rows are written whether it has them or not. The next
 * word overwrites the excess, and the loop's end can be predicted.
 */
function selectSparse(bitmap: usize, count: u32, usual: u32, selection: usize): void {
  let out = selection;
  for (let first: u32 = 0; first < count; first += 64) {
    let bits = load<u64>(bitmap + (first >> 3));
    const next = out + ((<u32>popcnt(bits)) << 2);
    const end = max(next, out + (usual << 2));
    do {
      bits = takeLowest(bits, first, out);
      bits = takeLowest(bits, first, out + 4);
      bits = takeLowest(bits, first, out + 8);
      bits = takeLowest(bits, first, out + 12);
      out += 16;
    } while (out < end);
    out = next;
  }
}

/** Lists the set bits of a 4-bit number, one in each lane. */
export function positionsOfBits(bits: u32): v128 {
  return v128.load(bits << 4, BIT_POSITIONS);
}

export function appendFourRows(out: usize, bits: u32, firstRow: v128): usize {
  v128.store(out, i32x4.add(firstRow, positionsOfBits(bits)));
  return out + (popcnt(bits) << 2);
}

function selectDense(bitmap: usize, count: u32, selection: usize): void {
  const four = i32x4.splat(4);
  let firstRow = i32x4.splat(0);
  let out = selection;
  for (let address = bitmap, end = bitmap + ((count + 7) >> 3); address < end; address++) {
    const bits = <u32>load<u8>(address);
    out = appendFourRows(out, bits & 15, firstRow);
    firstRow = i32x4.add(firstRow, four);
    out = appendFourRows(out, bits >> 4, firstRow);
    firstRow = i32x4.add(firstRow, four);
  }
}

/** Returns how many bits are set and, unless all `count` are, lists them. Bits past `count` must be clear. */
export function selectBits(bitmap: usize, count: u32, selection: usize): u32 {
  const selected = countBits(bitmap, count);
  if (selected === 0) return 0;
  const meanPerWord = selected / ((count + 63) >> 6);
  if (selected * SPARSE_RATIO < count) selectSparse(bitmap, count, 2 * meanPerWord, selection);
  else if (selected < count) selectDense(bitmap, count, selection);
  return selected;
}
