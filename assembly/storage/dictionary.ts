import { hashValues } from '../hash/hash-values';
import { isValid, putBit } from '../vector/bitmap';
import { Physical } from '../vector/physical';
import { prefetchString, StringView, stringsEqual, viewAt } from '../vector/string-view';
import { maskOf, Segment } from './layout';

/** With more, the cache lines of their slots outgrow the second-level cache. */
const MAX_CACHED_ENTRIES: u32 = 1 << 13;

/** What is fetched for this many rows stays in the first-level cache. */
const FETCHED_ROWS: u32 = 128;

/** Collects the distinct strings of a column. Their bytes stay where they are. */
@unmanaged
export class DictionaryBuilder {
  /**
   * An open-addressing table, zeroed at first, and at most half full. A slot has an entry's number plus one under
   * `slotMask`, and above it the rest of its hash, so that few entries are fetched in vain.
   */
  slots: usize;
  slotMask: u32;
  /** A view for each entry. */
  entries: usize;
  entryCount: u32;
  maxEntries: u32;
  /** Only keeps the compiler from dropping the loads that bring slots into the cache. */
  fetched: u32;
}

/** The entry in a hash's first slot if that may be its own, and otherwise the first of all, which stays in the cache. */
function candidateOf(builder: DictionaryBuilder, hash: u32): StringView {
  const mask = builder.slotMask;
  const found = load<u32>(builder.slots + ((hash & mask) << 2));
  return viewAt(
    builder.entries,
    select<u32>((found & mask) - 1, 0, <u32>(found !== 0) & <u32>((found ^ hash) <= mask)),
  );
}

/** Brings in the slots, then their entries, and then the bytes of those. Such loads do not wait for each other, as a search's do. */
function fetchCandidates(builder: DictionaryBuilder, hashes: usize, count: u32): void {
  const end = hashes + (count << 2);
  let fetched: u32 = 0;
  for (let at = hashes; at < end; at += 4)
    fetched |= load<u32>(builder.slots + ((load<u32>(at) & builder.slotMask) << 2));
  for (let at = hashes; at < end; at += 4) fetched |= candidateOf(builder, load<u32>(at)).length;
  for (let at = hashes; at < end; at += 4) prefetchString(candidateOf(builder, load<u32>(at)));
  builder.fetched = fetched;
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
