import type { Data, DataType, Utf8 } from 'apache-arrow';
import { formatText } from '../../expr/text-conversion.js';
import { MorselError } from '../../types/errors.js';
import type { Column, SqlType } from '../../types/sql-type.js';
import { formatValue, traitsOf, widthOf } from '../../types/sql-type.js';
import type { ArrowForm } from '../../types/type-traits.js';
import type { Heap } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';
import type { ArrowModule } from './load-arrow.js';
import { OutputBuffer } from './output-buffer.js';

/** The offsets of a Utf8 column are signed 32-bit numbers. */
const MAX_TEXT_BYTES = 2 ** 31 - 1;

/** What a value takes in Arrow's buffers, without the bytes of a string. Bits count as bytes. */
export function arrowWidthOf(type: SqlType): number {
  const { packing } = traitsOf(type).arrow;
  return typeof packing === 'number' ? packing : { bits: 1, float32: 4, interval: 16, bytes: 4, text: 48 }[packing];
}

/** Collects one column of a batch, in Arrow's layout. */
export class ColumnWriter {
  private readonly values: OutputBuffer;
  private readonly offsets: OutputBuffer;
  /** The bitmap stays empty until the first NULL. */
  private readonly validity: OutputBuffer;
  private readonly packing: ArrowForm['packing'];
  private length = 0;
  private nullCount = 0;

  constructor(
    private readonly heap: Heap,
    private readonly column: Column,
  ) {
    this.packing = traitsOf(column.type).arrow.packing;
    this.values = new OutputBuffer(heap);
    this.offsets = new OutputBuffer(heap);
    this.validity = new OutputBuffer(heap);
  }

  get valueBytes(): number {
    return this.values.byteLength;
  }

  append(vector: FlatVector, count: number, scratch: Scratch): void {
    this.appendValues(vector, count, scratch);
    this.appendValidity(vector, count, scratch);
    this.length += count;
  }

  /** Hands over what has been appended, and starts again. */
  take(arrow: ArrowModule, type: DataType): Data {
    const { length, nullCount } = this;
    this.length = this.nullCount = 0;
    const data = this.values.take();
    const nullBitmap = nullCount > 0 ? this.validity.take() : undefined;
    let valueOffsets: Uint8Array | undefined;
    // Even a column of no strings has an offset.
    if (this.packing === 'bytes' || this.packing === 'text')
      valueOffsets = length > 0 ? this.offsets.take() : new Uint8Array(4);
    // Utf8 is the overload that takes all three buffers. Each type views the bytes in its own way.
    return arrow.makeData({ type: type as Utf8, length, nullCount, nullBitmap, valueOffsets, data });
  }

  private appendValues(vector: FlatVector, count: number, scratch: Scratch): void {
    const { packing } = this;
    if (packing === 'bytes') this.appendStrings(vector, count, scratch);
    else if (packing === 'text') this.appendStrings(formatText(vector, count, scratch), count, scratch);
    else if (packing === 'float32') this.appendFloats(vector, count, scratch);
    else if (packing === 'interval') this.appendIntervals(vector, count, scratch);
    else if (packing === 'bits') this.appendBooleans(vector, count, scratch);
    else this.appendNumbers(vector, packing, count, scratch);
  }

  private appendValidity({ validity }: FlatVector, count: number, scratch: Scratch): void {
    const nulls = validity && count - this.heap.kernels.countBits(validity, count);
    if (this.nullCount + nulls === 0) return;
    if (this.nullCount === 0) this.validity.appendBits(0, this.length, 0, scratch);
    this.validity.appendBits(validity, count, this.length, scratch);
    this.nullCount += nulls;
  }

  private appendNumbers({ data }: FlatVector, to: number, count: number, scratch: Scratch): void {
    const from = widthOf(this.column.type);
    const resized = from === to ? data : scratch.allocate(count * to);
    if (from !== to) this.heap.kernels.resizeIntegers(data, from, true, count, resized, to);
    this.values.append(resized, count * to, scratch);
  }

  private appendFloats({ data }: FlatVector, count: number, scratch: Scratch): void {
    const floats = scratch.allocate(count * 4);
    this.heap.kernels.narrowDoubles(data, count, floats);
    this.values.append(floats, count * 4, scratch);
  }

  private appendIntervals(vector: FlatVector, count: number, scratch: Scratch): void {
    const packed = scratch.allocate(count * 16);
    const row = this.heap.kernels.packIntervals(vector.data, vector.validity, count, packed);
    if (row >= 0) {
      const interval = formatValue(vector.type, readValue(this.heap, vector, row));
      throw new MorselError('CONVERSION', `Arrow's nanoseconds cannot hold the INTERVAL ${interval}`);
    }
    this.values.append(packed, count * 16, scratch);
  }

  private appendBooleans({ data }: FlatVector, count: number, scratch: Scratch): void {
    const bits = scratch.allocateBitmap(count);
    this.heap.kernels.packBooleans(data, count, bits);
    this.values.appendBits(bits, count, this.length, scratch);
  }

  private appendStrings({ data, validity }: FlatVector, count: number, scratch: Scratch): void {
    const { heap, values } = this;
    const byteLength = heap.kernels.packedStringBytes(data, validity, count);
    if (values.byteLength + byteLength > MAX_TEXT_BYTES) {
      throw new MorselError('LIMIT', `Column "${this.column.name}" has over 2 GiB of text in one Arrow batch`);
    }
    const bytes = scratch.allocate(byteLength + 16);
    const offsets = scratch.allocate((count + 1) * 4);
    heap.set(offsets, 0);
    heap.kernels.packStrings(data, validity, count, bytes, offsets + 4, values.byteLength);
    if (this.length === 0) this.offsets.append(offsets, (count + 1) * 4, scratch);
    else this.offsets.append(offsets + 4, count * 4, scratch);
    values.append(bytes, byteLength, scratch);
  }
}
