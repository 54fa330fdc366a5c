import { liveRowsIn, MAX_ROWSET_ROWS, type RowsetEntry, type Tablet } from './rowset.js';

/** Neighbouring rowsets of a tablet, from `start` to before `end`, that are to become one. */
export interface MergeWindow {
  readonly start: number;
  readonly end: number;
}

/** A commit merges this many rows itself, in a few milliseconds. Larger merges go in the background. */
export const MAX_COMMIT_MERGE_ROWS = 2 ** 14;
const MIN_MERGED_ROWSETS = 4;
/**
 * A merge must be this many times its largest input. So a row is rewritten a logarithmic number of times, and where no
 * merge is due the sizes grow geometrically, which leaves a logarithmic number of rowsets.
 */
const MIN_GROWTH = 3;

function isMostlyDeleted({ liveRows, rowCount }: RowsetEntry): boolean {
  return liveRows * 2 < rowCount;
}

/**
 * The widest merge that is due and gives at most `maxRows` rows. Only neighbours merge, which keeps the order of a
 * table without a key and gives each rowset one range of versions.
 */
export function nextMerge(
  tablet: Tablet,
  maxRows: number,
  isBusy: (entry: RowsetEntry) => boolean,
): MergeWindow | undefined {
  let best: MergeWindow | undefined;
  for (let start = 0; start < tablet.length; start++) {
    let rows = 0;
    let largest = 0;
    for (let end = start + 1; end <= tablet.length && !isBusy(tablet[end - 1]); end++) {
      rows += tablet[end - 1].liveRows;
      largest = Math.max(largest, tablet[end - 1].liveRows);
      if (rows > maxRows) break;
      const isDue =
        end - start === 1
          ? isMostlyDeleted(tablet[start])
          : end - start >= MIN_MERGED_ROWSETS && rows >= largest * MIN_GROWTH;
      if (isDue && (!best || end - start > best.end - best.start)) best = { start, end };
    }
  }
  return best;
}

/** For `CHECKPOINT`: the next merge towards as few rowsets as the cap allows, with no deleted row or dropped column. */
export function nextFullMerge(tablet: Tablet): MergeWindow | undefined {
  for (let start = 0; start < tablet.length; start++) {
    let end = start + 1;
    while (end < tablet.length && liveRowsIn(tablet.slice(start, end + 1)) <= MAX_ROWSET_ROWS) end++;
    if (end - start > 1 || tablet[start].deletes || tablet[start].lenders) return { start, end };
  }
  return undefined;
}
