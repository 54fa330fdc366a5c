// The rows of small commits gather in a tablet's last rowset, the write buffer. Each commit replaces it by a copy that
// has its own rows too, which costs less than a new rowset would in later lookups and merges. Since every version of the
// buffer is a rowset like any other, no reader knows of it, and a snapshot simply keeps the one that it has.

import type { RowsetEntry, Tablet } from './rowset.js';
import type { SmallRowsetWriter } from './small-rowsets.js';

/** A buffer that would outgrow either of these stays as it is, and the next one begins. */
export const MAX_BUFFERED_ROWS = 64;
const MAX_BUFFERED_TEXT_BYTES = 2 ** 13;

/** The tablet with its last rowsets in one buffer, as far as they fit and may be merged. */
export function withOneBuffer(
  tablet: Tablet,
  maxRows: number,
  mayMerge: (entry: RowsetEntry) => boolean,
  writer: SmallRowsetWriter,
): Tablet {
  let start = tablet.length;
  let rows = 0;
  for (; start > 0; start--) {
    const entry = tablet[start - 1];
    if (entry.rowCount > maxRows || rows + entry.liveRows > maxRows || !mayMerge(entry)) break;
    rows += entry.liveRows;
  }
  const buffer = start < tablet.length - 1 && writer.merge(tablet.slice(start), rows, MAX_BUFFERED_TEXT_BYTES);
  return buffer ? tablet.toSpliced(start, Infinity, buffer) : tablet;
}
