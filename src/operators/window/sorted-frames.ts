import {
  FrameNodeLayout,
  FrameStateLayout,
  FrameSummary,
  RowSpanLayout,
  FrameTreeLayout as Tree,
} from '../../bindings/generated.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { aggregateOverloadOf } from '../../functions/aggregate/bind-call.js';
import { type Frames, MAX_FRAME_PIECES } from '../../functions/window/frames.js';
import { type Batch, type Slice, sharedColumn } from '../../functions/window/window-rows.js';
import { physicalOf, widthOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { FrameRecords, frameLayoutOf } from './frame-records.js';
import { mergeableStatesOf } from './merged-frames.js';

/** This many rows enter or leave even a large tree in a few milliseconds. */
const MOVES_PER_STEP = 2 ** 11;
/** Added to a `RowSpan` that is read as one word, these move its end, or both its ends, on by a row. */
const NEXT_END = 1n << BigInt(8 * RowSpanLayout.end);
const NEXT_SPAN = NEXT_END + (1n << BigInt(8 * RowSpanLayout.start));

/** What a tree of a frame's values must keep for the call, if such a tree can serve it. */
export function summaryFor(call: AggregateCall): FrameSummary | undefined {
  if (aggregateOverloadOf(call).repeats === 'tallied') return FrameSummary.Mode;
  const merges =
    call.distinct && call.args.length === 1 && mergeableStatesOf(frameLayoutOf({ ...call, distinct: false }));
  return merges ? FrameSummary.DistinctStates : undefined;
}

/** Keeps the values of a frame in order as it slides. Each row that enters or leaves costs the logarithm of its width. */
export class SortedFrames {
  private readonly tree: Pointer;
  private records?: FrameRecords;

  constructor(
    private readonly call: AggregateCall,
    private readonly summary: FrameSummary,
    private readonly batch: Batch,
  ) {
    const { heap, arena, rows } = batch;
    const { type, data, validity } = sharedColumn(batch, call.args[0]);
    const nodes = heap.allocate(arena, (rows.rowCount + 1) * FrameNodeLayout.byteLength);
    heap.kernels.clearBytes(nodes, FrameNodeLayout.byteLength);
    this.tree = heap.allocateZeroed(arena, Tree.byteLength);
    heap.set(this.tree + Tree.summary, summary);
    heap.set(this.tree + Tree.physical, physicalOf(type));
    heap.set(this.tree + Tree.values, data);
    heap.set(this.tree + Tree.validity, validity);
    heap.set(this.tree + Tree.nodes, nodes);
    heap.set(this.tree + Tree.held, heap.allocateZeroed(arena, MAX_FRAME_PIECES * RowSpanLayout.byteLength));
  }

  *compute({ count, scratch }: Slice, { spans, pieceCount }: Frames): Steps<Vector> {
    const { call, tree } = this;
    const { heap, counters } = this.batch;
    if (this.summary === FrameSummary.DistinctStates) this.records ??= yield* this.addRecords(scratch);
    const out = scratch.allocateZeroed(count * (heap.get(tree + Tree.stride) || widthOf(call.type)));
    const validity = scratch.allocateBitmap(count);
    for (let done = 0; done < count; ) {
      heap.set(tree + Tree.budget, MOVES_PER_STEP);
      done = heap.kernels.readSortedFrames(tree, spans, pieceCount, done, count, out, validity);
      counters.rowsAggregated += MOVES_PER_STEP - heap.get(tree + Tree.budget);
      yield;
    }
    return this.records ? yield* this.records.read(out, count) : new FlatVector(call.type, out, validity);
  }

  /** Aggregates each row alone. The tree merges the records of the first row of each value. */
  private *addRecords(scratch: Scratch): Steps<FrameRecords> {
    const { tree, batch } = this;
    const { heap, arena } = batch;
    const { rowCount } = batch.rows;
    const layout = frameLayoutOf({ ...this.call, distinct: false });
    const { stride } = layout;
    const states = mergeableStatesOf(layout) ?? [];
    const records = new FrameRecords(layout, batch);
    const [rowRecords, nodeRecords] = [rowCount, rowCount + 1].map((count) => heap.allocate(arena, count * stride));
    const spans = scratch.allocate(MAX_CHUNK_ROWS * RowSpanLayout.byteLength);
    for (let first = 0; first < rowCount; first += MAX_CHUNK_ROWS) {
      const count = Math.min(MAX_CHUNK_ROWS, rowCount - first);
      heap.kernels.clearBytes(rowRecords + first * stride, count * stride);
      heap.kernels.fillSeries(BigInt(first) * NEXT_SPAN + NEXT_END, NEXT_SPAN, count, spans);
      yield* records.add(rowRecords + first * stride, spans, count);
    }
    const list = heap.allocate(arena, states.length * FrameStateLayout.byteLength);
    for (const [index, { kind, offset }] of states.entries()) {
      heap.set(list + index * FrameStateLayout.byteLength + FrameStateLayout.kind, kind);
      heap.set(list + index * FrameStateLayout.byteLength + FrameStateLayout.offset, offset);
    }
    heap.kernels.clearBytes(nodeRecords, stride);
    heap.set(tree + Tree.rowRecords, rowRecords);
    heap.set(tree + Tree.nodeRecords, nodeRecords);
    heap.set(tree + Tree.stride, stride);
    heap.set(tree + Tree.states, list);
    heap.set(tree + Tree.stateCount, states.length);
    return records;
  }
}
