import { isString, widthOf } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { DictionaryVector, FlatVector, PassingEntries, type Vector } from '../../wasm/vector.js';
import { copyValidity } from '../../wasm/vector-operations.js';

/** A column chunk's dictionary. Strings stay coded, so that expressions and groupings can work on the entries. */
export class PageDictionary {
  private entries: FlatVector;

  constructor(
    { type, data }: FlatVector,
    readonly count: number,
    private readonly storage: Scratch,
  ) {
    this.entries = new PassingEntries(type, data, 0);
  }

  /** `codes` has one for each row that `validity` marks, or for every row if that is 0. */
  vectorOf(codes: Pointer, validity: Pointer, count: number, scratch: Scratch): Vector {
    const { type } = this.entries;
    const staysCoded = isString(type);
    const spread = validity ? scratch.allocate(count * 4) : codes;
    if (validity) {
      this.addNullEntry();
      scratch.heap.kernels.spreadValues(4, codes, validity, count, this.count, spread);
    }
    const { entries } = this;
    if (staysCoded)
      return new DictionaryVector(entries, spread, count, scratch, this.count + Math.sign(entries.validity));
    const values = new DictionaryVector(new FlatVector(type, entries.data, 0), spread, count, scratch);
    return validity ? new FlatVector(type, values.flat().data, validity) : values;
  }

  /**
   * Adds an entry for NULL after the others. Vectors are faster without validity, so it is added only once a row needs
   * it.
   */
  private addNullEntry(): void {
    const { entries, count, storage } = this;
    if (entries.validity) return;
    const width = widthOf(entries.type);
    const data = storage.allocate((count + 1) * width);
    const validity = copyValidity(0, count + 1, storage);
    storage.heap.copy(data, entries.data, count * width);
    storage.heap.kernels.clearBytes(data + count * width, width);
    storage.heap.kernels.putBit(validity, count, 0);
    this.entries = new PassingEntries(entries.type, data, validity);
  }
}
