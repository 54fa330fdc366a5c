// A segment's image is its arrays end to end, as a file holds them: validity, data, entry offsets and entry bytes.

import {
  BLOCK_ROWS,
  Encoding,
  OrdinalRangeLayout,
  RowsetLayout,
  SegmentLayout,
  SKETCH_REGISTERS,
  SPILL_BYTES,
} from '../bindings/generated.js';
import { physicalOf, type SqlType } from '../types/sql-type.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { readOrdinalRange } from './column-facts.js';
import { allocateRowset, segmentOf, setSegment } from './rowset.js';
import { ROW_REF_COLUMN } from './stored-rows.js';
import { fieldColumnsOf, type StoredColumn } from './struct-columns.js';

/** What is known of a segment without its image. */
export interface SegmentShape {
  readonly encoding: number;
  readonly width: number;
  readonly low: bigint;
  readonly high: bigint;
  readonly hasNulls: boolean;
  /** The number of a dictionary's entries, without that of NULL. */
  readonly entryCount: number;
  /** The bytes of all its strings. */
  readonly stringBytes: number;
  readonly sketch?: Uint8Array;
}

/** One array: the field of the segment that points to it, and its length in bytes. */
type Part = readonly [field: number, length: number];

/** How many strings the segment holds, counting the empty one of a dictionary's NULL. */
export function stringCountOf(encoding: number, entryCount: number, rowCount: number): number {
  if (encoding === Encoding.Dictionary) return entryCount + 1;
  return encoding === Encoding.Strings ? rowCount : 0;
}

function shapeOf(heap: Heap, segment: Pointer): SegmentShape {
  const encoding = heap.get(segment + SegmentLayout.encoding);
  const entryCount = heap.get(segment + SegmentLayout.entryCount);
  const stringCount = stringCountOf(encoding, entryCount, heap.get(segment + SegmentLayout.rowCount));
  const sketch = heap.get(segment + SegmentLayout.sketch);
  const { low, high } = readOrdinalRange(heap, segment);
  return {
    encoding,
    width: heap.get(segment + SegmentLayout.width),
    low,
    high,
    hasNulls: heap.get(segment + SegmentLayout.validity) !== 0,
    entryCount,
    stringBytes: stringCount && heap.get(heap.get(segment + SegmentLayout.entryOffsets) + stringCount * 4),
    sketch: sketch ? heap.u8.slice(sketch, sketch + SKETCH_REGISTERS) : undefined,
  };
}

/** Moves one segment's values between linear memory and a file. */
export class SegmentImage {
  readonly rowCount: number;
  readonly byteLength: number = 0;
  private readonly parts: Part[] = [];

  private constructor(
    readonly heap: Heap,
    readonly segment: Pointer,
    readonly type: SqlType,
    readonly shape: SegmentShape,
  ) {
    const { encoding, width, hasNulls, entryCount, stringBytes } = shape;
    const rowCount = heap.get(segment + SegmentLayout.rowCount);
    const stringCount = stringCountOf(encoding, entryCount, rowCount);
    this.rowCount = rowCount;
    if (hasNulls) this.parts.push([SegmentLayout.validity, Math.ceil(rowCount / 8)]);
    if (encoding !== Encoding.Strings) this.parts.push([SegmentLayout.data, rowCount * width]);
    if (stringCount > 0)
      this.parts.push([SegmentLayout.entryOffsets, (stringCount + 1) * 4], [SegmentLayout.entryBytes, stringBytes]);
    for (const [, length] of this.parts) this.byteLength += length;
  }

  /** The segment must be in memory. */
  static of(heap: Heap, segment: Pointer, type: SqlType): SegmentImage {
    return new SegmentImage(heap, segment, type, shapeOf(heap, segment));
  }

  /** Makes a segment whose values are yet to be loaded. */
  static absent(heap: Heap, owner: Pointer, type: SqlType, rowCount: number, shape: SegmentShape): SegmentImage {
    const segment = heap.allocateZeroed(owner, SegmentLayout.byteLength);
    heap.setInt64(segment + SegmentLayout.low, shape.low);
    heap.setInt64(segment + SegmentLayout.high, shape.high);
    heap.set(segment + SegmentLayout.rowCount, rowCount);
    heap.set(segment + SegmentLayout.physical, physicalOf(type));
    heap.set(segment + SegmentLayout.encoding, shape.encoding);
    heap.set(segment + SegmentLayout.width, shape.width);
    heap.set(segment + SegmentLayout.entryCount, shape.entryCount);
    if (shape.sketch) {
      const sketch = heap.allocate(segment, SKETCH_REGISTERS);
      heap.u8.set(shape.sketch.subarray(0, SKETCH_REGISTERS), sketch);
      heap.set(segment + SegmentLayout.sketch, sketch);
    }
    const image = new SegmentImage(heap, segment, type, shape);
    image.evict();
    return image;
  }

  get isAbsent(): boolean {
    return this.heap.get(this.segment + SegmentLayout.absentBytes) !== 0;
  }

  /** Fills the bytes with the image from `start` on, and gives them. All that stands for no value is zero there. */
  read(start: number, bytes: Uint8Array): Uint8Array {
    const { heap, rowCount } = this;
    const { encoding, width, hasNulls } = this.shape;
    this.forEachPart(start, start + bytes.length, ([field, length], array, from, to, offset) => {
      if (field === SegmentLayout.data && hasNulls && encoding !== Encoding.Dictionary)
        heap.kernels.clearNulls(this.segment, Math.floor(from / width), Math.ceil(to / width));
      bytes.set(heap.u8.subarray(array + from, array + to), offset);
      if (field === SegmentLayout.validity && to === length) bytes[offset + to - from - 1] &= 255 >> (-rowCount & 7);
    });
    return bytes;
  }

  /** Takes the memory that `write` fills. The segment counts as absent until `markLoaded`. */
  allocate(): void {
    const { heap, segment } = this;
    const blocks: Part = [SegmentLayout.blocks, Math.ceil(this.rowCount / BLOCK_ROWS) * OrdinalRangeLayout.byteLength];
    for (const [field, length] of [blocks, ...this.parts])
      heap.set(segment + field, heap.allocate(segment, length + SPILL_BYTES));
  }

  write(start: number, bytes: Uint8Array): void {
    this.forEachPart(start, start + bytes.length, (_, array, from, to, offset) =>
      this.heap.u8.set(bytes.subarray(offset, offset + to - from), array + from),
    );
  }

  markLoaded(): void {
    this.heap.set(this.segment + SegmentLayout.absentBytes, 0);
  }

  /** Frees the values. No thread may be reading them. */
  evict(): void {
    const { heap, segment } = this;
    for (const field of [SegmentLayout.blocks, ...this.parts.map(([field]) => field)]) {
      if (heap.get(segment + field)) heap.free(heap.get(segment + field));
      heap.set(segment + field, 0);
    }
    heap.set(segment + SegmentLayout.absentBytes, this.byteLength);
  }

  /** Visits the bytes `from` and `to` of each array that lie in this range of the image, at `offset` from its start. */
  private forEachPart(
    start: number,
    end: number,
    visit: (part: Part, array: Pointer, from: number, to: number, offset: number) => void,
  ): void {
    let partStart = 0;
    for (const part of this.parts) {
      const from = Math.max(start - partStart, 0);
      const to = Math.min(end - partStart, part[1]);
      if (from < to) visit(part, this.heap.get(this.segment + part[0]), from, to, partStart + from - start);
      partStart += part[1];
    }
  }
}

/** The segments of these columns, or else of all, as addresses that say nothing of how they lie. */
export function segmentsOf(heap: Heap, rowset: Pointer, columns?: readonly StoredColumn[]): Pointer[] {
  const count = columns?.length ?? heap.get(rowset + RowsetLayout.columnCount);
  const segments: Pointer[] = [];
  for (let at = 0; at < count; at++) segments.push(segmentOf(heap, rowset, columns ? columns[at].column : at));
  return segments;
}

/**
 * Collects the segments that reading the column takes. A struct takes its fields' segments too, and row refs take none.
 */
export function collectSegments(heap: Heap, rowset: Pointer, stored: StoredColumn, segments: Pointer[]): void {
  if (stored.column !== ROW_REF_COLUMN) segments.push(segmentOf(heap, rowset, stored.column));
  if (stored.firstField !== undefined)
    for (const field of fieldColumnsOf(stored)) collectSegments(heap, rowset, field, segments);
}

/** A rowset of these segments. It takes no reference to them until it is retained itself. */
export function rowsetOf(heap: Heap, owner: Pointer, segments: readonly Pointer[], rowCount: number): Pointer {
  const rowset = allocateRowset(heap, owner, segments.length, rowCount, true);
  for (const [column, segment] of segments.entries()) setSegment(heap, rowset, column, segment);
  return rowset;
}
