import { KeyQueryLayout, RowPlaceLayout, RowSpanLayout as Span } from '../../bindings/generated.js';
import type { Frames } from '../../functions/window/frames.js';
import type { WindowCall } from '../../functions/window/window-call.js';
import { type Batch, type Slice, sharedColumn } from '../../functions/window/window-rows.js';
import type { Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { PartitionBuffer } from './partition-buffer.js';
import { buildSortedMatrix, type WaveletMatrix } from './wavelet-matrix.js';

/** Which frame each of some positions is in: that at `(addresses[i] - base) / stride`. */
export interface FrameChoice {
  readonly addresses: Pointer;
  readonly base: number;
  readonly stride: number;
}

/** Shows any frame of a batch in a call's own order, without sorting it: see assembly/window/frame-order.ts. */
export class FrameOrder {
  private constructor(
    private readonly matrix: WaveletMatrix,
    private readonly keys: Pointer,
  ) {}

  /** `joinsPeers` is for the ranks, to which rows that tie are one. No row can then be found by its position. */
  static *of(batch: Batch, { order = [], operand, ignoresNulls }: WindowCall, joinsPeers: boolean): Steps<FrameOrder> {
    const { heap, arena } = batch;
    const columns = order.map(({ expr, ...direction }) => ({ values: sharedColumn(batch, expr), ...direction }));
    const counted = operand && ignoresNulls ? sharedColumn(batch, operand).validity : 0;
    const keys = heap.allocate(arena, batch.rows.rowCount * 4);
    const peers = new PartitionBuffer(heap, arena);
    const scratch = new Scratch(heap, arena);
    const matrix = yield* buildSortedMatrix(batch, columns, ({ address, order: sorted }, first, count, matrixKeys) => {
      scratch.reset();
      const rows = new Selection(sorted + first * 4, count, scratch);
      const vectors = joinsPeers && columns.map(({ values }) => values.select(rows));
      const starts = vectors ? peers.findStarts(vectors, 0, count, scratch) : 0;
      heap.kernels.assignOrderKeys(address, sorted, starts, counted, first, count, keys, matrixKeys);
    });
    return new FrameOrder(matrix, keys);
  }

  /** Each of the frames as one span of positions. */
  measure({ spans, pieceCount }: Frames, count: number, scratch: Scratch): Frames {
    const out = scratch.allocate(count * Span.byteLength);
    scratch.heap.kernels.measureFrames(this.matrix.address, spans, pieceCount, count, out);
    return { spans: out, pieceCount: 1 };
  }

  /** Where the slice's rows stand in their frames, which are one piece each. */
  place({ places, count, scratch }: Slice, { spans }: Frames, measured: Frames): Pointer {
    const work = scratch.allocate(count * (Span.byteLength + KeyQueryLayout.byteLength));
    const out = scratch.allocate(count * RowPlaceLayout.byteLength);
    scratch.heap.kernels.placeInFrames(this.matrix.address, this.keys, places, spans, measured.spans, count, work, out);
    return out;
  }

  /** Turns positions into rows. Without a `choice` there is one position for each of the `frameCount` frames. */
  findRows(
    { spans, pieceCount }: Frames,
    frameCount: number,
    { indices, count, scratch }: Selection,
    { addresses, base, stride }: FrameChoice = { addresses: 0, base: 0, stride: 0 },
  ): void {
    const { address, order } = this.matrix;
    const work = scratch.allocate(count * (pieceCount * Span.byteLength + KeyQueryLayout.byteLength));
    const frames = [spans, pieceCount, frameCount, addresses, base, stride] as const;
    scratch.heap.kernels.findRowsAtPositions(address, order, ...frames, count, work, indices);
  }
}
