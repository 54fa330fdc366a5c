import type { Encoding, SchemaElement } from 'hyparquet';
import { readDataPage } from 'hyparquet/src/datapage.js';
import { StringViewLayout } from '../../bindings/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';
import { TypeId } from '../arrow/arrow-shapes.js';
import { type Blame, DataSlice } from '../arrow/data-slice.js';
import { viewOf } from '../files/file-window.js';
import type { ParquetDecoder } from './parquet-types.js';

const FIXED_BYTES: Record<string, number> = { BOOLEAN: 1 / 8, INT32: 4, FLOAT: 4, INT64: 8, DOUBLE: 8, INT96: 12 };

export function damagedPage(): Error {
  return new Error('a page is damaged');
}

/** Gives 0 for byte arrays that each have their own length. */
export function fixedBytesOf({ type = 'BYTE_ARRAY', type_length }: SchemaElement): number {
  return type === 'BYTE_ARRAY' ? 0 : (FIXED_BYTES[type] ?? type_length);
}

export function plainByteArrays(element: SchemaElement, values: readonly Uint8Array[]): Uint8Array {
  const fixedBytes = fixedBytesOf(element);
  const prefix = fixedBytes ? 0 : 4;
  const bytes = new Uint8Array(values.reduce((total, { length }) => total + prefix + length, 0));
  const view = viewOf(bytes);
  let at = 0;
  for (const value of values) {
    if (prefix) view.setUint32(at, value.length, true);
    else if (value.length !== Math.ceil(fixedBytes)) throw damagedPage();
    bytes.set(value, at + prefix);
    at += prefix + value.length;
  }
  return bytes;
}

/** hyparquet decodes the rarer encodings: deltas, split streams and ALP. */
export function toPlain(element: SchemaElement, encoding: Encoding, bytes: Uint8Array, count: number): Uint8Array {
  if (encoding === 'PLAIN' || count === 0) return bytes;
  // The decoder gets a copy, so that a damaged length cannot reach the bytes around it.
  const own = new Uint8Array(bytes);
  const column = { type: element.type, element, schemaPath: [] } as unknown as Parameters<typeof readDataPage>[2];
  const header = {
    num_values: count,
    encoding,
    definition_level_encoding: 'RLE',
    repetition_level_encoding: 'RLE',
  } as const;
  const values = readDataPage(own, header, column).dataPage;
  if (Array.isArray(values)) return plainByteArrays(element, values);
  if (values.byteLength !== count * fixedBytesOf(element)) throw damagedPage();
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}

export function copyIn(bytes: Uint8Array, storage: Scratch): Pointer {
  const pointer = storage.allocate(bytes.length);
  storage.heap.u8.set(bytes, pointer);
  return pointer;
}

/** A place among values in the plain encoding, none of which is NULL. Strings point into `storage`. */
export class PlainValues {
  private readonly fixedBytes: number;
  private position = 0;
  private nextString: Pointer = 0;
  private end: Pointer = 0;

  constructor(
    private readonly bytes: Uint8Array,
    element: SchemaElement,
    private readonly decoder: ParquetDecoder,
    private readonly storage: Scratch,
    private readonly blame: Blame,
  ) {
    this.fixedBytes = fixedBytesOf(element);
  }

  read(count: number, scratch: Scratch): FlatVector {
    const { bytes, position, decoder } = this;
    this.position += count;
    if (!(count >= 0 && this.position * (this.fixedBytes || 4) <= bytes.length)) throw damagedPage();
    const data = { type: { typeId: TypeId.Binary }, length: Infinity, offset: 0, nullCount: 0, values: bytes };
    const slice = new DataSlice(data, position, count, scratch, this.blame);
    return new FlatVector(
      decoder.type,
      decoder.decode(slice, () => this.readStrings(count, scratch)),
      0,
    );
  }

  private readStrings(count: number, scratch: Scratch): Pointer {
    if (this.end === 0) {
      this.nextString = copyIn(this.bytes, this.storage);
      this.end = this.nextString + this.bytes.length;
    }
    const views = scratch.allocate(count * StringViewLayout.byteLength);
    const { nextString, end, fixedBytes } = this;
    const taken = scratch.heap.kernels.viewPlainStrings(nextString, end - nextString, fixedBytes, count, views);
    if (taken < 0) throw damagedPage();
    this.nextString += taken;
    return views;
  }
}
