import type { Data, DataType, Utf8, Vector } from 'apache-arrow';
import { castVector } from '../../expr/cast.js';
import { formatText } from '../../expr/text-conversion.js';
import { MorselError } from '../../types/errors.js';
import { mapLeafTypes } from '../../types/nested-type.js';
import type { Column, ListType, SqlType } from '../../types/sql-type.js';
import {
  DOUBLE,
  formatValue,
  isDecimal,
  isDoublePrecision,
  isEnum,
  isHugeint,
  partTypesOf,
  traitsOf,
  widthOf,
} from '../../types/sql-type.js';
import type { ArrowForm } from '../../types/type-traits.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { checkElementCount, unpackLists } from '../../wasm/lists.js';
import { bitmapBytes, type Scratch } from '../../wasm/scratch.js';
import { unpackStructs } from '../../wasm/structs.js';
import { readValue } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { scatterVector } from '../../wasm/vector-operations.js';
import type { ArrowModule } from './load-arrow.js';
import { OutputBuffer } from './output-buffer.js';

/** The offsets of a Utf8 column are signed 32-bit numbers. */
const MAX_TEXT_BYTES = 2 ** 31 - 1;

const WIDTHS = { bits: 1, float32: 4, interval: 16, bytes: 4, text: 48, list: 4, array: 1, struct: 1 };

/** What a value takes in Arrow's buffers, without its parts or the bytes of a string. Bits count as bytes. */
export function arrowWidthOf(type: SqlType): number {
  const { packing } = traitsOf(type).arrow;
  return typeof packing === 'number' ? packing : WIDTHS[packing];
}

/** The column with a DOUBLE for each part that would be a Decimal128. A `ColumnWriter` for it converts those. */
export function withDoubles({ name, type }: Column): Column {
  return {
    name,
    type: mapLeafTypes(type, (leaf) => (isDecimal(leaf) || isHugeint(leaf) ? DOUBLE : leaf)),
  };
}

/** Collects one column of a batch, in Arrow's layout. */
export class ColumnWriter {
  private readonly values: OutputBuffer;
  private readonly offsets: OutputBuffer;
  /** The bitmap stays empty until the first NULL. */
  private readonly validity: OutputBuffer;
  private readonly packing: ArrowForm['packing'];
  private readonly parts: readonly ColumnWriter[];
  private labels?: Vector;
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
    this.parts = partTypesOf(column.type).map((type) => new ColumnWriter(heap, { ...column, type }));
  }

  /** No offset into this column or its parts is larger. */
  get valueBytes(): number {
    return this.parts.reduce((sum, part) => sum + part.valueBytes, Math.max(this.values.byteLength, this.length));
  }

  append(vector: FlatVector, count: number, scratch: Scratch): void {
    if (count === 0) return;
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
    // Even a column of no strings or lists has an offset.
    const valueOffsets = length > 0 ? this.offsets.take() : new Uint8Array(4);
    const children = this.parts.map((part, position) => part.take(arrow, type.children[position].type));
    const dictionary = this.dictionaryOf(arrow);
    // Each Arrow type takes the properties that it needs, and views the bytes in its own way.
    const properties = { length, nullCount, nullBitmap, valueOffsets, data, dictionary, children, child: children[0] };
    return arrow.makeData({ type: type as Utf8, ...properties });
  }

  /** The batches of an ENUM share its labels, since an IPC file can hold only one dictionary for a column. */
  private dictionaryOf(arrow: ArrowModule): Vector | undefined {
    const { type } = this.column;
    if (isEnum(type)) this.labels ??= arrow.vectorFromArray(type.labels, new arrow.Utf8());
    return this.labels;
  }

  private appendValues(vector: FlatVector, count: number, scratch: Scratch): void {
    const { packing } = this;
    if (packing === 'bytes') this.appendStrings(vector, count, scratch);
    else if (packing === 'text') this.appendStrings(formatText(vector, count, scratch), count, scratch);
    else if (packing === 'float32') this.appendFloats(vector, count, scratch);
    else if (packing === 'interval') this.appendIntervals(vector, count, scratch);
    else if (packing === 'bits') this.appendBooleans(vector, count, scratch);
    else if (packing === 'list') this.appendLists(vector, count, scratch);
    else if (packing === 'array') this.appendArrays(vector, count, scratch);
    else if (packing === 'struct') this.appendStructs(vector, count, scratch);
    else if (isDoublePrecision(this.column.type) && !isDoublePrecision(vector.type))
      this.appendNumbers(castVector(vector, DOUBLE, false, count, scratch), packing, count, scratch);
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
    this.appendOffsets(offsets, count, scratch);
    values.append(bytes, byteLength, scratch);
  }

  private appendOffsets(offsets: Pointer, count: number, scratch: Scratch): void {
    if (this.length === 0) this.offsets.append(offsets, (count + 1) * 4, scratch);
    else this.offsets.append(offsets + 4, count * 4, scratch);
  }

  private appendLists(lists: FlatVector, count: number, scratch: Scratch): void {
    const [part] = this.parts;
    const { offsets, elements, elementCount } = unpackLists(lists, count, scratch);
    this.heap.kernels.shiftOffsets(offsets, count + 1, part.length);
    this.appendOffsets(offsets, count, scratch);
    part.append(elements, elementCount, scratch);
  }

  /** In Arrow a NULL array has its elements too. */
  private appendArrays(arrays: FlatVector, count: number, scratch: Scratch): void {
    const { element, size = 0 } = arrays.type as ListType;
    const total = checkElementCount(count * size);
    const { offsets, elements, elementCount } = unpackLists(arrays, count, scratch);
    let padded = elements;
    if (elementCount < total) {
      const places = scratch.allocate(elementCount * 4);
      this.heap.kernels.fillFixedPlaces(offsets, count, size, places);
      padded = new FlatVector(
        element,
        scratch.allocateZeroed(total * widthOf(element)),
        scratch.allocateZeroed(bitmapBytes(total)),
      );
      scatterVector(elements, places, elementCount, padded, this.heap);
    }
    this.parts[0].append(padded, total, scratch);
  }

  private appendStructs(structs: FlatVector, count: number, scratch: Scratch): void {
    for (const [position, field] of unpackStructs(structs, count, scratch).entries())
      this.parts[position].append(field, count, scratch);
  }
}
