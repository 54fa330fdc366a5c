import type { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { SELECTION_SPARE_ROWS, Selection } from '../wasm/selection.js';
import type { FlatVector } from '../wasm/vector.js';

/** The rows of a chunk that an expression has yet to decide. */
export class OpenRows {
  private listed?: Selection;

  /** `mask` is as assembly/scalar/row-masks.ts describes it. Without one, every row is open. */
  constructor(
    readonly chunk: Chunk,
    readonly scratch: Scratch,
    readonly mask: Pointer = 0,
    readonly count: number = chunk.rowCount,
  ) {}

  /** The open rows in ascending order, or nothing when that is every row. */
  get selection(): Selection | undefined {
    const { chunk, scratch, mask, count } = this;
    if (this.listed || count === chunk.rowCount) return this.listed;
    this.listed = new Selection(scratch.allocate((chunk.rowCount + SELECTION_SPARE_ROWS) * 4), count, scratch);
    scratch.heap.kernels.selectBits(mask, chunk.rowCount, this.listed.indices);
    return this.listed;
  }

  /**
   * Splits the rows into those whose value is one of `wanted`, and the others. `wanted` is a set of `IS_TRUE`,
   * `IS_FALSE` and `IS_NULL`. The vector has a value for each row of the chunk.
   */
  split({ data, validity }: FlatVector, wanted: number): [OpenRows, OpenRows] {
    const { chunk, scratch } = this;
    const matching = scratch.allocateBitmap(chunk.rowCount);
    const others = scratch.allocateBitmap(chunk.rowCount);
    const count = scratch.heap.kernels.splitMask(wanted, data, validity, this.mask, chunk.rowCount, matching, others);
    return [new OpenRows(chunk, scratch, matching, count), new OpenRows(chunk, scratch, others, this.count - count)];
  }
}
