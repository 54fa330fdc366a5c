// Counts distinct values from a sample of them. A value's level is the trailing zeros of its hash, so each level holds
// half as many as the last. The sample is the values from the lowest level that leaves few enough, whatever their order.

import { isValid } from '../vector/bitmap';
import { stateOf } from './state';

/** A 16-bit count of the values at each of the `SAMPLE_LEVELS` follows. */
@unmanaged
export class Sample {
  size: u32;
  level: u32;
}

export const SAMPLE_LEVELS: u32 = 32;
/** Counts are exact up to here. Beyond, the sample is at least half this, for a standard error of at most 1.6%. */
const MAX_SAMPLE: u32 = 8192;

function levelOf(hashes: usize, row: u32): u32 {
  return ctz(load<u32>(hashes + (row << 2)) | (1 << (SAMPLE_LEVELS - 1)));
}

function countAt(sample: Sample, level: u32): usize {
  return changetype<usize>(sample) + offsetof<Sample>() + (level << 1);
}

/** Lists the rows whose values belong in their group's sample, and returns how many. */
export function selectSampled(
  groups: usize,
  offset: usize,
  hashes: usize,
  validity: usize,
  count: u32,
  out: usize,
): u32 {
  let listed: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const sample = changetype<Sample>(stateOf(groups, offset, row));
    if (levelOf(hashes, row) >= sample.level && isValid(validity, row)) store<u32>(out + (listed++ << 2), row);
  }
  return listed;
}

/** Each of the values is new to its group. */
export function addToSamples(groups: usize, offset: usize, hashes: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const sample = changetype<Sample>(stateOf(groups, offset, row));
    const level = levelOf(hashes, row);
    if (level < sample.level) continue;
    store<u16>(countAt(sample, level), load<u16>(countAt(sample, level)) + 1);
    sample.size++;
    while (sample.size > MAX_SAMPLE) sample.size -= load<u16>(countAt(sample, sample.level++));
  }
}

export function readEstimates(states: usize, stride: u32, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const sample = changetype<Sample>(states + row * stride);
    store<u64>(out + (row << 3), (<u64>sample.size) << sample.level);
  }
}
