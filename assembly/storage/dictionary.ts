import { hashValues } from '../hash/hash-values';
import { isValid } from '../vector/bitmap';
import { Physical } from '../vector/physical';
import { stringsEqual, viewAt } from '../vector/string-view';

/** Collects the distinct strings of a column. Their bytes stay where they are. */
@unmanaged
export class DictionaryBuilder {
  /** An open-addressing table of entry numbers plus one, zeroed at first, and at most half full. */
  slots: usize;
  slotMask: u32;
  /** A view for each entry. */
  entries: usize;
  entryCount: u32;
  maxEntries: u32;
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
  hashValues(Physical.String, views, validity, count, 0, codes);
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) {
      store<i32>(codes + (row << 2), -1);
      continue;
    }
    const view = viewAt(views, row);
    let slot = load<u32>(codes + (row << 2)) & builder.slotMask;
    let found = load<u32>(builder.slots + (slot << 2));
    while (found && !inline.always(stringsEqual(view, viewAt(entries, found - 1)))) {
      slot = (slot + 1) & builder.slotMask;
      found = load<u32>(builder.slots + (slot << 2));
    }
    if (!found) {
      if (builder.entryCount === builder.maxEntries) return false;
      v128.store(entries + (builder.entryCount << 4), v128.load(changetype<usize>(view)));
      found = ++builder.entryCount;
      store<u32>(builder.slots + (slot << 2), found);
    }
    store<u32>(codes + (row << 2), found - 1);
  }
  return true;
}
