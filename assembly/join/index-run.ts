/** One index of one rowset. */
@unmanaged
export class IndexRun {
  count: u32;
  isWide: u32;
  keys: usize;
  /** The row number of each key, or 0 in a primary index, where the rows are in key order themselves. */
  rows: usize;
  /** A `KeyField` for each column. */
  fields: usize;
  /** A Bloom filter of the packed keys, or 0 if the run has none. */
  bloom: usize;
  bloomWords: u32;
  /**
   * Packed keys that agree in their leading bits form a bucket. This lists where each bucket starts, and then `count`.
   * It is 0 if the run has no buckets.
   */
  buckets: usize;
  bucketShift: u32;
  bucketCount: u32;
  /** How many packed keys equal their position. Where all do, as a table's serial numbers often do, nothing is searched. */
  keysInPlace: u32;
}

/** Takes as few leading bits as give at most `maxCount` buckets, which is at least 2. Returns how many they give. */
export function chooseBuckets(index: IndexRun, maxCount: u32): u32 {
  const lastKey = load<u64>(index.keys + ((index.count - 1) << 3));
  let shift: u64 = 0;
  while (lastKey >> shift >= maxCount) shift++;
  index.bucketShift = <u32>shift;
  index.bucketCount = <u32>(lastKey >> shift) + 1;
  return index.bucketCount;
}

/** Notes the buckets that start at `count` keys from `first` on. */
export function fillBuckets(index: IndexRun, first: u32, count: u32): void {
  const keys = index.keys;
  const buckets = index.buckets;
  const shift = <u64>index.bucketShift;
  let next: u32 = first > 0 ? <u32>(load<u64>(keys + ((first - 1) << 3)) >> shift) + 1 : 0;
  let inPlace: u32 = 0;
  for (let position = first; position < first + count; position++) {
    const key = load<u64>(keys + (position << 3));
    inPlace += <u32>(key === position);
    const bucket = <u32>(key >> shift);
    for (; next <= bucket; next++) store<u32>(buckets + (next << 2), position);
  }
  store<u32>(buckets + (next << 2), first + count);
  index.keysInPlace += inPlace;
}

/** The address of the start and end of the bucket in which the first key that is not less must be sought. */
export function bucketOf(buckets: usize, shift: u64, lastBucket: u64, key: usize): usize {
  return buckets + ((<u32>min(load<u64>(key) >> shift, lastBucket)) << 2);
}
