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
const Queue = wordLayout('cursor', 'stride', 'ranges', 'rangeCount', 'rowCount');

/** The ranges of a scan and an atomic cursor over their morsels, in linear memory. */
export class MorselQueue {
  static readonly byteLength: number = Queue.byteLength;
  private knownRanges?: ScanRange[];
  /** Numbers only grow, so each driver walks the ranges once. */
  private rangeIndex = 0;
  private morselsBeforeRange = 0;

  constructor(
    private readonly heap: Heap,
    private readonly address: Pointer,
  ) {}

  /** The queue will hand out every `stride`th morsel, from number `first` on. */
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
    heap.set(address + Queue.rowCount, Math.ceil(rowCount / stride));
    heap.set(address + Queue.stride, stride);
    heap.set(address + Queue.cursor, first);
  }

  get rowCount(): number {
    return this.heap.get(this.address + Queue.rowCount);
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

  take(morselRows: number, isBackward: boolean = false): ScanRange | undefined {
    const { heap, address, ranges } = this;
    const morsel = heap.atomicAdd(address + Queue.cursor, heap.get(address + Queue.stride));
    for (; this.rangeIndex < ranges.length; this.rangeIndex++) {
      const range = ranges[isBackward ? ranges.length - 1 - this.rangeIndex : this.rangeIndex];
      const count = Math.ceil((range.end - range.start) / morselRows);
      const taken = morsel - this.morselsBeforeRange;
      const start = range.start + (isBackward ? count - 1 - taken : taken) * morselRows;
      if (taken < count) return { ...range, start, end: Math.min(start + morselRows, range.end) };
      this.morselsBeforeRange += count;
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
