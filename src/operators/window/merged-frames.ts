import { FRAME_LEAF_ROWS, RowSpanLayout as Span, StateKind } from '../../bindings/generated.js';
import { type Frames, MAX_FRAME_PIECES } from '../../functions/window/frames.js';
import type { Batch, Slice } from '../../functions/window/window-rows.js';
import type { Steps } from '../../types/steps.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import type { Vector } from '../../wasm/vector.js';
import type { AggregateLayout } from '../aggregate/aggregate-layout.js';
import { FrameRecords } from './frame-records.js';

/** Shorter spans cost less to aggregate row by row than in parts. */
const MIN_SPLIT_ROWS = 10;

interface State {
  readonly kind: StateKind;
  readonly offset: number;
}

/** Gives nothing unless every state of the layout can be folded into any number of others. */
export function mergeableStatesOf({ plainInput }: AggregateLayout): State[] | undefined {
  if (!plainInput || plainInput.states.some(({ accumulator }) => accumulator.kind === StateKind.List)) return undefined;
  const states = plainInput.states.map(({ accumulator: { kind }, offset }) => ({ kind, offset }));
  const { rowsOffset } = plainInput;
  return rowsOffset === undefined ? states : [{ kind: StateKind.Count, offset: rowsOffset }, ...states];
}

/**
 * An aggregate whose states merge. A frame that grows out of the one before costs only its new rows, and any other the
 * logarithm of its width. No rows are added to a record after a merge, since states may then share their strings.
 */
export class MergedFrames {
  private readonly records: FrameRecords;
  private readonly stride: number;
  private readonly leafCount: number;
  /** The frame of the last row of the slice before, which `listNewFrames`, `shortenFrames` and `mergeInTurn` need. */
  private readonly lastFrame: Pointer;
  private readonly lastSpan: Pointer;
  private readonly lastRecord: Pointer;
  /** The tree is built for the first wide frame. */
  private tree: Pointer = 0;

  constructor(
    layout: AggregateLayout,
    private readonly states: readonly State[],
    private readonly batch: Batch,
  ) {
    this.records = new FrameRecords(layout, batch);
    this.stride = layout.stride;
    this.leafCount = Math.floor(batch.rows.rowCount / FRAME_LEAF_ROWS);
    this.lastFrame = batch.heap.allocateZeroed(batch.arena, MAX_FRAME_PIECES * Span.byteLength);
    this.lastSpan = batch.heap.allocateZeroed(batch.arena, Span.byteLength);
    this.lastRecord = batch.heap.allocateZeroed(batch.arena, layout.stride);
  }

  *compute({ count: rowCount, scratch }: Slice, { spans, pieceCount }: Frames): Steps<Vector> {
    const { heap } = scratch;
    const { stride } = this;
    const numbers = scratch.allocate(rowCount * 4);
    const count = heap.kernels.listNewFrames(spans, pieceCount, rowCount, this.lastFrame, numbers);
    const continues = pieceCount === 1 ? scratch.allocate(count) : 0;
    if (continues) heap.kernels.shortenFrames(spans, count, this.lastSpan, continues);
    const results = scratch.allocateZeroed((count + 1) * stride);
    heap.copy(results, this.lastRecord, stride);
    for (let piece = 0; piece < pieceCount; piece++) {
      const records = yield* this.aggregateSpans(spans + piece * rowCount * Span.byteLength, count, scratch);
      this.mergeInTurn(results + stride, records, continues, count);
    }
    heap.copy(this.lastRecord, results + count * stride, stride);
    return (yield* this.records.read(results, count + 1)).select(new Selection(numbers, rowCount, scratch));
  }

  /** Gives a record for each span. As a frame slides, its head and its tail each differ by a row from a neighbour's. */
  private *aggregateSpans(spans: Pointer, count: number, scratch: Scratch): Steps<Pointer> {
    const { kernels } = scratch.heap;
    const { stride, states, leafCount } = this;
    if (kernels.longestSpan(spans, count) < MIN_SPLIT_ROWS) return yield* this.addRows(spans, count, scratch);
    const [leaves, tails] = [scratch.allocate(count * Span.byteLength), scratch.allocate(count * Span.byteLength)];
    const continues = scratch.allocate(count);
    kernels.splitSpans(spans, count, leaves, tails);

    kernels.shortenHeads(spans, count, continues);
    const records = yield* this.addRows(spans, count, scratch);
    for (const { kind, offset } of states) kernels.mergeFollowing(kind, records + offset, stride, continues, count);

    if (kernels.longestSpan(leaves, count) > 0) {
      this.tree ||= yield* this.buildTree(scratch);
      const spares = scratch.allocateZeroed(count * stride);
      for (const { kind, offset } of states) {
        kernels.mergeLeaves(
          kind,
          records + offset,
          this.tree + offset,
          stride,
          leafCount,
          leaves,
          count,
          spares + offset,
        );
        yield;
      }
    }

    // An empty tail comes before the first.
    kernels.shortenFrames(tails, count, scratch.allocateZeroed(Span.byteLength), continues);
    const wholeTails = scratch.allocateZeroed((count + 1) * stride) + stride;
    this.mergeInTurn(wholeTails, yield* this.addRows(tails, count, scratch), continues, count);
    this.mergeInTurn(records, wholeTails, 0, count);
    return records;
  }

  private *addRows(spans: Pointer, count: number, scratch: Scratch): Steps<Pointer> {
    const records = scratch.allocateZeroed(count * this.stride);
    yield* this.records.add(records, spans, count);
    return records;
  }

  private mergeInTurn(records: Pointer, others: Pointer, continues: Pointer, count: number): void {
    for (const { kind, offset } of this.states)
      this.batch.heap.kernels.mergeInTurn(kind, records + offset, others + offset, this.stride, continues, count);
  }

  private *buildTree(scratch: Scratch): Steps<Pointer> {
    const { heap, arena } = this.batch;
    const { stride, leafCount } = this;
    const tree = heap.allocate(arena, 2 * leafCount * stride);
    const spans = scratch.allocate(MAX_CHUNK_ROWS * Span.byteLength);
    for (let first = 0; first < leafCount; first += MAX_CHUNK_ROWS) {
      const count = Math.min(MAX_CHUNK_ROWS, leafCount - first);
      const records = tree + (leafCount + first) * stride;
      heap.kernels.clearBytes(records, count * stride);
      heap.kernels.listLeafSpans(first, count, spans);
      yield* this.records.add(records, spans, count);
    }
    for (let end = leafCount; end > 1; end -= MAX_CHUNK_ROWS) {
      const first = Math.max(1, end - MAX_CHUNK_ROWS);
      heap.kernels.clearBytes(tree + first * stride, (end - first) * stride);
      for (const { kind, offset } of this.states) heap.kernels.mergeChildren(kind, tree + offset, stride, first, end);
      yield;
    }
    return tree;
  }
}
