import { StringViewLayout, TextBufferLayout } from '../../bindings/generated.js';
import { TEXT_TO_JSON } from '../../expr/json/check.js';
import { JSON_TYPE, VARCHAR } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';
import { type DataSlice, OUTSIDE } from './data-slice.js';

export function checkText(slice: DataSlice, views: Pointer): Pointer {
  slice.check(slice.heap.kernels.findMalformedString(views, slice.validity, slice.count), 'is not UTF-8');
  return views;
}

/** The views must be of text that has been checked. */
export function checkJson(slice: DataSlice, views: Pointer): Pointer {
  const text = new FlatVector(VARCHAR, views, slice.validity);
  slice.check(TEXT_TO_JSON.run(text, JSON_TYPE, false, slice.count, slice.scratch).failedRow, 'is not JSON');
  return views;
}

/** Text or binary data whose offsets have `width` bytes. */
export function decodePackedStrings(slice: DataSlice, width: number): Pointer {
  const { data, first, count, validity, scratch, heap } = slice;
  const copied = slice.copyBytes(data.valueOffsets, first * width, (first + count + 1) * width);
  const offsets = slice.resize(copied, width, true, 8, count + 1);
  const bytes = slice.copyBytes(
    data.values,
    Number(heap.i64[offsets >>> 3]),
    Number(heap.i64[(offsets >>> 3) + count]),
  );
  const views = scratch.allocate(count * StringViewLayout.byteLength);
  slice.check(heap.kernels.unpackStrings(offsets, validity, count, bytes, views), OUTSIDE);
  return views;
}

export function decodeFixedStrings(slice: DataSlice, width: number): Pointer {
  const { count, scratch, heap } = slice;
  const bytes = slice.copyValues(width);
  const views = scratch.allocateZeroed(count * StringViewLayout.byteLength);
  if (width > 0) heap.kernels.viewPlainStrings(bytes, count * width, width, count, views);
  return views;
}

/** The text of Utf8View data. Any row may point anywhere in it, so it is copied whole, once for all its slices. */
export class ViewBuffers {
  private buffers?: readonly Uint8Array[];
  private directory: Pointer = 0;

  /** With `keepsAll`, the text of earlier data stays valid. */
  constructor(
    private readonly storage: Scratch,
    private readonly keepsAll: boolean,
  ) {}

  /** The address of a `TextBuffer` for each. */
  load(buffers: readonly Uint8Array[]): Pointer {
    if (buffers === this.buffers) return this.directory;
    const { storage } = this;
    if (!this.keepsAll) storage.reset();
    this.directory = storage.allocate(buffers.length * TextBufferLayout.byteLength);
    for (const [index, buffer] of buffers.entries()) {
      const entry = this.directory + index * TextBufferLayout.byteLength;
      const bytes = storage.allocate(buffer.length);
      storage.heap.u8.set(buffer, bytes);
      storage.heap.set(entry + TextBufferLayout.bytes, bytes);
      storage.heap.set(entry + TextBufferLayout.length, buffer.length);
    }
    this.buffers = buffers;
    return this.directory;
  }
}

export function decodeStringViews(
  slice: DataSlice,
  viewBuffers: ViewBuffers = new ViewBuffers(slice.scratch, true),
): Pointer {
  const buffers = slice.data.variadicBuffers ?? [];
  const views = slice.copyValues(16);
  const directory = viewBuffers.load(buffers);
  slice.check(slice.heap.kernels.adoptViews(views, slice.validity, slice.count, directory, buffers.length), OUTSIDE);
  return views;
}
