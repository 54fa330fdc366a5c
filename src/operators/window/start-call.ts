import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { type Frames, findFrames } from '../../functions/window/frames.js';
import type { WindowCall } from '../../functions/window/window-call.js';
import { windowFunctionNamed } from '../../functions/window/window-functions.js';
import type { Batch, Slice, WindowEvaluator } from '../../functions/window/window-rows.js';
import { frameLayoutOf } from './frame-records.js';
import { MergedFrames, mergeableStatesOf } from './merged-frames.js';
import { SeparateFrames } from './separate-frames.js';
import { SortedFrames, summaryFor } from './sorted-frames.js';

function isWholePartition({ unit, start, end, exclude }: WindowCall['frame'], isOrdered: boolean): boolean {
  const takesAllPeers = unit !== 'ROWS' && !isOrdered;
  return !exclude && [start, end].every(({ side, offset }) => !offset && (side !== 'current' || takesAllPeers));
}

function aggregateOver(
  batch: Batch,
  call: AggregateCall,
  slides: boolean,
): MergedFrames | SortedFrames | SeparateFrames {
  const layout = frameLayoutOf(call);
  const states = mergeableStatesOf(layout);
  if (states) return new MergedFrames(layout, states, batch);
  const summary = slides ? summaryFor(call) : undefined;
  return summary === undefined ? new SeparateFrames(layout, batch) : new SortedFrames(call, summary, batch);
}

/** `descending` is the direction of the window's first sort key, if it has one. */
export function startCall(call: WindowCall, batch: Batch, descending: boolean | undefined): WindowEvaluator {
  const framesOf = (slice: Slice): Frames => findFrames(slice, call.frame, descending ?? false);
  if (!call.aggregate) return windowFunctionNamed(call.name).start(call, framesOf);
  const aggregate = aggregateOver(batch, call.aggregate, !isWholePartition(call.frame, descending !== undefined));
  return (slice) => aggregate.compute(slice, framesOf(slice));
}
