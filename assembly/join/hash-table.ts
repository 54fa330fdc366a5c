// A join's hash table chains the numbers of its build rows, counted from 1. Each row's key is one word: packed exactly
// where it fits, and otherwise a hash, whose matches the join verifies. Each word has a chain of its own.
// Dense packed keys address its head directly, and the others find it by linear probing.

import { clearBytes } from '../memory/bytes';
import { getBit } from '../vector/bitmap';
import { gatherFour } from '../vector/gather';
import { stringsEqual, viewAt } from '../vector/string-view';
import { addKeyToBloom, bloomMayHold } from './bloom';

@unmanaged
export class JoinTable {
  /**
   * With direct addressing, 4 bytes for each word: the first row of its chain, or 0. Otherwise each slot is 8 bytes,
   * with the word above that row, so that a probe reads one cache line. At least one such slot stays 0.
   */
  slots: usize;
  /** 0 stands for direct addressing. */
  slotCount: u32;
  /** How many low bits of a slot hold its row. Every word fits the others. */
  rowBits: u32;
  /** For each row, the next of its chain. */
  links: usize;
  /** This is set once some chain has two rows. */
  hasLongChains: u32;
  /** A Bloom filter of the words, which spares most probes without a match their cache miss. It is 0 in a small table. */
  bloom: usize;
  bloomWords: u32;
}

/** A table of at most this many slots stays in the cache. */
export const CACHED_SLOTS: u32 = 1 << 16;
/**
 * This many probes of a batch are tried on the Bloom filter first, to see whether it is worth asking for the others.
 */
const SAMPLE_PROBES: u32 = 32;

function homeOf(slots: usize, slotCount: u32, word: u64): usize {
  return slots + ((<u32>((((word * 0x9e3779b97f4a7c15) >> 32) * slotCount) >> 32)) << 3);
}

function slotAfter(slots: usize, slotCount: u32, slot: usize): usize {
  return select<usize>(slots, slot + 8, slot + 8 === slots + (slotCount << 3));
}

/** The number of the alternative is part of the word, so that no chain holds rows of two. */
export function hashesToWords(hashes: usize, count: u32, alternative: u32, words: usize): void {
  for (let row: u32 = 0; row < count; row++)
    store<u64>(words + (row << 3), ((<u64>alternative) << 32) | load<u32>(hashes + (row << 2)));
}

/** Reads each word's home slot in a loop that does nothing else, so that the cache misses overlap. */
function fetchHomes(table: JoinTable, words: usize, count: u32): void {
  const slots = table.slots;
  const slotCount = table.slotCount;
  if (slotCount <= CACHED_SLOTS) return;
  for (let index: u32 = 0; index < count; index++)
    atomic.load<u32>(homeOf(slots, slotCount, load<u64>(words + (index << 3))));
}

/** Makes the row the head of its word's chain, and returns the head before it. */
function pushHashed(slots: usize, slotCount: u32, rowBits: u64, word: u64, row: u32, isShared: bool): u32 {
  const tag = word << rowBits;
  let slot = homeOf(slots, slotCount, word);
  while (true) {
    const held = atomic.load<u64>(slot);
    if (held && held >> rowBits !== word) {
      slot = slotAfter(slots, slotCount, slot);
      continue;
    }
    if (!isShared) store<u64>(slot, tag | row);
    else if (atomic.cmpxchg<u64>(slot, held, tag | row) !== held) continue;
    return <u32>(held & ~tag);
  }
}

function pushDirect(slot: usize, row: u32, isShared: bool): u32 {
  if (isShared) return atomic.xchg<u32>(slot, row);
  const head = load<u32>(slot);
  store<u32>(slot, row);
  return head;
}

function addCandidatesToBloom(table: JoinTable, words: usize, candidates: usize, count: u32, isShared: bool): void {
  const bloom = table.bloom;
  const bloomWords = table.bloomWords;
  for (let index: u32 = 0; index < count; index++)
    if (getBit(candidates, index))
      inline.always(addKeyToBloom(bloom, bloomWords, load<u64>(words + (index << 3)), isShared));
}

/** Adds the rows from `first` on that have a bit in `candidates`. It goes backwards, so that chains ascend. */
export function insertRows(
  table: JoinTable,
  first: u32,
  words: usize,
  candidates: usize,
  count: u32,
  isShared: bool,
): void {
  const slots = table.slots;
  const slotCount = table.slotCount;
  const rowBits = <u64>table.rowBits;
  const links = table.links;
  if (table.bloom) addCandidatesToBloom(table, words, candidates, count, isShared);
  fetchHomes(table, words, count);
  let displaced: u32 = 0;
  for (let index = count - 1; <i32>index >= 0; index--) {
    if (!getBit(candidates, index)) continue;
    const row = first + index + 1;
    const word = load<u64>(words + (index << 3));
    const next = slotCount
      ? pushHashed(slots, slotCount, rowBits, word, row, isShared)
      : pushDirect(slots + ((<u32>word) << 2), row, isShared);
    store<u32>(links + (row << 2), next);
    displaced |= next;
  }
  if (displaced) table.hasLongChains = 1;
}

/** Goes four probes at a time where all of 64 are candidates, as they are after a runtime filter. */
function findDirect(slots: usize, words: usize, candidates: usize, count: u32, chains: usize): void {
  for (let probe: u32 = 0; probe < count; ) {
    const end = min(count, probe + 64);
    const bits = load<u64>(candidates + (probe >> 3));
    if (bits === u64.MAX_VALUE) {
      for (; probe + 4 <= end; probe += 4)
        v128.store(chains + (probe << 2), inline.always(gatherFour<u64>(slots, 2, words + (probe << 3))));
    }
    for (; probe < end; probe++) {
      const keep = -(<u32>(bits >> probe) & 1);
      store<u32>(chains + (probe << 2), load<u32>(slots + ((load<u32>(words + (probe << 3)) & keep) << 2)) & keep);
    }
  }
}

function isBloomSelective(table: JoinTable, words: usize, count: u32): bool {
  if (!table.bloom || count < SAMPLE_PROBES) return false;
  let passed: u32 = 0;
  for (let sample: u32 = 0; sample < SAMPLE_PROBES; sample++) {
    const probe = (sample * count) / SAMPLE_PROBES;
    passed += <u32>bloomMayHold(table.bloom, table.bloomWords, load<u64>(words + (probe << 3)));
  }
  return passed * 2 <= SAMPLE_PROBES;
}

/** Lists the probes that the Bloom filter lets pass, each with the slot before its home. Returns the end of the list. */
function listLikely(table: JoinTable, words: usize, candidates: usize, count: u32, work: usize): usize {
  const bloom = table.bloom;
  const bloomWords = table.bloomWords;
  let end = work;
  for (let probe: u32 = 0; probe < count; probe++) {
    store<u32>(end, probe);
    end += (<u32>inline.always(bloomMayHold(bloom, bloomWords, load<u64>(words + (probe << 3))))) << 3;
  }
  let kept = work;
  for (let open = work; open < end; open += 8) {
    const probe = load<u32>(open);
    const home = homeOf(table.slots, table.slotCount, load<u64>(words + (probe << 3)));
    atomic.load<u32>(home);
    store<u32>(kept, probe);
    store<u32>(kept, home - 8, 4);
    kept += getBit(candidates, probe) << 3;
  }
  return kept;
}

/**
 * Looks up each probe's chain, or 0. All the probes take one step before any takes the next, with no branch to guess.
 * `work` is room for 8 bytes a probe, and lists those that are still open, each with its last slot.
 */
export function findChains(
  table: JoinTable,
  words: usize,
  candidates: usize,
  count: u32,
  chains: usize,
  work: usize,
): void {
  const slots = table.slots;
  const slotCount = table.slotCount;
  if (!slotCount) {
    findDirect(slots, words, candidates, count, chains);
    return;
  }
  const rowBits = <u64>table.rowBits;
  let end = work;
  if (isBloomSelective(table, words, count)) {
    clearBytes(chains, count << 2);
    end = listLikely(table, words, candidates, count, work);
  } else {
    fetchHomes(table, words, count);
    for (let probe: u32 = 0; probe < count; probe++) {
      const word = load<u64>(words + (probe << 3));
      const slot = homeOf(slots, slotCount, word);
      const held = load<u64>(slot) & -(<u64>getBit(candidates, probe));
      end = inline.always(takeStep(probe, word, slot, held, rowBits, chains, end));
    }
  }
  while (end > work) {
    let kept = work;
    for (let open = work; open < end; open += 8) {
      const probe = load<u32>(open);
      const slot = slotAfter(slots, slotCount, load<u32>(open, 4));
      const word = load<u64>(words + (probe << 3));
      kept = inline.always(takeStep(probe, word, slot, load<u64>(slot), rowBits, chains, kept));
    }
    end = kept;
  }
}

/** Notes the row that a slot holds, and lists the probe as open if that is another word's. Returns the end of the list. */
function takeStep(probe: u32, word: u64, slot: usize, held: u64, rowBits: u64, chains: usize, end: usize): usize {
  const isOther = <u32>(held >> rowBits !== word);
  store<u32>(chains + (probe << 2), <u32>(held ^ (word << rowBits)) & (isOther - 1));
  store<u32>(end, probe);
  store<u32>(end, slot, 4);
  return end + ((isOther & <u32>(held !== 0)) << 3);
}

/**
 * Drops each match whose string differs from its probe's. The chains were found by the hash of a string, and must have
 * one row each.
 */
export function dropOtherStrings(chains: usize, count: u32, builtViews: usize, probeViews: usize): void {
  // The first loop only fetches the views, so that its cache misses overlap.
  for (let probe: u32 = 0; probe < count; probe++)
    atomic.load<u32>(builtViews + ((max<u32>(load<u32>(chains + (probe << 2)), 1) - 1) << 4));
  for (let probe: u32 = 0; probe < count; probe++) {
    const row = load<u32>(chains + (probe << 2));
    if (row && !stringsEqual(viewAt(builtViews, row - 1), viewAt(probeViews, probe)))
      store<u32>(chains + (probe << 2), 0);
  }
}
