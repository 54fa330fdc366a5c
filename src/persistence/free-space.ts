import { PAGE_BYTES, type Range } from './header.js';

/** The headers have the first two pages. */
export const FIRST_FREE: number = 2 * PAGE_BYTES;

export function pagesOf(bytes: number): number {
  return Math.ceil(bytes / PAGE_BYTES) * PAGE_BYTES;
}

interface Gap {
  start: number;
  readonly end: number;
}

/**
 * Hands out the pages of a file. No file holds a list of its free pages, since they follow from those that are in use.
 */
export class FreeSpace {
  /** The gaps are in order, and the last has no end. */
  private gaps: Gap[] = [];
  private readonly beingWritten = new Set<Range>();

  constructor(used: readonly Range[]) {
    this.settle(used);
  }

  /** Where the last page in use ends. */
  get end(): number {
    return this.gaps[this.gaps.length - 1].start;
  }

  /** Where the first free page from this position on starts. */
  firstFree(from: number): number {
    return Math.max(from, (this.gaps.find(({ end }) => end > from) as Gap).start);
  }

  /** Takes the first pages that are not before `from`. Gives nothing if they would not lie before `before`. */
  take(length: number, from: number): Range;
  take(length: number, from: number, before: number): Range | undefined;
  take(length: number, from: number, before = Infinity): Range | undefined {
    const bytes = pagesOf(length);
    const number = this.gaps.findIndex(({ start, end }) => Math.max(start, from) + bytes <= end);
    const gap = this.gaps[number];
    const range = { position: Math.max(gap.start, from), length };
    if (range.position + bytes > before) return undefined;
    if (gap.start < range.position) this.gaps.splice(number, 0, { start: gap.start, end: range.position });
    gap.start = range.position + bytes;
    this.beingWritten.add(range);
    return range;
  }

  /** From now on `settle` says whether the ranges are in use. */
  endWriting(ranges: readonly Range[]): void {
    for (const range of ranges) this.beingWritten.delete(range);
  }

  /** Frees everything except these ranges and the ranges that are being written. */
  settle(used: readonly Range[]): void {
    const ranges = [...used, ...this.beingWritten].sort((one, other) => one.position - other.position);
    let start = FIRST_FREE;
    this.gaps = [];
    for (const { position, length } of ranges) {
      const end = position - (position % PAGE_BYTES);
      if (start < end) this.gaps.push({ start, end });
      start = Math.max(start, pagesOf(position + length));
    }
    this.gaps.push({ start, end: Infinity });
  }
}
