// A Bloom filter of packed keys, blocked into words: a key sets four bits of one word, so a test is one load.

/** An index has sixteen bits a key, for about one false positive in two hundred. */
export const KEYS_PER_BLOOM_WORD: u32 = 4;

function hashOf(key: u64): u64 {
  const product = key * 0x9e3779b97f4a7c15;
  return (product ^ (product >> 32)) * 0xd6e8feb86659fd93;
}

function wordOf(filter: usize, wordCount: u32, hash: u64): usize {
  return filter + ((<u32>(((hash >> 32) * wordCount) >> 32)) << 3);
}

function bitsOf(hash: u64): u64 {
  const one: u64 = 1;
  return (one << (hash >> 8)) | (one << (hash >> 14)) | (one << (hash >> 20)) | (one << (hash >> 26));
}

/** The filter starts zeroed. `isShared` says that other threads add keys too. */
export function addKeyToBloom(filter: usize, wordCount: u32, key: u64, isShared: bool): void {
  const hash = hashOf(key);
  const word = wordOf(filter, wordCount, hash);
  if (isShared) atomic.or<u64>(word, bitsOf(hash));
  else store<u64>(word, load<u64>(word) | bitsOf(hash));
}

export function addToBloom(filter: usize, wordCount: u32, keys: usize, count: u32): void {
  for (let index: u32 = 0; index < count; index++)
    inline.always(addKeyToBloom(filter, wordCount, load<u64>(keys + (index << 3)), false));
}

export function bloomMayHold(filter: usize, wordCount: u32, key: u64): bool {
  const hash = hashOf(key);
  return (~load<u64>(wordOf(filter, wordCount, hash)) & bitsOf(hash)) === 0;
}
