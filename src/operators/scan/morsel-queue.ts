import { BLOCK_ROWS } from '../../bindings/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { wordLayout } from '../../wasm/word-layout.js';

/** The pushed-down terms, as they apply to one rowset. */
export interface RowsetFilters {
  /** An array of `SegmentFilter`. */
  readonly filters: Pointer;
  readonly filterCount: number;
  /** A bit for each term that the filters settle exactly. */
  readonly settledTerms: number;
  /** A list of the dictionary filters among them that the drivers must fill before they read a row. */
  readonly sharedFills: Pointer;
}

export const NO_FILTERS: RowsetFilters = { filters: 0, filterCount: 0, settledTerms: 0, sharedFills: 0 };

/** Rows of one rowset that a scan must look at. A morsel is a piece of one. */
export interface ScanRange extends RowsetFilters {
  readonly rowset: Pointer;
  readonly deletes: Pointer;
  /**
   * When this is not 0 it is an ascending list of live rows' refs. `start` and `end` are then positions in it, and not
   * row numbers.
   */
  readonly refs: Pointer;
  readonly start: number;
  readonly end: number;
  /** The rows of the table before this rowset. Added to `start`, it numbers morsels in the table's order. */
  readonly rowsBefore: number;
}

const RANGE_FIELDS = [
  'rowset',
  'deletes',
  'refs',
  'start',
  'end',
  'rowsBefore',
  'filters',
  'filterCount',
  'settledTerms',
  'sharedFills',
] as const;
const Range = wordLayout(...RANGE_FIELDS);
/** The cursor counts the rows that have been handed out. */
const Queue = wordLayout('cursor', 'first', 'stride', 'ranges', 'rangeCount', 'rowCount');

/** Drivers finish half a morsel apart on average, so each should get this many. */
const MORSELS_PER_DRIVER = 16;
/** Only the last morsels are smaller, since a sparse scan gives a chunk for each. */
const MIN_MORSEL_BLOCKS = 4;
/** A morsel is at most this share of what is left for each driver, so the drivers end together. */
const SHARE_OF_REST = 1 / 2;

/** The ranges of a scan and an atomic cursor over their morsels, in linear memory. */
export class MorselQueue {
  static readonly byteLength: number = Queue.byteLength;
  private knownRanges?: ScanRange[];
  /** The cursor only grows, so each driver walks the ranges once. */
  private rangeIndex = 0;
  private rowsBeforeRange = 0;
  private morselsCut = 0;

  constructor(
    private readonly heap: Heap,
    private readonly address: Pointer,
  ) {}

  /** The queue will hand out every `stride`th morsel, from number `first` on. With a stride it has one driver. */
  fill(ranges: readonly ScanRange[], arena: Pointer, first: number, stride: number): void {
    const { heap, address } = this;
    let record = heap.allocate(arena, ranges.length * Range.byteLength);
    let rowCount = 0;
    heap.set(address + Queue.ranges, record);
    for (const range of ranges) {
      for (const field of RANGE_FIELDS) heap.set(record + Range[field], range[field]);
      record += Range.byteLength;
      rowCount += range.end - range.start;
    }
    heap.set(address + Queue.rangeCount, ranges.length);
    heap.set(address + Queue.rowCount, rowCount);
    heap.set(address + Queue.stride, stride);
    heap.set(address + Queue.first, first);
  }

  get rowCount(): number {
    const { heap, address } = this;
    return Math.ceil(heap.get(address + Queue.rowCount) / heap.get(address + Queue.stride));
  }

  get ranges(): readonly ScanRange[] {
    if (this.knownRanges) return this.knownRanges;
    const { heap, address } = this;
    this.knownRanges = [];
    for (let index = 0; index < heap.get(address + Queue.rangeCount); index++) {
      this.knownRanges.push(readRange(heap, heap.get(address + Queue.ranges) + index * Range.byteLength));
    }
    return this.knownRanges;
  }

  /** `driverCount` drivers take from this queue. */
  take(maxRows: number, driverCount: number, isBackward: boolean = false): ScanRange | undefined {
    const { heap, address } = this;
    for (;;) {
      const taken = heap.atomicGet(address + Queue.cursor);
      const morsel = this.morselAfter(taken, Math.min(maxRows, this.fairRows(taken, driverCount)), isBackward);
      if (!morsel) return undefined;
      if (!heap.atomicReplace(address + Queue.cursor, taken, taken + morsel.end - morsel.start)) continue;
      if (this.morselsCut++ % heap.get(address + Queue.stride) === heap.get(address + Queue.first)) return morsel;
    }
  }

  /** The most rows that one driver should take at a time, in whole blocks. */
  private fairRows(taken: number, driverCount: number): number {
    if (driverCount === 1) return Infinity;
    const blocksOf = (rows: number): number => Math.ceil(rows / driverCount / BLOCK_ROWS);
    const usual = Math.max(MIN_MORSEL_BLOCKS, blocksOf(this.rowCount / MORSELS_PER_DRIVER));
    return Math.min(usual, blocksOf((this.rowCount - taken) * SHARE_OF_REST)) * BLOCK_ROWS;
  }

  private morselAfter(taken: number, rows: number, isBackward: boolean): ScanRange | undefined {
    const { ranges } = this;
    for (; this.rangeIndex < ranges.length; this.rangeIndex++) {
      const range = ranges[isBackward ? ranges.length - 1 - this.rangeIndex : this.rangeIndex];
      const left = this.rowsBeforeRange + range.end - range.start - taken;
      if (left <= 0) {
        this.rowsBeforeRange += range.end - range.start;
        continue;
      }
      // In both directions the short morsel is the one at the range's end, so the others begin where blocks do.
      const start = isBackward ? range.start + Math.floor((left - 1) / rows) * rows : range.end - left;
      return { ...range, start, end: isBackward ? range.start + left : Math.min(start + rows, range.end) };
    }
    return undefined;
  }
}

function readRange(heap: Heap, record: Pointer): ScanRange {
  return {
    rowset: heap.get(record + Range.rowset),
    deletes: heap.get(record + Range.deletes),
    refs: heap.get(record + Range.refs),
    start: heap.get(record + Range.start),
    end: heap.get(record + Range.end),
    rowsBefore: heap.get(record + Range.rowsBefore),
    filters: heap.get(record + Range.filters),
    filterCount: heap.get(record + Range.filterCount),
    settledTerms: heap.get(record + Range.settledTerms),
    sharedFills: heap.get(record + Range.sharedFills),
  };
}
