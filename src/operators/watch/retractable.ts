// The states of aggregates that can give a row back.

import {
  EXACT_DOUBLE_WORK_BYTES,
  ExactDoubleSumLayout,
  HeldExtremesLayout,
  StateKind,
} from '../../bindings/generated.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { aggregateNamed, aggregateOverloadOf } from '../../functions/aggregate/bind-call.js';
import type { Accumulator, Reader, Update } from '../../functions/aggregate/state.js';
import { NULL_COUNT } from '../../functions/aggregate/sums.js';
import { physicalOf, widthOf } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Vector } from '../../wasm/vector.js';
import type { Pool } from './pool.js';

export interface SignedUpdate extends Update {
  readonly signs: Pointer;
  readonly pool: Pool;
  readonly depth: number;
}

/** Aggregates that use the same kind on the same values share the state. */
export interface Retractable {
  readonly kind: 'nulls' | 'sum' | 'sum of doubles' | 'min' | 'max';
  readonly bytes: number;
  update(update: SignedUpdate, values: Vector): void;
}

/** Without a state, an aggregate's result is the number of its values. */
export interface Retraction {
  readonly state?: Retractable & { readonly read: Reader };
}

export const SIGNED_NULL_COUNT: Retractable = {
  kind: 'nulls',
  bytes: NULL_COUNT.bytes,
  update(update, values): void {
    const { heap, groups, offset, signs, count } = update;
    if (signs) heap.kernels.countSigned(groups, offset, values.flat().validity, false, signs, count);
    else NULL_COUNT.update(update, values);
  },
};

function exactSum(accumulator: Accumulator, read: Reader): Retraction['state'] {
  return {
    kind: 'sum',
    bytes: accumulator.bytes,
    read,
    update(update, values): void {
      const { heap, groups, offset, signs, count } = update;
      if (signs) {
        const { type, data, validity } = values.flat();
        heap.kernels.sumSigned(groups, offset, physicalOf(type), data, validity, signs, count);
      } else accumulator.update(update, values);
    },
  };
}

/** `read` gets the rounded totals in the place of the states that it knows. */
function doubleSum(read: Reader): Retraction['state'] {
  return {
    kind: 'sum of doubles',
    bytes: ExactDoubleSumLayout.byteLength,
    update({ heap, pool, groups, offset, signs, count }, values): void {
      const { data, validity } = values.flat();
      pool.run(count, (room, first) =>
        heap.kernels.sumDoublesExactly(room, groups, offset, data, validity, signs, first, count),
      );
    },
    read(reading) {
      const { kernels, scratch, states, stride, count } = reading;
      const totals = scratch.allocate(count * 8);
      kernels.readExactDoubles(states, stride, count, scratch.allocate(EXACT_DOUBLE_WORK_BYTES), totals);
      return read({ ...reading, states: totals, stride: 8 });
    },
  };
}

function extreme(kind: 'min' | 'max'): Retraction['state'] {
  return {
    kind,
    bytes: HeldExtremesLayout.byteLength,
    update({ heap, pool, groups, offset, depth, signs, count }, values): void {
      const { type, data, validity } = values.flat();
      const [isMin, physical] = [kind === 'min', physicalOf(type)];
      pool.run(count, (room, first) =>
        heap.kernels.holdExtremes(room, groups, offset, depth, isMin, physical, data, validity, signs, first, count),
      );
    },
    read({ kernels, argument, states, stride, count, out }): undefined {
      kernels.clearBytes(out, count * widthOf(argument));
      kernels.readHeldExtremes(states, stride, count, widthOf(argument), out);
    },
  };
}

/** How the call takes rows back, if it can. */
export function retractionOf(call: AggregateCall): Retraction | undefined {
  const { state, repeats } = aggregateOverloadOf(call);
  if (call.args.length > 1 || call.option || call.order || (repeats && repeats !== 'ignored')) return undefined;
  if (!state) return {};
  const side = aggregateNamed(call.name).extreme;
  if (side) return { state: extreme(side) };
  const accumulator = state.accumulator(call.args[0].type, call);
  if (accumulator.kind === StateKind.DoubleSum) return { state: doubleSum(state.read) };
  const isExact = accumulator.kind === StateKind.Sum || accumulator.kind === StateKind.WideSum;
  return isExact ? { state: exactSum(accumulator, state.read) } : undefined;
}
