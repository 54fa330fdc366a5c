import { Edge, IndexRangeLayout, IndexRunLayout, PROBE_WORK_BYTES } from '../bindings/generated.js';
import { physicalOf } from '../types/sql-type.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import type { FlatVector } from '../wasm/vector.js';
import { KeyCodec, PACKED_KEY_BYTES, WIDE_KEY_BYTES } from './key-codec.js';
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

interface IntervalEnd {
  readonly edge: Edge;
  readonly values?: FlatVector;
}

/** Many lookups, which search the runs of one index together. A NULL in a lookup matches nothing. */
export class ProbeBatch {
  private readonly heap: Heap;
  private readonly prefix: readonly FlatVector[];
  /** The last equality, where there is no interval. */
  private readonly point?: FlatVector;
  private readonly low: IntervalEnd;
  private readonly high: IntervalEnd;
  private readonly withoutNulls: Pointer;
  private readonly candidates: Pointer;
  private readonly work: Pointer;
  private spareRanges: Pointer = 0;
  private packedKeys: Pointer = 0;
  private wideKeys: Pointer = 0;

  constructor(
    { equalities, lower, upper }: IndexLookup<FlatVector>,
    private readonly count: number,
    private readonly scratch: Scratch,
  ) {
    this.heap = scratch.heap;
    // Without an interval, the last equality is one: from just before its value to just after it.
    const point = lower || upper ? undefined : { value: equalities[equalities.length - 1], inclusive: true };
    this.point = point?.value;
    const from = lower ?? point;
    const to = upper ?? point;
    this.prefix = point ? equalities.slice(0, -1) : equalities;
    this.low = { edge: from ? (from.inclusive ? Edge.BeforeValue : Edge.AfterValue) : Edge.First, values: from?.value };
    this.high = {
      edge: to ? (to.inclusive ? Edge.AfterValue : Edge.BeforeValue) : Edge.BeforeNulls,
      values: to?.value,
    };

    const { kernels } = this.heap;
    this.work = scratch.allocate(count * PROBE_WORK_BYTES);
    this.candidates = scratch.allocateBitmap(count);
    this.withoutNulls = scratch.allocateBitmap(count);
    kernels.copyBits(0, 0, count, this.withoutNulls, 0);
    for (const values of [...this.prefix, this.low.values, this.high.values]) {
      if (values?.validity) kernels.andBits(this.withoutNulls, values.validity, count, this.withoutNulls);
    }
  }

  /**
   * Writes a start and an end position to `ranges` for each lookup. Returns how many lookups found something, or -1
   * when the run's smallest and largest keys or its Bloom filter ruled them all out. `among` is a bitmap of lookups.
   */
  search(index: Pointer, ranges: Pointer, among: Pointer = this.withoutNulls, cursor: Pointer = 0): number {
    const { heap, count, candidates } = this;
    const codec = new KeyCodec(
      heap,
      heap.get(index + IndexRunLayout.fields),
      heap.get(index + IndexRunLayout.isWide) !== 0,
    );
    heap.kernels.andBits(this.withoutNulls, among, count, candidates);
    const lows = codec.isWide ? this.encodeWide(codec) : this.encodePacked(codec);
    return heap.kernels.probeIndex(
      index,
      lows,
      lows + count * codec.keyBytes,
      candidates,
      count,
      ranges,
      this.work,
      cursor,
    );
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

  /** The low keys, then the high keys. Each run packs in its own way. */
  private encodePacked(codec: KeyCodec): Pointer {
    const { heap, count, prefix } = this;
    this.packedKeys ||= this.scratch.allocate(2 * count * PACKED_KEY_BYTES);
    const lows = this.packedKeys;
    const highs = lows + count * PACKED_KEY_BYTES;
    heap.kernels.clearBytes(lows, count * PACKED_KEY_BYTES);
    const digits = this.point ? [...prefix, this.point] : prefix;
    for (let position = 0; position < digits.length; position++) {
      const { type, data } = digits[position];
      heap.kernels.addProbeDigits(codec.fieldAt(position), physicalOf(type), data, count, lows, this.candidates);
    }
    if (this.point) {
      heap.kernels.followingKeys(codec.fieldAt(prefix.length), lows, count, highs);
    } else {
      this.addEdge(codec, this.high, lows, highs);
      this.addEdge(codec, this.low, lows, lows);
    }
    return lows;
  }

  private addEdge(codec: KeyCodec, { edge, values }: IntervalEnd, prefixes: Pointer, keys: Pointer): void {
    const field = codec.fieldAt(this.prefix.length);
    const physical = values ? physicalOf(values.type) : 0;
    this.heap.kernels.addEdgeDigits(field, edge, physical, values?.data ?? 0, this.count, prefixes, keys);
  }

  /** The low keys, then the high keys. They are the same for every run. */
  private encodeWide(codec: KeyCodec): Pointer {
    if (this.wideKeys) return this.wideKeys;
    const { count, prefix, scratch } = this;
    this.wideKeys = scratch.allocate(2 * count * WIDE_KEY_BYTES);
    for (const [half, { edge, values }] of [this.low, this.high].entries()) {
      codec.encodeWide(
        values ? [...prefix, values] : prefix,
        count,
        edge,
        this.wideKeys + half * count * WIDE_KEY_BYTES,
        scratch,
      );
    }
    return this.wideKeys;
  }
}
