// Runtime filters, by which a scan drops early the rows that no key of a hash join could match.

import { addKeyToBloom, bloomMayHold } from '../join/bloom';
import { maskOf, Segment } from '../storage/layout';
import { countBits, getBit, isValid, putBit } from '../vector/bitmap';
import { ordinalAt } from '../vector/ordinal';
import { Physical } from '../vector/physical';
import { keepFlagged } from './compare';

export enum KeySetForm {
  /**
   * A byte for each ordinal that the scanned column may hold, so that no row needs its range tested. As many bytes
   * again follow, which NULL rows may read.
   */
  Flags,
  /** A bit for each ordinal from the smallest key to the largest. */
  Bitmap,
  Bloom,
}

/** Starts zeroed. All the drivers of a scan share it, and a race on its counts only loses a sample. */
@unmanaged
export class KeySet {
  /** The ordinals that it covers. */
  low: i64;
  high: i64;
  form: KeySetForm;
  data: usize;
  bloomWords: u32;
  testedRows: u32;
  passedRows: u32;
  /** While the set of keys rejects few rows, this counts the blocks that still go untested. */
  idleBlocks: i32;
}

const SAMPLE_ROWS: u32 = 8192;
// Clustered keys may let one part of a table pass and not the next, so a set that is switched off is tried again.
const IDLE_BLOCKS: i32 = 64;

/** Returns how many of the keys are new to the set, or 0 for a Bloom filter, which cannot tell. */
export function addToKeySet(set: KeySet, physical: Physical, values: usize, validity: usize, count: u32): u32 {
  const low = set.low;
  const high = set.high;
  const form = set.form;
  const data = set.data;
  const bloomWords = set.bloomWords;
  let newCount: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const key = inline.always(ordinalAt(physical, values, row));
    if (!isValid(validity, row) || key < low || key > high) continue;
    const place = <u32>(key - low);
    if (form === KeySetForm.Flags) {
      newCount += load<u8>(data + place) ^ 1;
      store<u8>(data + place, 1);
    } else if (form === KeySetForm.Bitmap) {
      newCount += getBit(data, place) ^ 1;
      putBit(data, place, 1);
    } else inline.always(addKeyToBloom(data, bloomWords, key, false));
  }
  return newCount;
}

/** Lists the rows of integers without NULLs whose bit is set. */
function selectMarked<T>(set: KeySet, values: usize, count: u32, rows: usize): u32 {
  const low = set.low;
  const span = <u64>(set.high - low);
  const data = set.data;
  let out = rows;
  for (let row: u32 = 0; row < count; row++) {
    const place = <u64>(<i64>load<T>(values + row * sizeof<T>()) - low);
    if (place > span) continue;
    store<u32>(out, row);
    out += inline.always(getBit(data, <u32>place)) << 2;
  }
  return (out - rows) >> 2;
}

/** Lists the rows of a vector whose value may be in the set, which is a bitmap or a Bloom filter. Returns their number. */
export function selectKeys(
  set: KeySet,
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  rows: usize,
): u32 {
  if (!validity && !set.bloomWords && physical === Physical.I32) return selectMarked<i32>(set, values, count, rows);
  if (!validity && !set.bloomWords && physical === Physical.I64) return selectMarked<i64>(set, values, count, rows);
  const low = set.low;
  const span = <u64>(set.high - low);
  const data = set.data;
  const bloomWords = set.bloomWords;
  let selected: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const key = inline.always(ordinalAt(physical, values, row));
    const isCovered = <u32>(<u64>(key - low) <= span) & <u32>isValid(validity, row);
    store<u32>(rows + (selected << 2), row);
    selected +=
      isCovered &
      (bloomWords
        ? <u32>inline.always(bloomMayHold(data, bloomWords, key))
        : inline.always(getBit(data, <u32>(key - low) * isCovered)));
  }
  return selected;
}

function keepHeld(set: KeySet, segment: Segment, values: usize, words: u32, passing: usize): void {
  const width = segment.width;
  const mask = maskOf(width);
  const base = segment.low;
  const low = set.low;
  const data = set.data;
  const bloomWords = set.bloomWords;
  for (let word: u32 = 0; word < words; word++) {
    let held: u64 = 0;
    for (let pending = load<u64>(passing + (word << 3)); pending !== 0; pending &= pending - 1) {
      const bit = ctz(pending);
      const ordinal = base + <i64>(load<u64>(values + ((word << 6) + <u32>bit) * width) & mask);
      const isHeld = bloomWords
        ? <u32>inline.always(bloomMayHold(data, bloomWords, ordinal))
        : getBit(data, <u32>(ordinal - low));
      held |= (<u64>isHeld) << bit;
    }
    store<u64>(passing + (word << 3), held);
  }
}

/**
 * Keeps the passing rows whose value is in the set. The segment must hold offsets, and those rows must be not NULL and
 * within the set's range already.
 */
export function keepKeys(set: KeySet, segment: Segment, first: u32, count: u32, passing: usize): void {
  if (set.idleBlocks > 0) {
    set.idleBlocks--;
    return;
  }
  const tested = countBits(passing, count);
  if (tested === 0) return;
  const values = segment.data + first * segment.width;
  const words = (count + 63) >> 6;
  set.testedRows += tested;
  if (set.form === KeySetForm.Flags) {
    const flags = set.data + <u32>(segment.low - set.low);
    keepFlagged(values, segment.width, flags, <u32>(segment.high - segment.low), words, passing);
  } else keepHeld(set, segment, values, words, passing);
  set.passedRows += countBits(passing, count);
  if (set.testedRows < SAMPLE_ROWS) return;
  if (set.passedRows * 4 > set.testedRows * 3) set.idleBlocks = IDLE_BLOCKS;
  set.testedRows = set.passedRows = 0;
}
