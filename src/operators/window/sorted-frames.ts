import type { Steps } from '../../types/steps.js';
import { Blend, FrameNodeLayout, RowSpanLayout, SortedFrameLayout as Sorted } from '../../wasm/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import { physicalOf, widthOf } from '../../wasm/physical.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { type AggregateCall, overloadOf } from '../aggregate/functions.js';
import { fractionOf } from '../aggregate/value-lists.js';
import { constantValue } from '../constant-value.js';
import { type Frames, MAX_FRAME_PIECES } from './frames.js';
import { type Batch, type Slice, sharedColumn } from './window-rows.js';

/** So many rows enter or leave even a large tree in a few milliseconds. */
const MOVES_PER_STEP = 2 ** 12;

/** Whether the call is a quantile, or a count of distinct values. */
export function readsSortedValues(call: AggregateCall): boolean {
  const { state } = overloadOf(call);
  return call.distinct ? !state : state?.blend !== undefined;
}

/** Keeps the values of a frame in order as it slides. Each row that enters or leaves costs the logarithm of its width. */
export class SortedFrames {
  private readonly frame: Pointer;

  constructor(
    private readonly call: AggregateCall,
    private readonly batch: Batch,
  ) {
    const { heap, arena, rows } = batch;
    const { type, data, validity } = sharedColumn(batch, call.args[0]);
    const nodes = heap.allocate(arena, (rows.rowCount + 1) * FrameNodeLayout.byteLength);
    heap.kernels.clearBytes(nodes, FrameNodeLayout.byteLength);
    this.frame = heap.allocateZeroed(arena, Sorted.byteLength);
    heap.set(this.frame + Sorted.physical, physicalOf(type));
    heap.set(this.frame + Sorted.values, data);
    heap.set(this.frame + Sorted.validity, validity);
    heap.set(this.frame + Sorted.nodes, nodes);
    heap.set(this.frame + Sorted.held, heap.allocateZeroed(arena, MAX_FRAME_PIECES * RowSpanLayout.byteLength));
    heap.set(this.frame + Sorted.elements, heap.allocate(arena, 2 * 16));
  }

  *compute({ count, scratch }: Slice, { spans, pieceCount }: Frames): Steps<Vector> {
    const { call, frame } = this;
    const { heap, query, counters } = this.batch;
    const option = call.option && constantValue(call.option, query);
    const { numerator, unit, isDescending } = fractionOf({ call, option });
    const wanted = [
      numerator,
      call.distinct ? 0 : unit,
      isDescending,
      overloadOf(call).state?.blend ?? Blend.None,
    ] as const;
    const [out, validity] = [scratch.allocateZeroed(count * widthOf(call.type)), scratch.allocateBitmap(count)];
    for (let done = 0; done < count; ) {
      heap.set(frame + Sorted.budget, MOVES_PER_STEP);
      done = heap.kernels.readSortedFrames(frame, spans, pieceCount, done, count, ...wanted, out, validity);
      counters.rowsAggregated += MOVES_PER_STEP - heap.get(frame + Sorted.budget);
      yield;
    }
    return new FlatVector(call.type, out, validity);
  }
}
