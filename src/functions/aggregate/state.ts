// How an aggregate fills the state in each group's record, and makes its result from it.

import type { Kernels, StateKind } from '../../bindings/generated.js';
import type { SqlType } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Value } from '../../types/value.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';
import type { AggregateCall } from './aggregate-call.js';

/** Rows on their way into states. `groups` and `offset` are as the kernels take them. */
export interface Update {
  readonly heap: Heap;
  readonly scratch: Scratch;
  /** The owner of the memory that states point to. It outlives every partial table. */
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
  /** The size of the state, which is a multiple of 8. */
  readonly bytes: number;
  /**
   * The offset of a word in the state that is 0 while there is no result. Without one, the result is NULL if the first
   * argument was NULL in every row.
   */
  readonly countOffset?: number;
  /** Whether a value of its one argument changes nothing when it comes again, and is dear enough to be worth skipping. */
  readonly skipsRepeats?: boolean;
  update(update: Update, ...args: Vector[]): void;
}

/** The validity of the rows in which neither vector is NULL. */
export function commonValidity({ heap, scratch, count }: Update, left: Vector, right: Vector): Pointer {
  const [leftBits, rightBits] = [left.flat().validity, right.flat().validity];
  if (!leftBits || !rightBits || leftBits === rightBits) return leftBits || rightBits;
  const validity = scratch.allocateBitmap(count);
  heap.kernels.andBits(leftBits, rightBits, count, validity);
  return validity;
}

/** The states of some groups, on their way to an aggregate's results. */
export interface Reading {
  readonly kernels: Kernels;
  readonly scratch: Scratch;
  readonly call: AggregateCall;
  /** The value of the call's `option`, if it has one. */
  readonly option?: Value;
  /** The type of its first argument. */
  readonly argument: SqlType;
  readonly states: Pointer;
  readonly stride: number;
  readonly count: number;
  /** How many values that are not NULL each group had, as BIGINTs. With none, its result is NULL. */
  readonly counts: Pointer;
  readonly out: Pointer;
  /** A bit is set where `counts` is not zero. A reader may clear more of it. */
  readonly validity: Pointer;
}

export type Reader = (reading: Reading) => Steps | undefined;
