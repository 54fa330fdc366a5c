import { Edge, KEY_FIELD_STRIDE, WIDE_KEY_SPARE_BYTES, WideKeyLayout } from '../bindings/generated.js';
import { physicalOf } from '../types/sql-type.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { FlatVector } from '../wasm/vector.js';
import { segmentOf } from './rowset.js';
import type { StoredColumn } from './stored-rows.js';

/** A key column ascends with NULLs last, unless it says otherwise. */
export interface KeyColumn extends StoredColumn {
  readonly descending?: boolean;
  readonly nullsFirst?: boolean;
}

/** Where the bytes of wide keys go. */
export interface ByteSpace {
  allocate(bytes: number): Pointer;
}

export const PACKED_KEY_BYTES: number = BigUint64Array.BYTES_PER_ELEMENT;
export const WIDE_KEY_BYTES: number = WideKeyLayout.byteLength;

/** Turns key columns into rowkeys: one word where the values that occur allow it, and bytes otherwise. */
export class KeyCodec {
  readonly keyBytes: number;

  constructor(
    private readonly heap: Heap,
    readonly fields: Pointer,
    readonly isWide: boolean,
  ) {
    this.keyBytes = isWide ? WIDE_KEY_BYTES : PACKED_KEY_BYTES;
  }

  /** Makes a codec that can encode any row of these rowsets. */
  static forRowsets(heap: Heap, space: ByteSpace, key: readonly KeyColumn[], rowsets: readonly Pointer[]): KeyCodec {
    return KeyCodec.covering(heap, space, key, (field, position) => {
      for (const rowset of rowsets) heap.kernels.coverSegment(field, segmentOf(heap, rowset, key[position].column));
    });
  }

  /** Makes the codec for these values, which are a vector for each column of the key. */
  static forValues(
    heap: Heap,
    space: ByteSpace,
    key: readonly KeyColumn[],
    values: readonly FlatVector[],
    count: number,
  ): KeyCodec {
    return KeyCodec.covering(heap, space, key, (field, position) => {
      heap.kernels.coverValues(field, values[position].data, values[position].validity, count);
    });
  }

  private static covering(
    heap: Heap,
    space: ByteSpace,
    key: readonly KeyColumn[],
    cover: (field: Pointer, position: number) => void,
  ): KeyCodec {
    const fields = space.allocate(key.length * KEY_FIELD_STRIDE);
    for (const [position, { type, descending = false, nullsFirst = false }] of key.entries()) {
      const field = fields + position * KEY_FIELD_STRIDE;
      heap.kernels.startKeyField(field, physicalOf(type), descending, nullsFirst);
      cover(field, position);
    }
    return new KeyCodec(heap, fields, !heap.kernels.packKeyFields(fields, key.length));
  }

  fieldAt(position: number): Pointer {
    return this.fields + position * KEY_FIELD_STRIDE;
  }

  encode(values: readonly FlatVector[], count: number, keys: Pointer, space: ByteSpace): void {
    if (this.isWide) {
      this.encodeWide(values, count, Edge.BeforeValue, keys, space);
      return;
    }
    this.heap.kernels.clearBytes(keys, count * PACKED_KEY_BYTES);
    for (const [position, { data, validity }] of values.entries()) {
      this.heap.kernels.addKeyDigits(this.fieldAt(position), data, validity, count, keys);
    }
  }

  /** The values may be any leading columns of the key. */
  encodeWide(values: readonly FlatVector[], count: number, edge: Edge, keys: Pointer, space: ByteSpace): void {
    const { kernels } = this.heap;
    kernels.clearBytes(keys, count * WIDE_KEY_BYTES);
    let bytes = count + WIDE_KEY_SPARE_BYTES;
    for (const { type, data } of values) bytes += kernels.measureWideKeys(physicalOf(type), data, count, keys);
    kernels.placeWideKeys(keys, count, space.allocate(bytes));
    for (const [position, { type, data, validity }] of values.entries()) {
      kernels.appendWideKeys(this.fieldAt(position), physicalOf(type), data, validity, count, keys);
    }
    kernels.sealWideKeys(keys, count, edge);
  }
}
