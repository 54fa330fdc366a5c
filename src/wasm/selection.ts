import type { Pointer } from './heap.js';
import type { Scratch } from './scratch.js';

/** The kernel that lists a bitmap's rows writes whole lanes of four row numbers. */
export const SELECTION_SPARE_ROWS = 4;

/** Row numbers (32 bits each) that pick rows of a chunk, in any order and with repeats. */
export class Selection {
  private picked?: Map<Pointer, Pointer>;

  /** What is derived from the selection lives in `scratch`. */
  constructor(
    readonly indices: Pointer,
    readonly count: number,
    readonly scratch: Scratch,
  ) {}

  static range(first: number, count: number, scratch: Scratch): Selection {
    const indices = scratch.allocate(count * 4);
    scratch.heap.kernels.fillSequence(first, count, indices);
    return new Selection(indices, count, scratch);
  }

  /** The selected elements of an array. Columns often share one array of row numbers, so each is picked once. */
  pick(array: Pointer, width: number): Pointer {
    this.picked ??= new Map();
    let picked = this.picked.get(array);
    if (picked === undefined) {
      picked = this.scratch.allocate(this.count * width);
      this.scratch.heap.kernels.gatherValues(width, array, this.indices, this.count, picked);
      this.picked.set(array, picked);
    }
    return picked;
  }
}
