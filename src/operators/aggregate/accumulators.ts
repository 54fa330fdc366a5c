import type { SqlType } from '../../types/sql-type.js';
import {
  ExactSumLayout,
  ExtremeStringLayout,
  FirstValueLayout,
  IntervalSumLayout,
  Physical,
  StateKind,
} from '../../wasm/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { physicalOf, widthOf } from '../../wasm/physical.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import type { Vector } from '../../wasm/vector.js';

/** Rows on their way into states. `groups` and `offset` are as the kernels take them. */
export interface Update {
  readonly heap: Heap;
  readonly scratch: Scratch;
  /** For what states point to. It outlives every partial table. */
  readonly owner: Pointer;
  readonly groups: Pointer;
  readonly offset: number;
  readonly count: number;
  /** Where the rows come from, if the order of drivers' rows matters. */
  readonly morsel: number;
}

/** One state in each group's record. Aggregates that use the same accumulator on the same columns share the state. */
export interface Accumulator {
  /** Says how two states merge. */
  readonly kind: StateKind;
  /** A multiple of 8. */
  readonly bytes: number;
  /** Of a word in the state that is 0 without a result. Else the result is NULL if the first argument always was. */
  readonly countOffset?: number;
  update(update: Update, ...args: Vector[]): void;
}

/** Of the rows where neither is NULL. */
export function commonValidity({ heap, scratch, count }: Update, left: Vector, right: Vector): Pointer {
  const [leftBits, rightBits] = [left.flat().validity, right.flat().validity];
  if (!leftBits || !rightBits || leftBits === rightBits) return leftBits || rightBits;
  const validity = scratch.allocateBitmap(count);
  heap.kernels.andBits(leftBits, rightBits, count, validity);
  return validity;
}

export const NULL_COUNT: Accumulator = {
  kind: StateKind.Count,
  bytes: 8,
  update({ heap, groups, offset, count }: Update, values: Vector): void {
    const { validity } = values.flat();
    if (validity) heap.kernels.countNulls(groups, offset, validity, count);
  },
};

function addValues({ heap, groups, offset, count }: Update, values: Vector): void {
  const { type, data, validity } = values.flat();
  heap.kernels.sumValues(groups, offset, physicalOf(type), data, validity, count);
}

const SUM: Accumulator = { kind: StateKind.Sum, bytes: ExactSumLayout.high, update: addValues };
const WIDE_SUM: Accumulator = { kind: StateKind.WideSum, bytes: ExactSumLayout.byteLength, update: addValues };
const DOUBLE_SUM: Accumulator = { kind: StateKind.DoubleSum, bytes: 8, update: addValues };
const INTERVAL_SUM: Accumulator = {
  kind: StateKind.IntervalSum,
  bytes: IntervalSumLayout.byteLength,
  update({ heap, groups, offset, count }: Update, values: Vector): void {
    const { data, validity } = values.flat();
    heap.kernels.sumIntervals(groups, offset, data, validity, count);
  },
};

export function sumOf(type: SqlType): Accumulator {
  if (physicalOf(type) === Physical.Interval) return INTERVAL_SUM;
  if (physicalOf(type) === Physical.F64) return DOUBLE_SUM;
  return physicalOf(type) === Physical.I128 ? WIDE_SUM : SUM;
}

/** Reads only the rows that it keeps. `validity` may be 0 at a guess: it returns whether it then met a NULL. */
function keepFirst(
  { heap, scratch, owner, groups, offset, count, morsel }: Update,
  values: Vector,
  validity: Pointer,
): boolean {
  const rows = scratch.allocate(count * 4);
  const states = scratch.allocate(count * 4);
  const claimed = heap.kernels.claimFirstValues(groups, offset, validity, count, morsel, rows, states);
  if (claimed === 0) return false;
  const firsts = values.select(new Selection(rows, claimed, scratch)).flat();
  const bytes = physicalOf(values.type) === Physical.String ? heap.kernels.outOfLineBytes(firsts.data, claimed) : 0;
  const room = bytes && heap.allocate(owner, bytes);
  return Boolean(
    heap.kernels.keepFirstValues(widthOf(values.type), firsts.data, firsts.validity, claimed, states, room),
  );
}

function addFirstValues(update: Update, values: Vector): void {
  if (keepFirst(update, values, 0)) keepFirst(update, values, values.flat().validity);
}

const FIRST: Accumulator = {
  kind: StateKind.First,
  bytes: FirstValueLayout.byteLength + 8,
  countOffset: 0,
  update: addFirstValues,
};
const WIDE_FIRST: Accumulator = { ...FIRST, kind: StateKind.WideFirst, bytes: FIRST.bytes + 8 };

export function firstValueOf(type: SqlType): Accumulator {
  return widthOf(type) === 16 ? WIDE_FIRST : FIRST;
}

/** Gives the accumulator of min, or of max, for each type. */
export function extremes(isMin: boolean): (type: SqlType) => Accumulator {
  function rank({ heap, groups, offset, count }: Update, values: Vector): void {
    const { type, data, validity } = values.flat();
    heap.kernels.rankValues(groups, offset, physicalOf(type), data, validity, count, isMin);
  }
  const narrow: Accumulator = { kind: StateKind.Rank, bytes: 8, update: rank };
  const wide: Accumulator = { kind: StateKind.WideRank, bytes: 16, update: rank };
  const string: Accumulator = {
    kind: isMin ? StateKind.MinString : StateKind.MaxString,
    bytes: ExtremeStringLayout.byteLength,
    update({ heap, owner, groups, offset, count }: Update, values: Vector): void {
      const { data, validity } = values.flat();
      const bytes = heap.kernels.findExtremeStrings(groups, offset, data, validity, count, isMin);
      heap.kernels.keepExtremeStrings(groups, offset, count, bytes && heap.allocate(owner, bytes));
    },
  };
  return (type) => {
    if (physicalOf(type) === Physical.String) return string;
    return widthOf(type) === 16 ? wide : narrow;
  };
}
