import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { aggregateOverloadOf } from '../../functions/aggregate/bind-call.js';
import { windowFunctionNamed } from '../../functions/window/bind-call.js';
import { type Frames, findFrames } from '../../functions/window/frames.js';
import { isWholePartition, type WindowCall } from '../../functions/window/window-call.js';
import type { Batch, Slice, WindowEvaluator } from '../../functions/window/window-rows.js';
import type { Steps } from '../../types/steps.js';
import { Selection } from '../../wasm/selection.js';
import type { Vector } from '../../wasm/vector.js';
import { FrameOrder } from './frame-order.js';
import { frameLayoutOf } from './frame-records.js';
import { JoinedFrames } from './joined-frames.js';
import { MergedFrames, mergeableStatesOf } from './merged-frames.js';
import { DistinctCountFrames, QuantileFrames } from './ranked-frames.js';
import { SeparateFrames } from './separate-frames.js';
import { SortedFrames, summaryFor } from './sorted-frames.js';

interface FrameAggregate {
  compute(slice: Slice, frames: Frames): Steps<Vector>;
}

/** Nothing, if each frame must be aggregated from its rows. Without `EXCLUDE` a frame is one piece. */
function overMovingFrames(batch: Batch, call: AggregateCall, isOnePiece: boolean): FrameAggregate | undefined {
  const { state, repeats } = aggregateOverloadOf(call);
  if (!call.distinct && state?.blend !== undefined) return new QuantileFrames(call, state.blend);
  if (!call.distinct && state?.separator !== undefined && isOnePiece)
    return new JoinedFrames(call, state.separator, batch);
  // An exact count is the best estimate, and here the cheapest.
  const countsValues = repeats === 'sampled' || (call.distinct && !state);
  if (countsValues && isOnePiece) return new DistinctCountFrames(call);
  const summary = summaryFor(call);
  return summary === undefined ? undefined : new SortedFrames(call, summary, batch);
}

function aggregateOver(
  batch: Batch,
  call: AggregateCall,
  frame: WindowCall['frame'],
  isOrdered: boolean,
): FrameAggregate {
  const layout = frameLayoutOf(call);
  const states = mergeableStatesOf(layout);
  if (states) return new MergedFrames(layout, states, batch);
  const moving = isWholePartition(frame, isOrdered) ? undefined : overMovingFrames(batch, call, !frame.exclude);
  return moving ?? new SeparateFrames(layout, batch);
}

/** The function runs as ever, on places and frames that count positions in the call's own order. */
function inOwnOrder(call: WindowCall, batch: Batch, framesOf: (slice: Slice) => Frames): WindowEvaluator {
  const entry = windowFunctionNamed(call.name);
  let order: FrameOrder | undefined;
  let measured: Frames;
  const evaluate = entry.start(call, () => measured);
  return function* (slice) {
    const { count, scratch } = slice;
    order ??= yield* FrameOrder.of(batch, call, entry.ownOrder === 'peers');
    const frames = framesOf(slice);
    measured = order.measure(frames, count, scratch);
    return yield* evaluate({
      ...slice,
      places: entry.ownOrder === 'frame' ? slice.places : order.place(slice, frames, measured),
      findRows: (positions) => order?.findRows(frames, count, new Selection(positions, count, scratch)),
    });
  };
}

/** `descending` is the direction of the window's first sort key, if it has one. */
export function startCall(call: WindowCall, batch: Batch, descending: boolean | undefined): WindowEvaluator {
  const framesOf = (slice: Slice): Frames => findFrames(slice, call.frame, descending ?? false);
  if (!call.aggregate) {
    const entry = windowFunctionNamed(call.name);
    return call.order && entry.ownOrder !== 'axis' ? inOwnOrder(call, batch, framesOf) : entry.start(call, framesOf);
  }
  if (call.order) {
    const layout = frameLayoutOf(call.aggregate);
    let sorted: FrameAggregate | undefined;
    return function* (slice) {
      sorted ??= new SeparateFrames(layout, batch, yield* FrameOrder.of(batch, call, false));
      return yield* sorted.compute(slice, framesOf(slice));
    };
  }
  const aggregate = aggregateOver(batch, call.aggregate, call.frame, descending !== undefined);
  return (slice) => aggregate.compute(slice, framesOf(slice));
}
