import type { SqlType } from '../../types/sql-type.js';
import { ExactSumLayout, ExtremeStringLayout, Physical, StateKind } from '../../wasm/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { physicalOf } from '../../wasm/physical.js';
import type { FlatVector } from '../../wasm/vector.js';

/** Rows on their way into states. `groups` and `offset` are as the kernels take them. */
export interface Update {
  readonly heap: Heap;
  /** For what states point to. It outlives every partial table. */
  readonly owner: Pointer;
  readonly groups: Pointer;
  readonly offset: number;
  readonly count: number;
}

/** One state in each group's record. Aggregates that use the same accumulator on the same column share the state. */
export interface Accumulator {
  /** Says how two states merge. */
  readonly kind: StateKind;
  /** A multiple of 8. */
  readonly bytes: number;
  update(update: Update, values: FlatVector): void;
}

export const NULL_COUNT: Accumulator = {
  kind: StateKind.Count,
  bytes: 8,
  update({ heap, groups, offset, count }: Update, { validity }: FlatVector): void {
    if (validity) heap.kernels.countNulls(groups, offset, validity, count);
  },
};

function addValues({ heap, groups, offset, count }: Update, { type, data, validity }: FlatVector): void {
  heap.kernels.sumValues(groups, offset, physicalOf(type), data, validity, count);
}

const SUM: Accumulator = { kind: StateKind.Sum, bytes: ExactSumLayout.high, update: addValues };
const WIDE_SUM: Accumulator = { kind: StateKind.WideSum, bytes: ExactSumLayout.byteLength, update: addValues };
const DOUBLE_SUM: Accumulator = { kind: StateKind.DoubleSum, bytes: 8, update: addValues };

export function sumOf(type: SqlType): Accumulator {
  if (physicalOf(type) === Physical.F64) return DOUBLE_SUM;
  return physicalOf(type) === Physical.I128 ? WIDE_SUM : SUM;
}

/** Gives the accumulator of min, or of max, for each type. */
export function extremes(isMin: boolean): (type: SqlType) => Accumulator {
  function rank({ heap, groups, offset, count }: Update, { type, data, validity }: FlatVector): void {
    heap.kernels.rankValues(groups, offset, physicalOf(type), data, validity, count, isMin);
  }
  const narrow: Accumulator = { kind: StateKind.Rank, bytes: 8, update: rank };
  const wide: Accumulator = { kind: StateKind.WideRank, bytes: 16, update: rank };
  const string: Accumulator = {
    kind: isMin ? StateKind.MinString : StateKind.MaxString,
    bytes: ExtremeStringLayout.byteLength,
    update({ heap, owner, groups, offset, count }: Update, { data, validity }: FlatVector): void {
      const bytes = heap.kernels.findExtremeStrings(groups, offset, data, validity, count, isMin);
      heap.kernels.keepExtremeStrings(groups, offset, count, bytes && heap.allocate(owner, bytes));
    },
  };
  return (type) => {
    if (physicalOf(type) === Physical.String) return string;
    return physicalOf(type) === Physical.I128 ? wide : narrow;
  };
}
