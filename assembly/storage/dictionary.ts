import { hashValues } from '../hash/hash-values';
import { prefetch } from '../memory/bytes';
import { countBits, isValid, putBit } from '../vector/bitmap';
import { OrdinalRange, ordinalAt, widenRange } from '../vector/ordinal';
import { Physical } from '../vector/physical';
import { INLINE_STRING_BYTES, StringView, stringsEqual, viewAt } from '../vector/string-view';
import { blockOf, maskOf, Segment } from './layout';

/** With more entries than this, the cache lines of their slots outgrow the second-level cache. */
const MAX_CACHED_ENTRIES: u32 = 1 << 13;

/** What is fetched for this many rows stays in the first-level cache. */
export const FETCHED_ROWS: u32 = 64;

/** Collects the distinct strings of a column. Their bytes stay where they are. In memory a word for each of `FETCHED_ROWS` follows. */
@unmanaged
export class DictionaryBuilder {
  /**
   * An open-addressing table, zeroed at first, at most half full, and followed by three empty slots. A slot has an entry's number plus one under
   * `slotMask`, and above it the rest of its hash, so that few entries are fetched in vain. Without this table no
   * repeat is looked for, and each string becomes an entry.
   */
  slots: usize;
  slotMask: u32;
  /** A view for each entry. */
  entries: usize;
  entryCount: u32;
  maxEntries: u32;
}

/**
 * The entry that is likeliest to be the hash's own, among its first four slots. Without one it is any that is in the
 * cache. There must be an entry.
 */
function candidateOf(slots: usize, mask: u32, hash: u32): u32 {
  const first = slots + ((hash & mask) << 2);
  const matches = i32x4.bitmask(i32x4.le_u(v128.xor(v128.load(first), i32x4.splat(hash)), i32x4.splat(mask)));
  return max<u32>(select<u32>(load<u32>(first + ((ctz(matches) & 3) << 2)) & mask, 0, matches), 1) - 1;
}

/** A comparison reads whole lanes, which may lie on one cache line more than the string does. */
function fetchBytes(view: StringView): void {
  if (view.length <= INLINE_STRING_BYTES) return;
  const last = (view.length - 1) | 15;
  prefetch(view.pointer);
  prefetch(view.pointer + (last >> 1));
  prefetch(view.pointer + last);
}

/**
 * Loads the slots into the cache, then their entries, and then the entries' bytes. These loads do not wait for each
 * other, as a search's do.
 */
function fetchCandidates(builder: DictionaryBuilder, hashes: usize, count: u32): void {
  const slots = builder.slots;
  const mask = builder.slotMask;
  const entries = builder.entries;
  const candidates = changetype<usize>(builder) + offsetof<DictionaryBuilder>();
  const end = count << 2;
  for (let at: u32 = 0; at < end; at += 4) {
    const first = slots + ((load<u32>(hashes + at) & mask) << 2);
    prefetch(first);
    prefetch(first + 15);
  }
  for (let at: u32 = 0; at < end; at += 4)
    store<usize>(candidates + at, entries + (inline.always(candidateOf(slots, mask, load<u32>(hashes + at))) << 4));
  for (let at: u32 = 0; at < end; at += 4) prefetch(load<usize>(candidates + at));
  for (let at: u32 = 0; at < end; at += 4) inline.always(fetchBytes(load<StringView>(candidates + at)));
}

function appendStrings(builder: DictionaryBuilder, views: usize, validity: usize, count: u32, codes: usize): bool {
  if (count > builder.maxEntries - builder.entryCount) return false;
  for (let row: u32 = 0; row < count; row++) {
    const hasValue = isValid(validity, row);
    v128.store(builder.entries + (builder.entryCount << 4), v128.load(views + (row << 4)));
    store<i32>(codes + (row << 2), hasValue ? builder.entryCount++ : -1);
  }
  return true;
}

/** Writes each row's entry number, or -1 for NULL. Returns false when there are too many distinct strings. */
export function internStrings(
  builder: DictionaryBuilder,
  views: usize,
  validity: usize,
  count: u32,
  codes: usize,
): bool {
  const entries = builder.entries;
  const slots = builder.slots;
  const mask = builder.slotMask;
  if (!slots) return appendStrings(builder, views, validity, count, codes);
  hashValues(Physical.String, views, validity, count, 0, codes);
  const isLarge = builder.entryCount >= MAX_CACHED_ENTRIES;
  for (let row: u32 = 0; row < count; row++) {
    if (isLarge && row % FETCHED_ROWS === 0)
      fetchCandidates(builder, codes + (row << 2), min(FETCHED_ROWS, count - row));
    if (!isValid(validity, row)) {
      store<i32>(codes + (row << 2), -1);
      continue;
    }
    const view = viewAt(views, row);
    const hash = load<u32>(codes + (row << 2));
    let slot = hash & mask;
    let found = load<u32>(slots + (slot << 2));
    while (found) {
      const entry = viewAt(entries, (found & mask) - 1);
      if ((found ^ hash) <= mask && inline.always(stringsEqual(view, entry))) break;
      slot = (slot + 1) & mask;
      found = load<u32>(slots + (slot << 2));
    }
    if (!found) {
      if (builder.entryCount === builder.maxEntries) return false;
      v128.store(entries + (builder.entryCount << 4), v128.load(changetype<usize>(view)));
      found = ++builder.entryCount | (hash & ~mask);
      store<u32>(slots + (slot << 2), found);
    }
    store<u32>(codes + (row << 2), (found & mask) - 1);
  }
  return true;
}

/** Sets a bit for each code that is not that of NULL. Gives how many are set. */
export function markCoded(codes: usize, count: u32, validity: usize): u32 {
  for (let row: u32 = 0; row < count; row += 8) {
    const low = i32x4.bitmask(v128.load(codes + (row << 2)));
    store<u8>(validity + (row >> 3), ~(low | (i32x4.bitmask(v128.load(codes + (row << 2), 16)) << 4)));
  }
  return countBits(validity, count);
}

/** The strings that `internStrings` gave these codes. */
export function readInterned(builder: DictionaryBuilder, codes: usize, count: u32, views: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const code = load<i32>(codes + (row << 2));
    const view = v128.load(builder.entries + (max(code, 0) << 4));
    v128.store(views + (row << 4), v128.andnot(view, i32x4.splat(code >> 31)));
  }
}

/** Lists the ordinals of the entries from `first` on, and widens the segment's range to hold them. */
export function measureEntries(segment: Segment, entries: usize, first: u32, count: u32, ordinals: usize): void {
  for (let entry = first; entry < first + count; entry++) {
    const ordinal = ordinalAt(Physical.String, entries, entry);
    store<i64>(ordinals + (entry << 3), ordinal);
    widenRange(changetype<OrdinalRange>(segment), ordinal, ordinal);
  }
}

/** Records the range of the block that starts at row `first`. It stops early once that is the whole segment's. */
export function measureCodes(segment: Segment, first: u32, ordinals: usize, codes: usize, count: u32): void {
  let low = i64.MAX_VALUE;
  let high = i64.MIN_VALUE;
  for (let row: u32 = 0; row < count && (low > segment.low || high < segment.high); row++) {
    const code = load<i32>(codes + (row << 2));
    if (code < 0) continue;
    low = min(low, load<i64>(ordinals + (code << 3)));
    high = max(high, load<i64>(ordinals + (code << 3)));
  }
  blockOf(segment, first).low = low;
  blockOf(segment, first).high = high;
}

/**
 * Writes the new code of each row of a span of `source`, given that of each of its entries, after which there is room
 * for one more. `used` starts zeroed: a bitmap that gets the entries that occur, and then a byte for each.
 */
export function translateCodes(
  source: Segment,
  first: u32,
  count: u32,
  entryCodes: usize,
  codes: usize,
  used: usize,
): void {
  const entryCount = source.entryCount;
  const width = source.width;
  const mask = <u32>maskOf(width);
  const data = source.data + first * width;
  const flags = used + (((entryCount + 64) >> 6) << 3);
  store<i32>(entryCodes + (entryCount << 2), -1);
  for (let row: u32 = 0; row < count; row++) {
    const entry = load<u32>(data + row * width) & mask;
    store<u32>(codes + (row << 2), load<u32>(entryCodes + (entry << 2)));
    store<u8>(flags + entry, 1);
  }
  for (let entry: u32 = 0; entry < entryCount; entry++) putBit(used, entry, load<u8>(flags + entry));
}
