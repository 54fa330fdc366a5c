// Quickselect over the elements of a `ValueList`, which can stop anywhere and resume.

import { Physical, widthOf } from '../vector/physical';
import { compareAt } from './compare-values';

/** Elements are known by their addresses. The pivot of a partition under way stays at `low`. */
@unmanaged
export class RankSearch {
  /** The wanted element is from `low` up to `high`. Those before are no greater, and those after no less. */
  low: usize;
  high: usize;
  /** The least `high` so far that left the next rank in too. */
  outerHigh: usize;
  /** The next element to compare with the pivot, or 0 between partitions. */
  scan: usize;
  /** Where the elements that went before the pivot end. */
  boundary: usize;
  /** This is 1 if values equal to the pivot go before it. That is how the search gets past a value that repeats. */
  takesEquals: i32;
  seed: u32;
  /** The bytes that may still be compared in this step. */
  budget: i32;
}

function swap(left: usize, right: usize, width: u32): void {
  for (let word: u32 = 0; word < width; word += 8) {
    const value = load<u64>(left + word);
    store<u64>(left + word, load<u64>(right + word));
    store<u64>(right + word, value);
  }
}

/** Partitions the values without a branch on the comparison, since that would be mispredicted half the time. */
function partition<T>(search: RankSearch, physical: Physical, end: usize): void {
  const pivot = search.low;
  const pivotWord = load<i64>(pivot);
  const takesEquals = search.takesEquals;
  let boundary = search.boundary;
  for (let scan = search.scan; scan < end; scan += sizeof<T>()) {
    const element = load<T>(scan);
    const goesBefore = isInteger<T>()
      ? <i32>(load<i64>(scan) < pivotWord) | (<i32>(load<i64>(scan) === pivotWord) & takesEquals)
      : <i32>(compareAt(physical, scan, pivot) < takesEquals);
    store<T>(scan, load<T>(boundary));
    store<T>(boundary, element);
    boundary += goesBefore * sizeof<T>();
  }
  search.boundary = boundary;
}

export function startSearch(search: RankSearch, low: usize, high: usize): void {
  search.low = low;
  search.high = search.outerHigh = high;
}

/** Puts at `target` the element that a sort would. Returns false if the budget ran out first. */
export function selectRank(search: RankSearch, physical: Physical, target: usize): bool {
  const width = max<u32>(widthOf(physical), 8);
  while (search.high - search.low > width) {
    const low = search.low;
    if (search.budget <= 0) return false;
    if (!search.scan) {
      // A pivot at random, so that no order of the input is slow.
      search.seed = search.seed * 1664525 + 1013904223;
      const chosen = <u32>((<u64>search.seed * ((search.high - low) / width)) >> 32);
      if (!search.takesEquals) swap(low, low + chosen * width, width);
      search.scan = search.boundary = low + width;
    }
    const bytes = min<u32>(<u32>(search.high - search.scan), (search.budget + 15) & ~15);
    if (width === 8) partition<i64>(search, physical, search.scan + bytes);
    else partition<v128>(search, physical, search.scan + bytes);
    search.budget -= bytes;
    search.scan += bytes;
    if (search.scan < search.high) return false;
    search.scan = 0;
    const place = search.boundary - width;
    if (search.takesEquals) {
      search.takesEquals = 0;
      if (target <= place) break;
      search.low = place + width;
    } else if (place === low && target > low) search.takesEquals = 1;
    else {
      swap(low, place, width);
      if (target === place) break;
      if (target > place) search.low = place + width;
      else {
        search.high = place;
        search.outerHigh = place + width;
      }
    }
  }
  search.low = target;
  search.high = target + width;
  return true;
}
