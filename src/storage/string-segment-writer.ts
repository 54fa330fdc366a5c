import {
  BLOCK_ROWS,
  DictionaryBuilderLayout,
  Encoding,
  SegmentLayout,
  StringViewLayout,
} from '../bindings/generated.js';
import type { Steps } from '../types/steps.js';
import type { Pointer } from '../wasm/heap.js';
import { bitmapBytes } from '../wasm/scratch.js';
import { createDictionaryBuilder } from './dictionary-builder.js';
import { inBlocks, SegmentDraft } from './segment-draft.js';

/** Keeps the table that finds repeats at 8 MB. */
const MAX_DICTIONARY_ENTRIES = 2 ** 20;

/** Writes strings as codes into a dictionary if they repeat, and otherwise one after another. */
export class StringSegmentWriter extends SegmentDraft {
  *write(): Steps {
    const { heap, segment } = this;
    const { rowCount, isInTable, willBeMerged } = this.request;
    // A run that will soon be merged gets a dictionary only if at most an eighth of its rows are distinct. Other
    // segments of a table allow half.
    const maxEntries = isInTable ? Math.min(rowCount >>> (willBeMerged ? 3 : 1), MAX_DICTIONARY_ENTRIES) : 0;
    const builder = createDictionaryBuilder(heap, segment, maxEntries);
    const codes = heap.allocate(builder, rowCount * 4);
    let codedRows = 0;
    for (let first = 0; maxEntries > 0 && first === codedRows && first < rowCount; first += BLOCK_ROWS) {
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
    const source = request.storedAt?.(first, count);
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
    kernels.measureBlock(this.segment, first, entries, used, entryCount);
    this.keepValidity(heap.get(source.segment + SegmentLayout.validity), source.first, first, count);
    return true;
  }

  private *writeDictionary(builder: Pointer, codes: Pointer): Steps {
    const { heap, segment } = this;
    const { rowCount } = this.request;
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
}
