import type { Direction } from '../../functions/aggregate/aggregate-call.js';
import { physicalOf, type SqlType } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Selection } from '../../wasm/selection.js';
import { deeperThan, topRowsAt } from './depth.js';
import type { SignedRows } from './kept.js';
import { KeptRows } from './kept-rows.js';

export interface TopN {
  readonly types: readonly SqlType[];
  readonly order: readonly (Direction & { readonly column: number })[];
  /** The result ends after this many rows. */
  readonly wanted: number;
}

/**
 * The first rows in some order. It starts with more than are wanted, in that order, and the last of those is its bound.
 * From then on it has all the rows before the bound, and some that tie with it. A tie that goes without having been
 * held leaves a negative weight, which only makes the number of ties that are held smaller.
 */
export class KeptTop extends KeptRows {
  /** A record, or 0 while every row is held. */
  private bound: Pointer = 0;

  constructor(
    heap: Heap,
    owner: Pointer,
    private readonly top: TopN,
    private readonly depth: number,
  ) {
    super(heap, owner, top.types, Infinity);
  }

  /** Whether so many rows have come that it should start again from its own first ones. */
  get isOverfull(): boolean {
    return this.listedCount > 2 * topRowsAt(this.depth, this.top.wanted);
  }

  override *add(rows: SignedRows): Steps {
    const within = this.bound ? this.withinBound(rows) : rows;
    if (within.count > 0) yield* super.add(within);
  }

  override settle(): number | undefined {
    const { depth, top } = this;
    if (!this.isLoaded && this.listedCount === topRowsAt(depth, top.wanted))
      this.bound = this.recordAt(this.listedCount - 1);
    this.settleList();
    return this.bound && this.listedCount < top.wanted ? deeperThan(depth) : undefined;
  }

  private withinBound(rows: SignedRows): SignedRows {
    const { kernels } = this.heap;
    const { columns, signs, count, scratch } = rows;
    const verdicts = scratch.allocateZeroed(count * 4);
    for (const { column, descending, nullsFirst } of this.top.order) {
      const { type, data, validity } = columns[column].flat();
      const bound = this.bound + this.values.offsetOf(column);
      kernels.placeAgainstBound(physicalOf(type), data, validity, count, bound, descending, nullsFirst, verdicts);
    }
    const indices = scratch.allocate(count * 4);
    const within = new Selection(indices, kernels.listWithinBound(verdicts, count, indices), scratch);
    if (within.count === 0) return { ...rows, count: 0 };
    const selected = columns.map((column) => column.select(within));
    return { columns: selected, signs: within.pick(signs, 4), count: within.count, scratch };
  }
}
