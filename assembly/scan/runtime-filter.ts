// What a hash join's keys let a scan drop early: a bitmap of a narrow range of ordinals, or a Bloom filter of a wide one.

import { addToBloom, bloomMayHold } from '../join/bloom';
import { maskOf, Segment } from '../storage/layout';
import { getBit, isValid, putBit } from '../vector/bitmap';
import { ordinalAt } from '../vector/ordinal';
import { Physical } from '../vector/physical';

/** Starts zeroed. All the drivers of a scan share it, and a race on its counts only loses a sample. */
@unmanaged
export class KeySet {
  /** The smallest and largest key. */
  low: i64;
  high: i64;
  bits: usize;
  /** 0 for a bitmap. */
  bloomWords: u32;
  testedRows: u32;
  passedRows: u32;
  /** While the set rejects little: how many more blocks go untested. */
  idleBlocks: i32;
}

const SAMPLE_ROWS: u32 = 8192;
// Clustered keys may let one stretch pass and not the next, so a set that is switched off is tried again.
const IDLE_BLOCKS: i32 = 64;
// With more rows left in a word than this, testing all 64 without a branch is quicker.
const MAX_SPARSE_ROWS: u64 = 24;

export function addToKeySet(
  set: KeySet,
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  ordinal: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    store<i64>(ordinal, inline.always(ordinalAt(physical, values, row)));
    if (set.bloomWords) addToBloom(set.bits, set.bloomWords, ordinal, 1);
    else putBit(set.bits, <u32>(load<i64>(ordinal) - set.low), 1);
  }
}

/** A bit for each of 64 stored values. `bias` takes a stored value to its place in the bitmap. */
function testWord(values: usize, width: u32, bias: u64, span: u64, bits: usize): u64 {
  const mask = maskOf(width);
  let held: u64 = 0;
  for (let address = values + 63 * width; address + width > values; address -= width) {
    const place = (load<u64>(address) & mask) + bias;
    held = (held << 1) | getBit(bits, <u32>select<u64>(place, span, place < span));
  }
  return held;
}

function testRows(set: KeySet, segment: Segment, values: usize, rows: u64): u64 {
  const width = segment.width;
  const mask = maskOf(width);
  const base = segment.low;
  const low = set.low;
  const bits = set.bits;
  const bloomWords = set.bloomWords;
  let held: u64 = 0;
  for (let pending = rows; pending !== 0; pending &= pending - 1) {
    const bit = ctz(pending);
    const ordinal = base + <i64>(load<u64>(values + <u32>bit * width) & mask);
    const isHeld = bloomWords
      ? <u32>inline.always(bloomMayHold(bits, bloomWords, ordinal))
      : getBit(bits, <u32>(ordinal - low));
    held |= (<u64>isHeld) << bit;
  }
  return held;
}

/** For a segment of offsets, whose passing rows are within the set's range already. */
export function keepKeys(set: KeySet, segment: Segment, first: u32, words: u32, passing: usize): void {
  if (set.idleBlocks > 0) {
    set.idleBlocks--;
    return;
  }
  let tested: u64 = 0;
  let passed: u64 = 0;
  for (let word: u32 = 0; word < words; word++) {
    const rows = load<u64>(passing + (word << 3));
    if (rows === 0) continue;
    const values = segment.data + (first + (word << 6)) * segment.width;
    const isDense = !set.bloomWords && popcnt(rows) > MAX_SPARSE_ROWS;
    const held = isDense
      ? testWord(values, segment.width, segment.low - set.low, set.high - set.low, set.bits)
      : testRows(set, segment, values, rows);
    store<u64>(passing + (word << 3), rows & held);
    tested += popcnt(rows);
    passed += popcnt(rows & held);
  }
  set.testedRows += <u32>tested;
  set.passedRows += <u32>passed;
  if (set.testedRows < SAMPLE_ROWS) return;
  if (set.passedRows * 4 > set.testedRows * 3) set.idleBlocks = IDLE_BLOCKS;
  set.testedRows = set.passedRows = 0;
}
