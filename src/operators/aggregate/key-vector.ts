import { type SqlType, widthOf } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Selection } from '../../wasm/selection.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import type { Records } from './records.js';

/** A key that has not been read from its records. A top-N or a HAVING often leaves few of them. */
export class KeyVector implements Vector {
  private flattened?: FlatVector;

  /** `fields.first` is the key in the first record. `rows` lists the records that count, or is 0 for all. */
  constructor(
    readonly type: SqlType,
    private readonly fields: Records,
    private readonly scratch: Scratch,
    private readonly rows: Pointer = 0,
  ) {}

  /** Long strings stay where they are. */
  flat(): FlatVector {
    if (this.flattened) return this.flattened;
    const { type, scratch, rows } = this;
    const { first, stride, count } = this.fields;
    const { kernels } = scratch.heap;
    const width = widthOf(type);
    const data = scratch.allocate(count * width);
    const validity = scratch.allocateBitmap(count);
    if (rows) kernels.pickFields(width, first, stride, rows, count, data, width);
    else kernels.copyFields(width, first, stride, count, data, width);
    const hasNulls = kernels.readNullFlags(first + width, stride, rows, count, validity);
    this.flattened = new FlatVector(type, data, hasNulls ? validity : 0);
    return this.flattened;
  }

  select(selection: Selection): Vector {
    if (this.flattened) return this.flattened.select(selection);
    const rows = this.rows ? selection.pick(this.rows, 4) : selection.indices;
    return new KeyVector(this.type, { ...this.fields, count: selection.count }, selection.scratch, rows);
  }
}
