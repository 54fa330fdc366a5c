import { RowSpanLayout as Span } from '../../bindings/generated.js';
import { type Frames, MAX_FRAME_PIECES } from '../../functions/window/frames.js';
import type { Batch, Slice } from '../../functions/window/window-rows.js';
import { RowBuffer } from '../../storage/row-buffer.js';
import type { Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { Selection } from '../../wasm/selection.js';
import type { Vector } from '../../wasm/vector.js';
import type { AggregateLayout } from '../aggregate/aggregate-layout.js';
import type { FrameOrder } from './frame-order.js';
import { FrameRecords } from './frame-records.js';

/** Frames of about this many rows in all are aggregated together, so that the values they keep stay in the cache. */
const ROWS_PER_ROUND = 2 ** 15;

/** Serves any aggregate. Each frame is aggregated from its rows, once for all the neighbours that share it. */
export class SeparateFrames {
  private readonly lastFrame: Pointer;
  /** The result of the last frame of the slice before, and then the results of the new frames. */
  private results: RowBuffer;

  constructor(
    private readonly layout: AggregateLayout,
    private readonly batch: Batch,
    private readonly order?: FrameOrder,
  ) {
    this.lastFrame = batch.heap.allocateZeroed(batch.arena, MAX_FRAME_PIECES * Span.byteLength);
    this.results = new RowBuffer(batch.heap, batch.arena);
  }

  *compute({ count, scratch }: Slice, given: Frames): Steps<Vector> {
    const { layout, batch, order, results: earlier } = this;
    const { spans, pieceCount } = given;
    const { kernels } = batch.heap;
    const roundSize = Math.ceil(ROWS_PER_ROUND / (kernels.longestSpan(spans, count * pieceCount) + 1));
    const numbers = scratch.allocate(count * 4);
    const frameCount = kernels.listNewFrames(spans, pieceCount, count, this.lastFrame, numbers);
    const results = new RowBuffer(batch.heap, batch.arena);
    const taken = order?.measure(given, count, scratch) ?? given;
    const aggregate = function* (first: number, size: number, pieces: number): Steps {
      const frames = new FrameRecords(layout, batch);
      const records = scratch.allocateZeroed(size * layout.stride);
      const { stride } = layout;
      const findRows = (positions: Selection, addresses: Pointer): void =>
        order?.findRows({ spans: spans + first * Span.byteLength, pieceCount }, count, positions, {
          addresses,
          base: records,
          stride,
        });
      for (let piece = 0; piece < pieces; piece++)
        yield* frames.add(records, taken.spans + (piece * count + first) * Span.byteLength, size, findRows);
      results.append(new Chunk([yield* frames.read(records, size)], size));
      frames.free();
    };
    // Before the first frame comes an empty one.
    if (earlier.rowCount === 0) yield* aggregate(0, 1, 0);
    else results.append(earlier.view(scratch), earlier.rowCount - 1, 1);
    earlier.free();
    this.results = results;
    for (let first = 0; first < frameCount; first += roundSize)
      yield* aggregate(first, Math.min(roundSize, frameCount - first), taken.pieceCount);
    return results.view(scratch).columns[0].select(new Selection(numbers, count, scratch));
  }
}
