import type { SqlType } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import {
  BLOCK_ROWS,
  DictionaryBuilderLayout,
  Encoding,
  OrdinalRangeLayout,
  Physical,
  SegmentLayout,
  SKETCH_REGISTERS,
  StringViewLayout,
} from '../wasm/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { physicalOf } from '../wasm/physical.js';
import { bitmapBytes, type Scratch } from '../wasm/scratch.js';
import type { FlatVector } from '../wasm/vector.js';
import { createDictionaryBuilder } from './dictionary-builder.js';

/** Narrow values are stored a word at a time, so the last one spills over. */
const SPILL_BYTES = 8;
/** Keeps the table that finds repeats at 8 MB. */
const MAX_DICTIONARY_ENTRIES = 2 ** 20;

export interface SegmentRequest {
  /** Owns what is written. */
  readonly rowset: Pointer;
  readonly segment: Pointer;
  readonly type: SqlType;
  readonly rowCount: number;
  readonly isLasting: boolean;
  /** Each block is asked for twice. The bytes of long strings must stay where they are meanwhile. */
  read(first: number, count: number, scratch: Scratch): FlatVector;
}

/** Writes one column of a rowset in the smallest form that its values allow. */
export class SegmentWriter {
  private readonly heap: Heap;

  constructor(
    private readonly request: SegmentRequest,
    private readonly scratch: Scratch,
  ) {
    this.heap = scratch.heap;
  }

  *write(): Steps {
    const { segment, type, rowCount } = this.request;
    const physical = physicalOf(type);
    this.heap.set(segment + SegmentLayout.physical, physical);
    this.allocate(SegmentLayout.blocks, Math.ceil(rowCount / BLOCK_ROWS) * OrdinalRangeLayout.byteLength);
    yield* physical === Physical.String ? this.writeStrings() : this.writeNumbers();
  }

  private *writeNumbers(): Steps {
    const { kernels } = this.heap;
    const { segment, type, rowCount, isLasting } = this.request;
    // A sketch would outweigh a smaller segment, whose rows can all count as distinct.
    const sketch = isLasting && rowCount > SKETCH_REGISTERS ? this.allocate(SegmentLayout.sketch, SKETCH_REGISTERS) : 0;
    if (sketch) kernels.clearBytes(sketch, SKETCH_REGISTERS);
    yield* this.forEachBlock((values, first, count) => {
      this.measure(values, first, count);
      if (sketch)
        kernels.addToSketch(
          sketch,
          physicalOf(type),
          values.data,
          values.validity,
          count,
          this.scratch.allocate(count * 4),
        );
    });
    kernels.chooseNumberEncoding(segment);
    this.allocateData();
    yield* this.forEachBlock(({ data }, first, count) => kernels.writeNumbers(segment, first, data, count));
  }

  private *writeStrings(): Steps {
    const { heap } = this;
    const { segment, rowCount, isLasting } = this.request;
    const builder = createDictionaryBuilder(
      heap,
      this.request.rowset,
      isLasting ? Math.min(rowCount >>> 1, MAX_DICTIONARY_ENTRIES) : 0,
    );
    const codes = heap.allocate(builder, rowCount * 4);
    let isRepetitive = true;
    let bytes = 0;
    yield* this.forEachBlock((values, first, count) => {
      this.measure(values, first, count);
      bytes += heap.kernels.stringBytes(values.data, values.validity, count);
      isRepetitive &&=
        heap.kernels.internStrings(builder, values.data, values.validity, count, codes + first * 4) !== 0;
    });
    if (isRepetitive) yield* this.writeDictionary(builder, codes);
    heap.free(builder);
    if (isRepetitive) return;

    heap.set(segment + SegmentLayout.encoding, Encoding.Strings);
    this.allocateEntries(rowCount, bytes);
    yield* this.forEachBlock(({ data, validity }, first, count) =>
      heap.kernels.writeEntries(segment, first, data, validity, count),
    );
  }

  private *writeDictionary(builder: Pointer, codes: Pointer): Steps {
    const { heap } = this;
    const { segment, rowCount } = this.request;
    const entries = heap.get(builder + DictionaryBuilderLayout.entries);
    const entryCount = heap.get(builder + DictionaryBuilderLayout.entryCount);
    const entryAt = (entry: number): Pointer => entries + entry * StringViewLayout.byteLength;
    heap.kernels.makeString(entryAt(entryCount), entries, 0);
    heap.kernels.chooseDictionaryEncoding(segment, entryCount);
    this.allocateEntries(entryCount + 1, heap.kernels.stringBytes(entries, 0, entryCount));
    yield* inBlocks(entryCount + 1, (first, count) =>
      heap.kernels.writeEntries(segment, first, entryAt(first), 0, count),
    );
    this.allocateData();
    yield* inBlocks(rowCount, (first, count) => heap.kernels.writeCodes(segment, first, codes, count));
  }

  private measure(values: FlatVector, first: number, count: number): void {
    const { heap } = this;
    const { segment, rowCount } = this.request;
    const nullCount = heap.kernels.measureBlock(segment, first, values.data, values.validity, count);
    let validity = heap.get(segment + SegmentLayout.validity);
    if (nullCount > 0 && !validity) {
      validity = this.allocate(SegmentLayout.validity, bitmapBytes(rowCount));
      heap.kernels.copyBits(0, 0, first, validity, 0);
    }
    if (validity) heap.kernels.copyBits(values.validity, 0, count, validity, first);
  }

  private forEachBlock(visit: (values: FlatVector, first: number, count: number) => void): Steps {
    return inBlocks(this.request.rowCount, (first, count) => {
      this.scratch.reset();
      visit(this.request.read(first, count, this.scratch), first, count);
    });
  }

  private allocateData(): void {
    const width = this.heap.get(this.request.segment + SegmentLayout.width);
    this.allocate(SegmentLayout.data, this.request.rowCount * width + SPILL_BYTES);
  }

  private allocateEntries(count: number, bytes: number): void {
    this.allocate(SegmentLayout.entryOffsets, (count + 1) * 4);
    this.allocate(SegmentLayout.entryBytes, bytes);
  }

  private allocate(field: number, bytes: number): Pointer {
    const pointer = this.heap.allocate(this.request.rowset, bytes);
    this.heap.set(this.request.segment + field, pointer);
    return pointer;
  }
}

function* inBlocks(total: number, visit: (first: number, count: number) => void): Steps {
  for (let first = 0; first < total; first += BLOCK_ROWS) {
    if (first > 0) yield;
    visit(first, Math.min(BLOCK_ROWS, total - first));
  }
}
