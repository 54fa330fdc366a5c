import { TextPrefixLayout } from '../../bindings/generated.js';
import { constantValue } from '../../evaluation/evaluate.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import type { Frames } from '../../functions/window/frames.js';
import { type Batch, type Slice, sharedColumn } from '../../functions/window/window-rows.js';
import { inBlocks } from '../../storage/segment-draft.js';
import { VARCHAR, widthOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import { vectorOf } from '../../wasm/values.js';
import { ConstantVector, FlatVector, type Vector } from '../../wasm/vector.js';
import { sliceOf } from '../../wasm/vector-operations.js';

/** Joins the strings of the batch once, so that a frame of one piece costs a view of that text, however wide it is. */
export class JoinedFrames {
  private prefixes: Pointer = 0;
  private text: Pointer = 0;

  constructor(
    private readonly call: AggregateCall,
    private readonly defaultSeparator: string,
    private readonly batch: Batch,
  ) {}

  *compute({ count, scratch }: Slice, { spans }: Frames): Steps<Vector> {
    const { option } = this.call;
    const separator = vectorOf(scratch, VARCHAR, [
      option ? constantValue(option, this.batch.query) : this.defaultSeparator,
    ]);
    const everywhere = new ConstantVector(separator, count, scratch);
    if (everywhere.isNull) return everywhere;
    if (!this.prefixes) yield* this.join(separator.data);
    const [out, validity] = [scratch.allocate(count * widthOf(VARCHAR)), scratch.allocateBitmap(count)];
    scratch.heap.kernels.viewJoinedSpans(this.text, this.prefixes, separator.data, spans, count, out, validity);
    return new FlatVector(VARCHAR, out, validity);
  }

  private *join(separator: Pointer): Steps {
    const { heap, arena, rows, counters } = this.batch;
    const { kernels } = heap;
    const strings = sharedColumn(this.batch, this.call.args[0]);
    let bytes = rows.rowCount * kernels.totalLength(separator, 1);
    yield* inBlocks(rows.rowCount, (first, count) => {
      const { data, validity } = sliceOf(strings, first);
      bytes += kernels.stringBytes(data, validity, count);
    });
    this.text = heap.allocate(arena, bytes);
    this.prefixes = heap.allocate(arena, (rows.rowCount + 1) * TextPrefixLayout.byteLength);
    kernels.clearBytes(this.prefixes, TextPrefixLayout.byteLength);
    yield* inBlocks(rows.rowCount, (first, count) =>
      kernels.joinRows(strings.data, strings.validity, separator, first, first + count, this.prefixes, this.text),
    );
    counters.rowsAggregated += rows.rowCount;
  }
}
