import { MorselError } from '../../types/errors.js';
import type { SqlType } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Value } from '../../types/value.js';
import { FirstValueLayout, type Kernels, Physical } from '../../wasm/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import { physicalOf, widthOf } from '../../wasm/physical.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { AggregateCall } from './signature.js';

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
  /** Set where `counts` is not zero. A reader may clear more of it. */
  readonly validity: Pointer;
}

export type Reader = (reading: Reading) => Steps | undefined;

export function readBigintSums({ kernels, states, stride, count, out }: Reading): undefined {
  if (kernels.readBigintSums(states, stride, count, out) < 0) return;
  throw new MorselError('CONVERSION', 'Overflow in sum: the total does not fit a BIGINT. Sum a DECIMAL(38,0) instead');
}

export function readDecimalSums({ kernels, argument, states, stride, count, out }: Reading): undefined {
  if (kernels.readDecimalSums(physicalOf(argument), states, stride, count, out) < 0) return;
  throw new MorselError('CONVERSION', 'Overflow in sum: the total does not fit a DECIMAL of 38 digits');
}

export function readDoubleSums({ kernels, states, stride, count, out }: Reading): undefined {
  kernels.copyFields(8, states, stride, count, out, 8);
}

export function readAverages({ kernels, argument, states, stride, count, counts, out }: Reading): undefined {
  const unit = argument.name === 'DECIMAL' ? Number(10n ** BigInt(argument.scale)) : 1;
  kernels.readAverages(physicalOf(argument), states, stride, count, counts, unit, out);
}

export function readTimestampAverages({ kernels, states, stride, count, counts, out }: Reading): undefined {
  kernels.readTimestampAverages(states, stride, count, counts, out);
}

export function readIntervalAverages({ kernels, states, stride, count, counts, out }: Reading): undefined {
  kernels.readIntervalAverages(states, stride, count, counts, out);
}

export function readFirstValues({ kernels, argument, states, stride, count, out }: Reading): undefined {
  const width = widthOf(argument);
  kernels.copyFields(width, states + FirstValueLayout.byteLength, stride, count, out, width);
}

export function extremeReader(isMin: boolean): Reader {
  return ({ kernels, argument, states, stride, count, out }) => {
    if (physicalOf(argument) === Physical.String) kernels.copyFields(16, states, stride, count, out, 16);
    else kernels.readRanks(physicalOf(argument), states, stride, count, isMin, out);
  };
}
