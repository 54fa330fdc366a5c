import type { Evaluator } from '../expr/evaluator.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import type { FlatVector } from '../wasm/vector.js';

/** The rows of a chunk that an expression has yet to decide, in ascending order. No others are read or computed. */
export class OpenRows {
  private selected?: Chunk;

  /** Without a selection, every row is open. */
  constructor(
    private readonly chunk: Chunk,
    private readonly scratch: Scratch,
    readonly selection?: Selection,
  ) {}

  get count(): number {
    return this.selection ? this.selection.count : this.chunk.rowCount;
  }

  /** The open rows, in the form that the kernels of assembly/scalar/logic.ts take. */
  get indices(): Pointer {
    return this.selection ? this.selection.indices : 0;
  }

  /** One value for each open row. */
  evaluate(evaluator: Evaluator): FlatVector {
    this.selected ??= this.selection ? this.chunk.select(this.selection) : this.chunk;
    return evaluator(this.selected, this.scratch).flat();
  }

  /** Those whose value is one of `wanted`, a set of `IS_TRUE`, `IS_FALSE` and `IS_NULL`. */
  where(values: FlatVector, wanted: number): OpenRows {
    const { count, scratch } = this;
    const indices = scratch.allocate(count * 4);
    const kept = scratch.heap.kernels.keepRows(wanted, values.data, values.validity, this.indices, count, indices);
    return kept === count ? this : new OpenRows(this.chunk, scratch, new Selection(indices, kept, scratch));
  }
}
