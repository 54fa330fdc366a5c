import { BLOCK_ROWS, OrdinalRangeLayout, Physical, SegmentLayout, SKETCH_REGISTERS } from '../bindings/generated.js';
import { physicalOf } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import type { Pointer } from '../wasm/heap.js';
import { writeOrdinalRange } from './column-facts.js';
import { SegmentDraft } from './segment-draft.js';
import { StringSegmentWriter } from './string-segment-writer.js';

/** Writes one column of a rowset in the smallest form that its values allow. */
export class SegmentWriter extends SegmentDraft {
  *write(
    stringWriterOf = (segment: Pointer): StringSegmentWriter =>
      new StringSegmentWriter(this.request, this.scratch, segment),
  ): Steps<Pointer> {
    const { segment } = this;
    const { type, rowCount } = this.request;
    this.heap.set(segment + SegmentLayout.rowCount, rowCount);
    const physical = physicalOf(type);
    this.heap.set(segment + SegmentLayout.physical, physical);
    this.allocate(SegmentLayout.blocks, Math.ceil(rowCount / BLOCK_ROWS) * OrdinalRangeLayout.byteLength);
    this.heap.kernels.clearRange(segment);
    yield* physical === Physical.String ? stringWriterOf(segment).write() : this.writeNumbers();
    return segment;
  }

  private *writeNumbers(): Steps {
    const { heap, scratch, segment } = this;
    const { kernels } = heap;
    const { type, rowCount, isInTable, willBeMerged, range } = this.request;
    // A sketch would outweigh a smaller segment, whose rows can all count as distinct.
    const wantsSketch = isInTable && !willBeMerged && rowCount > SKETCH_REGISTERS;
    const sketch = wantsSketch ? this.allocate(SegmentLayout.sketch, SKETCH_REGISTERS) : 0;
    if (sketch) kernels.clearBytes(sketch, SKETCH_REGISTERS);
    if (range) writeOrdinalRange(heap, segment, range);
    else yield* this.forEachBlock((values, first, count) => this.measure(values, first, count));
    kernels.chooseNumberEncoding(segment);
    this.allocateData();
    yield* this.forEachBlock((values, first, count) => {
      const { data, validity } = values;
      if (range) this.measure(values, first, count);
      if (sketch) kernels.addToSketch(sketch, physicalOf(type), data, validity, count, scratch.allocate(count * 4));
      kernels.writeNumbers(segment, first, data, count);
    });
  }
}
