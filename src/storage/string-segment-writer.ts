import { BLOCK_ROWS, Encoding, SegmentLayout, StringViewLayout } from '../bindings/generated.js';
import type { Steps } from '../types/steps.js';
import type { Pointer } from '../wasm/heap.js';
import { bitmapBytes } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { createDictionaryBuilder, entryAt, entryCountOf, MAX_DICTIONARY_ENTRIES } from './dictionary-builder.js';
import { inBlocks, SegmentDraft } from './segment-draft.js';

/** Fewer rows are hashed about as soon as they are sampled. */
const MIN_SAMPLED_ROWS = 2 ** 16;
/** A sample has this many times the square root of the row count. If half of all are repeats, it expects 32 or more. */
const SAMPLE_FACTOR = 8;
const MIN_SAMPLED_REPEATS = 8;

/** Writes strings as codes into a dictionary if they repeat, and otherwise one after another. */
export class StringSegmentWriter extends SegmentDraft {
  *write(): Steps {
    const { heap, segment } = this;
    const { rowCount } = this.request;
    const codedRows = this.maxEntries > 0 && this.mayRepeat() ? yield* this.tryDictionary() : 0;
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

  /** A run that will soon be merged gets a dictionary only if at most an eighth of its rows are distinct. Other segments of a table allow half. */
  protected get maxEntries(): number {
    const { rowCount, isInTable, willBeMerged } = this.request;
    return isInTable ? Math.min(rowCount >>> (willBeMerged ? 3 : 1), MAX_DICTIONARY_ENTRIES) : 0;
  }

  /** Judges by rows from all over the column, since its first ones may be unlike the rest. */
  protected mayRepeat(): boolean {
    const { heap, scratch } = this;
    const { rowCount, pick } = this.request;
    if (!pick || rowCount < MIN_SAMPLED_ROWS) return true;
    const count = Math.ceil(SAMPLE_FACTOR * Math.sqrt(rowCount));
    const rows = new Set<number>();
    // This is Lehmer's generator.
    for (let seed = 1; rows.size < count; rows.add(seed % rowCount)) seed = (seed * 48271) % (2 ** 31 - 1);
    scratch.reset();
    const indices = scratch.allocate(count * 4);
    heap.i32.set([...rows], indices >>> 2);
    const { data, validity } = pick(new Selection(indices, count, scratch));
    const builder = createDictionaryBuilder(heap, scratch.createArena(), count - MIN_SAMPLED_REPEATS);
    return heap.kernels.internStrings(builder, data, validity, count, indices) !== 0;
  }

  /** Gives how many rows it has coded and measured. Unless that is all, they have too many entries, and nothing is written. */
  private *tryDictionary(): Steps<number> {
    const { heap } = this;
    const { rowCount } = this.request;
    const builder = createDictionaryBuilder(heap, this.segment, this.maxEntries);
    const codes = heap.allocate(builder, rowCount * 4);
    let codedRows = 0;
    for (let first = 0; first === codedRows && first < rowCount; first += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, rowCount - first);
      if (first > 0) yield;
      this.scratch.reset();
      if (this.internBlock(builder, first, count, codes + first * 4)) codedRows += count;
    }
    if (codedRows === rowCount) {
      yield* this.writeDictionary(builder);
      yield* inBlocks(rowCount, (first, count) =>
        heap.kernels.writeCodes(this.segment, first, codes + first * 4, count),
      );
    }
    heap.free(builder);
    return codedRows;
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

  /** Writes the entries, and makes room for the codes. */
  protected *writeDictionary(builder: Pointer): Steps {
    const { heap, segment } = this;
    const entries = entryAt(heap, builder, 0);
    const entryCount = entryCountOf(heap, builder);
    heap.kernels.makeString(entryAt(heap, builder, entryCount), entries, 0);
    heap.kernels.chooseDictionaryEncoding(segment, entryCount);
    this.allocateEntries(entryCount + 1, heap.kernels.stringBytes(entries, 0, entryCount));
    yield* inBlocks(entryCount + 1, (first, count) =>
      heap.kernels.writeEntries(segment, first, entryAt(heap, builder, first), 0, count),
    );
    this.allocateData();
  }
}
