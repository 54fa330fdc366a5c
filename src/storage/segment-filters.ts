import { Encoding, FilterKind, Physical, SegmentFilterLayout, SegmentLayout } from '../bindings/generated.js';
import type { SqlType } from '../types/sql-type.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import type { OrdinalInterval } from './column-facts.js';
import { Dictionary } from './dictionary.js';
import { segmentOf } from './rowset.js';

export interface FilteredRowset {
  readonly rowset: Pointer;
  readonly deletes: Pointer;
  /** An array of `SegmentFilter`. */
  readonly filters: Pointer;
  readonly filterCount: number;
}

const UNBOUNDED: OrdinalInterval = { low: 0n, high: 0n };

/** Tests a segment's codes. It is filled with those that pass, and then finished. */
export class CodeFilter {
  /** Any thread can make this view from the address. */
  constructor(
    private readonly heap: Heap,
    readonly address: Pointer,
  ) {}

  dictionary(type: SqlType): Dictionary {
    return new Dictionary(this.heap, this.heap.get(this.address + SegmentFilterLayout.segment), type);
  }

  /** Lets the codes `first + offsets[i]` pass. */
  accept(first: number, offsets: Pointer, count: number): void {
    this.heap.kernels.acceptCodes(this.address, first, offsets, count);
  }

  /** Picks the quickest test for the accepted codes, which is optional. Returns false when there are none. */
  finish({ codeCount }: Dictionary): boolean {
    return this.heap.kernels.chooseCodeFilter(this.address, codeCount) !== 0;
  }
}

/** The array of filters that the scan kernel applies to the stored form of one rowset. */
export class SegmentFilters {
  readonly address: Pointer;
  count = 0;

  /** Each of the conditions may need a filter for a range, one for NULLs, and one for codes or keys. */
  constructor(
    private readonly heap: Heap,
    private readonly owner: Pointer,
    private readonly rowset: Pointer,
    conditionCount: number,
  ) {
    this.address = heap.allocate(owner, 3 * conditionCount * SegmentFilterLayout.byteLength);
  }

  /** A copy of the filters in `scratch`, with room for one more condition. */
  static extending({ rowset, filters, filterCount }: FilteredRowset, scratch: Scratch): SegmentFilters {
    const extended = new SegmentFilters(scratch.heap, scratch.createArena(), rowset, filterCount + 1);
    scratch.heap.copy(extended.address, filters, filterCount * SegmentFilterLayout.byteLength);
    extended.count = filterCount;
    return extended;
  }

  /** Whether the stored values can be compared with an interval exactly. Strings and wide numbers cannot. */
  hasExactOrdinals(column: number): boolean {
    return this.holdsOffsets(column) || this.fieldOf(column, SegmentLayout.physical) === Physical.F64;
  }

  keepNulls(column: number, wantsNulls: boolean): void {
    this.add(wantsNulls ? FilterKind.IsNull : FilterKind.IsNotNull, column, UNBOUNDED);
  }

  /** The column must have exact ordinals. */
  keepInterval(column: number, interval: OrdinalInterval, wantsInside: boolean): void {
    this.add(wantsInside ? FilterKind.Inside : FilterKind.Outside, column, interval);
  }

  /** Skips the blocks whose minimum and maximum lie outside the interval, and keeps all rows of the others. */
  keepBlocks(column: number, interval: OrdinalInterval): void {
    this.add(FilterKind.Blocks, column, interval);
  }

  /**
   * Drops rows that are not among a join's keys, as far as the encoding allows. `keySet` is a `KeySet` or 0. Without
   * `testsInterval` it must be able to test any value of the column.
   */
  keepKeys(column: number, interval: OrdinalInterval, keySet: Pointer, testsInterval: boolean): void {
    const holdsOffsets = this.holdsOffsets(column);
    this.add(holdsOffsets && testsInterval ? FilterKind.Inside : FilterKind.Blocks, column, interval);
    if (!testsInterval) this.add(FilterKind.IsNotNull, column, interval);
    if (holdsOffsets && keySet)
      this.heap.set(this.add(FilterKind.Keys, column, interval) + SegmentFilterLayout.accepted, keySet);
  }

  /** Drops rows outside the interval, as far as the encoding allows. No filter can keep NULLs beside an interval. */
  keepContenders(column: number, interval: OrdinalInterval, keepsNulls: boolean): void {
    if (keepsNulls && this.fieldOf(column, SegmentLayout.validity)) return;
    this.add(this.hasExactOrdinals(column) ? FilterKind.Inside : FilterKind.Blocks, column, interval);
  }

  /** The filter starts by letting no code pass. */
  keepCodes(column: number, { codeCount }: Dictionary): CodeFilter {
    const { heap } = this;
    const filter = this.add(FilterKind.CodeSet, column, UNBOUNDED);
    heap.set(filter + SegmentFilterLayout.accepted, heap.allocateZeroed(this.owner, 2 * codeCount));
    return new CodeFilter(heap, filter);
  }

  removeLast(): void {
    this.count--;
  }

  private holdsOffsets(column: number): boolean {
    return this.fieldOf(column, SegmentLayout.encoding) === Encoding.Offsets;
  }

  private fieldOf(column: number, field: number): number {
    return this.heap.get(segmentOf(this.heap, this.rowset, column) + field);
  }

  private add(kind: FilterKind, column: number, { low, high }: OrdinalInterval): Pointer {
    const { heap } = this;
    const filter = this.address + this.count++ * SegmentFilterLayout.byteLength;
    heap.set(filter + SegmentFilterLayout.kind, kind);
    heap.set(filter + SegmentFilterLayout.segment, segmentOf(heap, this.rowset, column));
    heap.setInt64(filter + SegmentFilterLayout.low, low);
    heap.setInt64(filter + SegmentFilterLayout.high, high);
    return filter;
  }
}
