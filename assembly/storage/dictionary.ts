import { hashValues } from '../hash/hash-values';
import { prefetch } from '../memory/bytes';
import { countBits, isValid, lowBits, putBit } from '../vector/bitmap';
import { OrdinalRange, ordinalAt, widenRange } from '../vector/ordinal';
import { Physical } from '../vector/physical';
import { INLINE_STRING_BYTES, StringView, stringsEqual, viewAt } from '../vector/string-view';
import { blockOf, maskOf, Segment } from './layout';

/** With more entries than this, the cache lines of their slots outgrow the second-level cache. */
const MAX_CACHED_ENTRIES: u32 = 1 << 13;

/** A word has a bit for each of this many rows, and what is fetched for them stays in the first-level cache. */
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

/** A comparison reads whole lanes, which may lie on one cache line more than the string does. */
function fetchBytes(view: StringView): void {
  if (view.length <= INLINE_STRING_BYTES) return;
  const last = (view.length - 1) | 15;
  prefetch(view.pointer);
  prefetch(view.pointer + (last >> 1));
  prefetch(view.pointer + last);
}

/**
 * Finds most of the strings that the table has, among up to 64 rows, and replaces their hashes by their entry numbers.
 * Returns a mask of those rows. Each loop brings in one level, from the slots to the bytes, so its cache misses overlap.
 */
function findKnown(builder: DictionaryBuilder, views: usize, wanted: u64, count: u32, codes: usize): u64 {
  const slots = builder.slots;
  const mask = builder.slotMask;
  const entries = builder.entries;
  // A candidate is an entry's number, and below that its row.
  const candidates = changetype<usize>(builder) + offsetof<DictionaryBuilder>();
  for (let row: u32 = 0; row < count; row++) {
    const first = slots + ((load<u32>(codes + (row << 2)) & mask) << 2);
    prefetch(first);
    prefetch(first + 15);
  }
  let end = candidates;
  for (let row: u32 = 0; row < count; row++) {
    const hash = load<u32>(codes + (row << 2));
    const first = slots + ((hash & mask) << 2);
    const matches = i32x4.bitmask(i32x4.le_u(v128.xor(v128.load(first), i32x4.splat(hash)), i32x4.splat(mask)));
    const number = load<u32>(first + ((ctz(matches) & 3) << 2)) & mask;
    store<u32>(end, ((number - 1) << 6) | row);
    end += (<u32>(matches !== 0) & <u32>(number !== 0) & <u32>(wanted >> row)) << 2;
  }
  for (let at = candidates; at < end; at += 4) prefetch(entries + ((load<u32>(at) >> 6) << 4));
  for (let at = candidates; at < end; at += 4) inline.always(fetchBytes(viewAt(entries, load<u32>(at) >> 6)));
  let found: u64 = 0;
  for (let at = candidates; at < end; at += 4) {
    const entry = load<u32>(at) >> 6;
    const row = load<u32>(at) & 63;
    if (!inline.always(stringsEqual(viewAt(views, row), viewAt(entries, entry)))) continue;
    store<u32>(codes + (row << 2), entry);
    found |= (<u64>1) << row;
  }
  return found;
}

/** Gives the string's entry number, which is new if need be. Gives -1 if the builder is full. */
function intern(builder: DictionaryBuilder, view: StringView, hash: u32): i32 {
  const entries = builder.entries;
  const slots = builder.slots;
  const mask = builder.slotMask;
  let slot = hash & mask;
  for (let found = load<u32>(slots + (slot << 2)); found; found = load<u32>(slots + (slot << 2))) {
    const entry = (found & mask) - 1;
    if ((found ^ hash) <= mask && inline.always(stringsEqual(view, viewAt(entries, entry)))) return entry;
    slot = (slot + 1) & mask;
  }
  const added = builder.entryCount;
  if (added === builder.maxEntries) return -1;
  v128.store(entries + (added << 4), v128.load(changetype<usize>(view)));
  builder.entryCount = added + 1;
  store<u32>(slots + (slot << 2), (added + 1) | (hash & ~mask));
  return added;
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
  if (!builder.slots) return appendStrings(builder, views, validity, count, codes);
  hashValues(Physical.String, views, validity, count, 0, codes);
  const isLarge = builder.entryCount >= MAX_CACHED_ENTRIES;
  for (let first: u32 = 0; first < count; first += FETCHED_ROWS) {
    const size = min(FETCHED_ROWS, count - first);
    const ownViews = views + (first << 4);
    const ownCodes = codes + (first << 2);
    let open = lowBits(size) & (validity ? load<u64>(validity + (first >> 3)) : u64.MAX_VALUE);
    for (let nulls = lowBits(size) & ~open; nulls; nulls &= nulls - 1)
      store<i32>(ownCodes + ((<u32>ctz(nulls)) << 2), -1);
    if (isLarge) open &= ~findKnown(builder, ownViews, open, size, ownCodes);
    for (; open; open &= open - 1) {
      const row = <u32>ctz(open);
      const entry = inline.always(intern(builder, viewAt(ownViews, row), load<u32>(ownCodes + (row << 2))));
      if (entry < 0) return false;
      store<i32>(ownCodes + (row << 2), entry);
    }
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
