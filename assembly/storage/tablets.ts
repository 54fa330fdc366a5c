import { hashValues } from '../hash/hash-values';
import { clearBytes } from '../memory/bytes';
import { putBit } from '../vector/bitmap';
import { ordinalAt } from '../vector/ordinal';
import { Physical } from '../vector/physical';

/**
 * Hashes as `hashValues` does, except that equal integers of different widths agree. `ordinals` is room for a word a
 * row.
 */
export function hashPartitionColumn(
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  seeds: usize,
  hashes: usize,
  ordinals: usize,
): void {
  if (physical !== Physical.I32) {
    hashValues(physical, values, validity, count, seeds, hashes);
    return;
  }
  for (let row: u32 = 0; row < count; row++) store<i64>(ordinals + (row << 3), ordinalAt(Physical.I32, values, row));
  hashValues(Physical.I64, ordinals, validity, count, seeds, hashes);
}

function tabletOf(hashes: usize, row: u32, tabletCount: u32): u32 {
  return <u32>((<u64>load<u32>(hashes + (row << 2)) * tabletCount) >> 32);
}

/** Lists the rows of tablet 0, then those of tablet 1, and so on. `ends` gets the end of each tablet's part. */
export function groupByTablet(hashes: usize, count: u32, tabletCount: u32, rows: usize, ends: usize): void {
  clearBytes(ends, tabletCount << 2);
  for (let row: u32 = 0; row < count; row++) {
    const counter = ends + (tabletOf(hashes, row, tabletCount) << 2);
    store<u32>(counter, load<u32>(counter) + 1);
  }
  for (let tablet: u32 = 0, before: u32 = 0; tablet < tabletCount; tablet++) {
    const own = load<u32>(ends + (tablet << 2));
    store<u32>(ends + (tablet << 2), before);
    before += own;
  }
  for (let row: u32 = 0; row < count; row++) {
    const counter = ends + (tabletOf(hashes, row, tabletCount) << 2);
    store<u32>(rows + (load<u32>(counter) << 2), row);
    store<u32>(counter, load<u32>(counter) + 1);
  }
}

/** Sets the bits of the listed rows. */
export function setBits(rows: usize, count: u32, bitmap: usize): void {
  for (let index: u32 = 0; index < count; index++) putBit(bitmap, load<u32>(rows + (index << 2)), 1);
}
