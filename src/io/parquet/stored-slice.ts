import type { SchemaElement } from 'hyparquet';
import { StringViewLayout } from '../../bindings/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { TypeId } from '../arrow/arrow-shapes.js';
import { type Blame, DataSlice } from '../arrow/data-slice.js';
import type { Span } from '../compression/expander.js';

const FIXED_BYTES: Record<string, number> = { BOOLEAN: 4, INT32: 4, FLOAT: 4, INT64: 8, DOUBLE: 8, INT96: 12 };
/** From this length on, the length that stands before a plain string may not be ASCII itself. */
const LONG_STRING_BYTES = 128;
const WITHOUT_NULLS = { type: { typeId: TypeId.Binary }, length: Infinity, offset: 0, nullCount: 0 };

/** The width of a value in `StoredValues`. Gives 0 for byte arrays that each have their own length. */
export function fixedBytesOf({ type = 'BYTE_ARRAY', type_length }: SchemaElement): number {
  return type === 'BYTE_ARRAY' ? 0 : (FIXED_BYTES[type] ?? type_length);
}

/** Values of one of Parquet's own types, side by side in memory that may be changed. A boolean has 32 bits. */
export interface StoredValues {
  /** For byte arrays without a fixed length, the values are views. */
  readonly values: Pointer;
  /** Holds all that the views stand for. */
  readonly bytes?: Span;
}

/** Parquet's fixed widths are laid out as Arrow's are, so Arrow's decoders can read them. None is NULL. */
export class StoredSlice extends DataSlice {
  constructor(
    private readonly stored: StoredValues,
    readonly fixedBytes: number,
    count: number,
    scratch: Scratch,
    blame: Blame,
  ) {
    super(WITHOUT_NULLS, 0, count, scratch, blame);
  }

  /** If this is false, the byte arrays may still be ASCII. */
  get isAscii(): boolean {
    const { bytes } = this.stored;
    return (
      bytes !== undefined &&
      bytes.length < this.count * LONG_STRING_BYTES &&
      this.heap.kernels.isAscii(bytes.start, bytes.length) !== 0
    );
  }

  override copyValues(): Pointer {
    return this.stored.values;
  }

  /** Byte arrays, as views. */
  strings(): Pointer {
    const { stored, fixedBytes, count } = this;
    if (fixedBytes === 0) return stored.values;
    const views = this.scratch.allocate(count * StringViewLayout.byteLength);
    this.heap.kernels.viewPlainStrings(stored.values, count * fixedBytes, fixedBytes, count, views);
    return views;
  }
}
