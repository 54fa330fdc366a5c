import {
  ColumnValuesLayout,
  Edge,
  IndexRangeLayout,
  IndexRunLayout,
  LOOKUP_ROOM_BYTES,
  LookupsLayout,
} from '../bindings/generated.js';
import { writeColumnValues } from '../wasm/column-values.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import type { FlatVector } from '../wasm/vector.js';
import { KeyCodec, WIDE_KEY_BYTES } from './key-codec.js';
import type { ProbedRun } from './match-cursor.js';
import type { RowsetEntry } from './rowset.js';

export const RANGE_BYTES: number = IndexRangeLayout.byteLength;

export interface Bound<Value> {
  readonly value: Value;
  readonly inclusive: boolean;
}

/** Equalities on the leading columns of an index, and perhaps an interval on the next. At least one is there. */
export interface IndexLookup<Value, Equality = Value> {
  readonly equalities: readonly Equality[];
  readonly lower?: Bound<Value>;
  readonly upper?: Bound<Value>;
}

export function mapBound<From, To>(bound: Bound<From> | undefined, map: (value: From) => To): Bound<To> | undefined {
  return bound && { value: map(bound.value), inclusive: bound.inclusive };
}

export function mapLookup<From, To>(
  { equalities, lower, upper }: IndexLookup<From>,
  map: (value: From) => To,
): IndexLookup<To> {
  return {
    equalities: equalities.map((value) => map(value)),
    lower: mapBound(lower, map),
    upper: mapBound(upper, map),
  };
}

/** Many lookups, which search the runs of one index together. A NULL in a lookup matches nothing. */
export class ProbeBatch {
  private readonly heap: Heap;
  /** The `Lookups` that the kernel reads. */
  private readonly address: Pointer;
  /** The values of the leading equalities, and then the values of the low and of the high end. */
  private readonly columns: (FlatVector | undefined)[];
  private spareRanges: Pointer = 0;

  constructor(
    { equalities, lower, upper }: IndexLookup<FlatVector>,
    private readonly count: number,
    private readonly scratch: Scratch,
  ) {
    const { heap } = scratch;
    const columns: (FlatVector | undefined)[] = equalities.slice();
    let lowEdge: Edge = Edge.BeforeValue;
    let highEdge: Edge = Edge.AfterValue;
    if (lower || upper) {
      columns.push(lower?.value, upper?.value);
      if (!lower?.inclusive) lowEdge = lower ? Edge.AfterValue : Edge.First;
      if (!upper?.inclusive) highEdge = upper ? Edge.BeforeValue : Edge.BeforeNulls;
    } else {
      // If there is no interval, the last equality serves as one, from just before its value to just after it.
      columns.push(equalities[equalities.length - 1]);
    }
    const room = scratch.allocate((count + 1) * LOOKUP_ROOM_BYTES);
    const address = scratch.allocate(LookupsLayout.byteLength + columns.length * ColumnValuesLayout.byteLength);
    heap.set(address + LookupsLayout.count, count);
    heap.set(address + LookupsLayout.equalityCount, columns.length - 2);
    heap.set(address + LookupsLayout.lowEdge, lowEdge);
    heap.set(address + LookupsLayout.highEdge, highEdge);
    heap.set(address + LookupsLayout.wideKeys, 0);
    heap.set(address + LookupsLayout.room, room);
    writeColumnValues(heap, address + LookupsLayout.byteLength, columns);
    this.heap = heap;
    this.address = address;
    this.columns = columns;
  }

  /**
   * Writes a start and an end position to `ranges` for each lookup. Returns how many lookups found something, or -1
   * when the run's smallest and largest keys or its Bloom filter ruled them all out. `among` is a bitmap of lookups.
   */
  search(index: Pointer, ranges: Pointer, among: Pointer = 0, cursor: Pointer = 0): number {
    const { heap, address } = this;
    if (heap.get(index + IndexRunLayout.isWide) && !heap.get(address + LookupsLayout.wideKeys)) this.encodeWide(index);
    return heap.kernels.searchIndex(index, address, among, ranges, cursor);
  }

  /**
   * Adds to `runs` what the entries' runs of one index hold. Returns how many entries needed no search.
   * A merge join keeps a position for each entry at `cursors`.
   */
  searchAll(
    entries: readonly RowsetEntry[],
    position: number,
    runs: ProbedRun[],
    among?: Pointer,
    cursors: Pointer = 0,
  ): number {
    let skipped = 0;
    for (let entry = 0; entry < entries.length; entry++) {
      const { rowset, deletes, indexes } = entries[entry];
      this.spareRanges ||= this.scratch.allocate(this.count * RANGE_BYTES);
      const hitCount = this.search(indexes[position], this.spareRanges, among, cursors && cursors + entry * 4);
      if (hitCount < 0) skipped++;
      if (hitCount <= 0) continue;
      runs.push({ rowset, deletes, index: indexes[position], ranges: this.spareRanges });
      this.spareRanges = 0;
    }
    return skipped;
  }

  private encodeWide(index: Pointer): void {
    const { heap, address, count, columns, scratch } = this;
    const codec = new KeyCodec(heap, heap.get(index + IndexRunLayout.fields), true);
    const keys = scratch.allocate(2 * count * WIDE_KEY_BYTES);
    const prefix = columns.slice(0, -2) as FlatVector[];
    for (let half = 0; half < 2; half++) {
      const end = columns[prefix.length + half];
      const edge = heap.get(address + (half === 0 ? LookupsLayout.lowEdge : LookupsLayout.highEdge)) as Edge;
      codec.encodeWide(end ? [...prefix, end] : prefix, count, edge, keys + half * count * WIDE_KEY_BYTES, scratch);
    }
    heap.set(address + LookupsLayout.wideKeys, keys);
  }
}
