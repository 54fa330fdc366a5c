import type { AggregateCall } from '../aggregate/functions.js';
import { frameLayoutOf } from './frame-records.js';
import { type Frames, findFrames } from './frames.js';
import { MergedFrames, mergeableStatesOf } from './merged-frames.js';
import { navigation } from './navigation.js';
import { rankRows } from './ranking.js';
import { SeparateFrames } from './separate-frames.js';
import { SortedFrames, summaryFor } from './sorted-frames.js';
import type { WindowCall } from './window-call.js';
import type { Batch, Slice, WindowFunction } from './window-rows.js';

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
export function windowFunction(call: WindowCall, batch: Batch, descending: boolean | undefined): WindowFunction {
  const framesOf = (slice: Slice): Frames => findFrames(slice, call.frame, descending ?? false);
  if (call.operand) return navigation(call, framesOf);
  const slides = !isWholePartition(call.frame, descending !== undefined);
  const aggregate = call.aggregate && aggregateOver(batch, call.aggregate, slides);
  return function* (slice) {
    return aggregate ? yield* aggregate.compute(slice, framesOf(slice)) : rankRows(call, slice);
  };
}
