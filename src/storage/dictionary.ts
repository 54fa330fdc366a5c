import { Encoding, SegmentLayout, StringViewLayout } from '../bindings/generated.js';
import type { SqlType } from '../types/sql-type.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Selection } from '../wasm/selection.js';
import { FlatVector } from '../wasm/vector.js';
import { segmentOf } from './rowset.js';
import type { StoredColumn } from './stored-rows.js';

/** The distinct strings of a segment that stores each row as a code. The last code stands for NULL. */
export class Dictionary {
  readonly codeCount: number;

  /** `segment` tells one dictionary from another, for as long as its rowset lives. */
  constructor(
    heap: Heap,
    readonly segment: Pointer,
    readonly type: SqlType,
  ) {
    this.codeCount = heap.get(segment + SegmentLayout.entryCount) + 1;
  }

  /** Gives nothing if the column is stored another way. */
  static of(heap: Heap, rowset: Pointer, { column, type }: StoredColumn): Dictionary | undefined {
    const segment = segmentOf(heap, rowset, column);
    const isCoded = heap.get(segment + SegmentLayout.encoding) === Encoding.Dictionary;
    return isCoded ? new Dictionary(heap, segment, type) : undefined;
  }

  /** The values of these codes, of which no two are the same. */
  read({ indices, count, scratch }: Selection): FlatVector {
    const { kernels } = scratch.heap;
    const views = scratch.allocate(count * StringViewLayout.byteLength);
    const nullIndex = kernels.readDictionary(this.segment, indices, count, views);
    if (nullIndex < 0) return new FlatVector(this.type, views, 0);
    const validity = scratch.allocateBitmap(count);
    kernels.copyBits(0, 0, count, validity, 0);
    kernels.putBit(validity, nullIndex, 0);
    return new FlatVector(this.type, views, validity);
  }
}
