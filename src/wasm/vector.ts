import type { SqlType } from '../types/sql-type.js';
import { widthOf } from '../types/sql-type.js';
import type { Pointer } from './heap.js';
import { bitmapBytes, type Scratch } from './scratch.js';
import type { Selection } from './selection.js';

/** One column of a chunk. Vectors are never changed, and live as long as the scratch space they were made in. */
export interface Vector {
  readonly type: SqlType;
  /** The form that kernels read. It is made on first use, and kept. */
  flat(): FlatVector;
  /** Copies no values. */
  select(selection: Selection): Vector;
}

/** An array of values. A NULL row holds an arbitrary but readable value, which must not cause an error. */
export class FlatVector implements Vector {
  /** `validity` has a set bit for each row that is not NULL, or is 0 when none is. */
  constructor(
    readonly type: SqlType,
    readonly data: Pointer,
    readonly validity: Pointer,
  ) {}

  flat(): FlatVector {
    return this;
  }

  select(selection: Selection): Vector {
    return new DictionaryVector(this, selection.indices, selection.count, selection.scratch);
  }
}

/**
 * The entries of a dictionary that lasts for some chunks only. Another dictionary then takes their memory, so it is
 * this object that tells the two apart.
 */
export class PassingEntries extends FlatVector {}

/** Row i is `entries[codes[i]]`. A selection of a flat vector takes this form. */
export class DictionaryVector implements Vector {
  readonly type: SqlType;
  private flattened?: FlatVector;

  /**
   * `stableEntryCount` is the number of entries if they stay at their address from chunk to chunk, and otherwise 0.
   * A grouping can then take a code for its value.
   */
  constructor(
    readonly entries: FlatVector,
    readonly codes: Pointer,
    private readonly count: number,
    private readonly scratch: Scratch,
    readonly stableEntryCount: number = 0,
  ) {
    this.type = entries.type;
  }

  flat(): FlatVector {
    if (this.flattened) return this.flattened;
    const { entries, codes, count, scratch, type } = this;
    const width = widthOf(type);
    const data = scratch.allocate(count * width);
    const validity = entries.validity && scratch.allocateBitmap(count);
    scratch.heap.kernels.gatherValues(width, entries.data, codes, count, data);
    if (validity) scratch.heap.kernels.gatherBits(entries.validity, codes, count, validity);
    this.flattened = new FlatVector(type, data, validity);
    return this.flattened;
  }

  select(selection: Selection): Vector {
    if (this.flattened) return this.flattened.select(selection);
    const codes = selection.pick(this.codes, 4);
    return new DictionaryVector(this.entries, codes, selection.count, selection.scratch, this.stableEntryCount);
  }
}

/** Every row is the first row of `value`. */
export class ConstantVector implements Vector {
  readonly type: SqlType;
  private flattened?: FlatVector;

  constructor(
    readonly value: FlatVector,
    private readonly count: number,
    private readonly scratch: Scratch,
  ) {
    this.type = value.type;
  }

  get isNull(): boolean {
    return this.value.validity !== 0 && (this.scratch.heap.u8[this.value.validity] & 1) === 0;
  }

  flat(): FlatVector {
    if (this.count === 1) return this.value;
    if (this.flattened) return this.flattened;
    const { count, scratch, type } = this;
    const width = widthOf(type);
    const data = scratch.allocate(count * width);
    scratch.heap.kernels.fillValues(width, this.value.data, count, data);
    this.flattened = new FlatVector(type, data, this.isNull ? scratch.allocateZeroed(bitmapBytes(count)) : 0);
    return this.flattened;
  }

  select(selection: Selection): Vector {
    return new ConstantVector(this.value, selection.count, selection.scratch);
  }
}
