import type { SqlType } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { DataSlice } from './data-slice.js';
import type { ViewBuffers } from './string-decoders.js';

/** How values of one Arrow type become those of a vector. */
export interface Decoder {
  readonly type: SqlType;
  /** The decoders of a nested type's children. */
  readonly parts?: readonly Decoder[];
  decode(slice: DataSlice, viewBuffers?: ViewBuffers): Pointer;
}
