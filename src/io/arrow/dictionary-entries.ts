import { MorselError } from '../../types/errors.js';
import { widthOf } from '../../types/sql-type.js';
import type { ReadRequest } from '../../wasm/chunk-reader.js';
import type { Pointer } from '../../wasm/heap.js';
import { alignTo16, bitmapBytes, Scratch } from '../../wasm/scratch.js';
import { DictionaryVector, FlatVector } from '../../wasm/vector.js';
import type { ArrowData, ArrowType } from './arrow-shapes.js';
import { type Blame, DataSlice, type PartReader } from './data-slice.js';
import type { Decoder } from './decoder.js';
import { decodeValues } from './decoders.js';
import { ViewBuffers } from './string-decoders.js';

/** Entries decoded in one step: about a millisecond's work. */
const STEP_ENTRIES = 32_768;

/**
 * A column's current Arrow dictionary in linear memory, after a first entry that NULL rows point at. It is decoded once
 * for all the batches that share it, and a delta only adds to it.
 */
export class DictionaryEntries {
  private readonly storage: Scratch;
  private viewBuffers: ViewBuffers;
  /** The pieces that are decoded, and how far the one after them is. */
  private pieces: ArrowData[] = [];
  private nextEntry = 0;
  private count = 0;
  private capacity = 0;
  private data: Pointer = 0;
  private validity: Pointer = 0;

  constructor(
    private readonly name: string,
    private readonly decoder: Decoder,
    private readonly readPart: PartReader,
    { heap, arena }: ReadRequest,
  ) {
    this.storage = new Scratch(heap, arena);
    this.viewBuffers = new ViewBuffers(this.storage, true);
  }

  /** Does one step towards holding these pieces, and tells whether they were there already. */
  load(pieces: readonly ArrowData[]): boolean {
    if (this.pieces.some((piece, index) => piece !== pieces[index])) this.clear();
    this.reserve(0);
    const piece = pieces.at(this.pieces.length);
    if (!piece) return true;
    const count = Math.min(piece.length - this.nextEntry, STEP_ENTRIES);
    if (count > 0) this.append(piece, this.nextEntry, count);
    this.nextEntry += count;
    if (this.nextEntry === piece.length) {
      this.pieces.push(piece);
      this.nextEntry = 0;
    }
    return false;
  }

  /** The rows of a slice of codes, whose dictionary is loaded. */
  lookUp(slice: DataSlice, { bitWidth = 32, isSigned = true }: ArrowType): DictionaryVector {
    const { count, scratch, validity, heap } = slice;
    const codes = scratch.allocateZeroed(count * 4);
    if (!slice.isAllNull) {
      const wideCodes = slice.resize(slice.copyValues(bitWidth / 8), bitWidth / 8, isSigned, 8);
      const stray = heap.kernels.renumberCodes(wideCodes, validity, count, this.count, codes);
      slice.check(stray, 'has a code outside its dictionary: the Arrow data is damaged');
    }
    return new DictionaryVector(new FlatVector(this.decoder.type, this.data, this.validity), codes, count, scratch);
  }

  private clear(): void {
    this.storage.reset();
    this.viewBuffers = new ViewBuffers(this.storage, true);
    this.pieces = [];
    this.count = 0;
  }

  /** Room follows what has been decoded, not the length that damaged data may claim. */
  private reserve(moreEntries: number): void {
    const used = this.count + 1;
    if (used + moreEntries <= this.capacity) return;
    const { heap, owner } = this.storage;
    const width = widthOf(this.decoder.type);
    const capacity = Math.max(used + moreEntries, this.capacity * 2);
    const data = heap.allocateZeroed(owner, alignTo16(capacity * width) + bitmapBytes(capacity));
    const validity = data + alignTo16(capacity * width);
    if (this.data !== 0) {
      heap.copy(data, this.data, used * width);
      heap.copy(validity, this.validity, bitmapBytes(used));
      heap.free(this.data);
    }
    [this.capacity, this.data, this.validity] = [capacity, data, validity];
  }

  private append(piece: ArrowData, first: number, count: number): void {
    this.reserve(count);
    const { heap } = this.storage;
    const width = widthOf(this.decoder.type);
    const place = this.count + 1;
    const blame: Blame = (row, problem) =>
      new MorselError('CONVERSION', `Dictionary entry ${place + row} of column "${this.name}" ${problem}`);
    const slice = new DataSlice(piece, first, count, this.storage, blame, this.readPart);
    heap.copy(this.data + place * width, decodeValues(this.decoder, slice, this.viewBuffers), count * width);
    heap.kernels.copyBits(slice.validity, 0, count, this.validity, place);
    this.count += count;
  }
}
