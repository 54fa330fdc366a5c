import { liveRowsIn, MAX_ROWSET_ROWS, type RowsetEntry, type Tablet } from './rowset.js';

/** Neighbouring rowsets of a tablet, from `start` to before `end`, that are to become one. */
export interface MergeWindow {
  readonly start: number;
  readonly end: number;
}

/** What rewriting a rowset costs, as a share of the most that it may. No merge makes one that weighs over 1. */
export type Weigh = (entry: RowsetEntry) => number;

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
  weigh: Weigh = () => 0,
): MergeWindow | undefined {
  const widest = widestMerge(tablet, maxRows, isBusy);
  // Weighing takes longer than counting, and most commits have no merge due.
  if (!widest || tablet.slice(widest.start, widest.end).reduce((sum, entry) => sum + weigh(entry), 0) <= 1)
    return widest;
  return widestMerge(tablet, maxRows, isBusy, tablet.map(weigh));
}

/** Most commits leave none due, whatever the limits on a merge are. */
export function mayNeedMerge(tablet: Tablet): boolean {
  return widestMerge(tablet, MAX_ROWSET_ROWS, isNeverBusy) !== undefined;
}

function isNeverBusy(): boolean {
  return false;
}

function widestMerge(
  tablet: Tablet,
  maxRows: number,
  isBusy: (entry: RowsetEntry) => boolean,
  weights?: readonly number[],
): MergeWindow | undefined {
  let best: MergeWindow | undefined;
  for (let start = 0; start < tablet.length; start++) {
    let rows = 0;
    let largest = 0;
    let weight = 0;
    for (let end = start + 1; end <= tablet.length && !isBusy(tablet[end - 1]); end++) {
      rows += tablet[end - 1].liveRows;
      largest = Math.max(largest, tablet[end - 1].liveRows);
      weight += weights?.[end - 1] ?? 0;
      if (rows > maxRows || (weight > 1 && end - start > 1)) break;
      const isDue =
        end - start === 1
          ? isMostlyDeleted(tablet[start])
          : end - start >= MIN_MERGED_ROWSETS && rows >= largest * MIN_GROWTH;
      if (isDue && (!best || end - start > best.end - best.start)) best = { start, end };
    }
  }
  return best;
}

/**
 * Gives the next merge of a `CHECKPOINT`, which works towards as few rowsets as the caps allow, with no deleted row.
 */
export function nextFullMerge(tablet: Tablet, weigh: Weigh): MergeWindow | undefined {
  for (let start = 0; start < tablet.length; start++) {
    let end = start + 1;
    for (let weight = weigh(tablet[start]); end < tablet.length; end++) {
      weight += weigh(tablet[end]);
      if (weight > 1 || liveRowsIn(tablet.slice(start, end + 1)) > MAX_ROWSET_ROWS) break;
    }
    if (end - start > 1 || tablet[start].deletes) return { start, end };
  }
  return undefined;
}

/**
 * When memory is short, this finds the rowset that gives most back for its rewriting, if at least this share of it is
 * dead.
 */
export function nextRewrite(tablet: Tablet, minDeadShare: number): MergeWindow | undefined {
  let best: MergeWindow | undefined;
  let bestShare = minDeadShare;
  for (const [start, { liveRows, rowCount }] of tablet.entries()) {
    const share = 1 - liveRows / rowCount;
    if (share === 0 || share < bestShare) continue;
    best = { start, end: start + 1 };
    bestShare = share;
  }
  return best;
}
