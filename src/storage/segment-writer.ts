import { isString, type SqlType } from '../types/sql-type.js';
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

/** Values are stored a lane at a time, so the last one spills over. */
const SPILL_BYTES = 16;
/** Keeps the table that finds repeats at 8 MB. */
const MAX_DICTIONARY_ENTRIES = 2 ** 20;

export interface SegmentRequest {
  /** Owns what is written. */
  readonly rowset: Pointer;
  readonly segment: Pointer;
  readonly type: SqlType;
  readonly rowCount: number;
  readonly isLasting: boolean;
  /** It is a run of a load that has others, so the planner will never see it. */
  readonly willBeMerged?: boolean;
  /** Each block is asked for several times. The bytes of long strings must stay where they are meanwhile. */
  read(first: number, count: number, scratch: Scratch): FlatVector;
  /** Where the block is stored already, if that is in one piece of a segment whose rows are all being written. */
  stretchAt?(first: number, count: number): { readonly segment: Pointer; readonly first: number } | undefined;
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
    const { segment, type, rowCount, isLasting, willBeMerged } = this.request;
    // A sketch would outweigh a smaller segment, whose rows can all count as distinct.
    const wantsSketch = isLasting && !willBeMerged && rowCount > SKETCH_REGISTERS;
    const sketch = wantsSketch ? this.allocate(SegmentLayout.sketch, SKETCH_REGISTERS) : 0;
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
    const { rowset, segment, rowCount, isLasting, willBeMerged } = this.request;
    // A dictionary that is soon dropped again must save more.
    const maxEntries = isLasting ? Math.min(rowCount >>> (willBeMerged ? 3 : 1), MAX_DICTIONARY_ENTRIES) : 0;
    const builder = createDictionaryBuilder(heap, rowset, maxEntries);
    const codes = heap.allocate(builder, rowCount * 4);
    let codedRows = 0;
    for (let first = 0; first === codedRows && first < rowCount; first += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, rowCount - first);
      if (first > 0) yield;
      this.scratch.reset();
      if (this.internBlock(builder, first, count, codes + first * 4)) codedRows += count;
    }
    if (codedRows === rowCount) yield* this.writeDictionary(builder, codes);
    heap.free(builder);
    if (codedRows === rowCount) return;

    let bytes = 0;
    yield* this.forEachBlock(({ data, validity }, _, count) => {
      bytes += heap.kernels.stringBytes(data, validity, count);
    });
    heap.set(segment + SegmentLayout.encoding, Encoding.Strings);
    this.allocateEntries(rowCount, bytes);
    yield* this.forEachBlock((values, first, count) => {
      heap.kernels.writeEntries(segment, first, values.data, values.validity, count);
      if (first >= codedRows) this.measure(values, first, count);
    });
  }

  /** Codes and measures a block. Returns false, with neither done, when the dictionary is full. */
  private internBlock(builder: Pointer, first: number, count: number, codes: Pointer): boolean {
    const { heap, scratch, request } = this;
    const { kernels } = heap;
    const source = request.stretchAt?.(first, count);
    const isCoded = source && heap.get(source.segment + SegmentLayout.encoding) === Encoding.Dictionary;
    const entryCount = isCoded ? heap.get(source.segment + SegmentLayout.entryCount) : count;
    if (!source || entryCount >= count) {
      const values = request.read(first, count, scratch);
      if (!kernels.internStrings(builder, values.data, values.validity, count, codes)) return false;
      this.measure(values, first, count);
      return true;
    }
    // The source's entries are fewer than the rows, so they are hashed and measured in their place.
    const entries = scratch.allocate(entryCount * StringViewLayout.byteLength);
    const entryCodes = scratch.allocate((entryCount + 1) * 4);
    const used = scratch.allocateZeroed(bitmapBytes(entryCount + 1) + entryCount + 1);
    kernels.readDictionary(source.segment, 0, entryCount, entries);
    if (!kernels.internStrings(builder, entries, 0, entryCount, entryCodes)) return false;
    kernels.translateCodes(source.segment, source.first, count, entryCodes, codes, used);
    kernels.measureBlock(request.segment, first, entries, used, entryCount);
    this.keepValidity(heap.get(source.segment + SegmentLayout.validity), source.first, first, count);
    return true;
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
    const { kernels } = this.heap;
    const { segment, type, willBeMerged } = this.request;
    // A merge needs the range of numbers, to pack its keys, but not that of strings.
    const nullCount =
      willBeMerged && isString(type)
        ? values.validity && count - kernels.countBits(values.validity, count)
        : kernels.measureBlock(segment, first, values.data, values.validity, count);
    this.keepValidity(nullCount && values.validity, 0, first, count);
  }

  /** `source` is 0 where the block has no NULL. */
  private keepValidity(source: Pointer, sourceRow: number, first: number, count: number): void {
    const { heap } = this;
    const { segment, rowCount } = this.request;
    let validity = heap.get(segment + SegmentLayout.validity);
    if (source && !validity) {
      validity = this.allocate(SegmentLayout.validity, bitmapBytes(rowCount));
      heap.kernels.copyBits(0, 0, first, validity, 0);
    }
    if (validity) heap.kernels.copyBits(source, sourceRow, count, validity, first);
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
    this.allocate(SegmentLayout.entryBytes, bytes + SPILL_BYTES);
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
