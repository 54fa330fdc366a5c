import { BLOCK_ROWS, DictionaryBuilderLayout, StringViewLayout } from '../bindings/generated.js';
import { INTEGER, type SqlType } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { FlatVector } from '../wasm/vector.js';
import { adoptValues, sliceOf } from '../wasm/vector-operations.js';
import { wordLayout } from '../wasm/word-layout.js';
import { createDictionaryBuilder, entryAt, entryCountOf, MAX_DICTIONARY_ENTRIES } from './dictionary-builder.js';
import { inBlocks } from './segment-draft.js';

/** `codes` has the entry of each text that was added, and room for `capacity`. `textBytes` is what long entries take. */
const Pool = wordLayout('builder', 'codes', 'textCount', 'capacity', 'textBytes', 'hasGuessed');

/** This is the fewest rows that show whether values repeat. */
const MIN_JUDGED_ROWS = 2 ** 13;

/** The type of the numbers that stand for a pool's texts. */
export const TEXT_NUMBER: SqlType = INTEGER;

/** The validity of rows with these codes. */
export function validityOfCodes(codes: Pointer, count: number, scratch: Scratch): Pointer {
  const validity = scratch.allocateBitmap(count);
  return scratch.heap.kernels.markCoded(codes, count, validity) < count ? validity : 0;
}

/**
 * The strings of one column of a rowset that is being loaded, numbered as they are added. Each distinct one is kept
 * once, unless they prove too many for a dictionary. It lies in linear memory, and one thread at a time may use it.
 */
export class TextPool {
  constructor(
    private readonly heap: Heap,
    readonly address: Pointer,
  ) {}

  static create(heap: Heap, owner: Pointer): TextPool {
    const address = heap.allocateZeroed(owner, Pool.byteLength);
    heap.set(address + Pool.builder, createDictionaryBuilder(heap, address, 0));
    return new TextPool(heap, address);
  }

  get builder(): Pointer {
    return this.heap.get(this.address + Pool.builder);
  }

  /** At least what its texts will take in a segment: a view's bytes for each entry, and a code for each text. */
  get bytes(): number {
    const { heap, address } = this;
    const entryBytes = entryCountOf(heap, this.builder) * StringViewLayout.byteLength;
    return heap.get(address + Pool.textBytes) + entryBytes + heap.get(address + Pool.textCount) * 4;
  }

  /** Whether no two of its entries are equal. */
  get findsRepeats(): boolean {
    return this.heap.get(this.builder + DictionaryBuilderLayout.slots) !== 0;
  }

  /** Whether it stopped looking for repeats only because its first rows had too few. Later rows may have more. */
  get hasGuessed(): boolean {
    return this.heap.get(this.address + Pool.hasGuessed) !== 0;
  }

  /** `repeatCount` is how many rows so far have taken the number of an earlier one, and so never came here. */
  *add(texts: FlatVector, count: number, repeatCount: number): Steps {
    const { heap, address } = this;
    const codes = this.reserveCodes(count);
    const allocate = (bytes: number): Pointer => heap.allocate(address, bytes);
    for (let first = 0; first < count; yield) {
      const taken = Math.min(BLOCK_ROWS, count - first);
      const known = entryCountOf(heap, this.builder);
      const textCount = heap.get(address + Pool.textCount);
      if (known + taken > heap.get(this.builder + DictionaryBuilderLayout.maxEntries))
        yield* this.grow(known, taken, textCount + repeatCount);
      const { builder } = this;
      const { data, validity } = sliceOf(texts, first);
      heap.kernels.internStrings(builder, data, validity, taken, codes + first * 4);
      const added = entryCountOf(heap, builder) - known;
      const bytes = adoptValues(texts.type, entryAt(heap, builder, known), added, allocate, heap);
      heap.atomicAdd(address + Pool.textBytes, bytes);
      heap.set(address + Pool.textCount, textCount + taken);
      first += taken;
    }
  }

  /** The entries of the texts with these numbers. */
  codesOf(numbers: Pointer, count: number, scratch: Scratch): Pointer {
    const codes = scratch.allocate(count * 4);
    this.heap.kernels.gatherValues(4, this.heap.get(this.address + Pool.codes), numbers, count, codes);
    return codes;
  }

  read(type: SqlType, numbers: Pointer, count: number, scratch: Scratch): FlatVector {
    const codes = this.codesOf(numbers, count, scratch);
    const views = scratch.allocate(count * StringViewLayout.byteLength);
    this.heap.kernels.readInterned(this.builder, codes, count, views);
    return new FlatVector(type, views, validityOfCodes(codes, count, scratch));
  }

  /** Gives the place of the next codes. */
  private reserveCodes(count: number): Pointer {
    const { heap, address } = this;
    const [old, textCount] = [heap.get(address + Pool.codes), heap.get(address + Pool.textCount)];
    if (textCount + count <= heap.get(address + Pool.capacity)) return old + textCount * 4;
    const capacity = 2 * textCount + count;
    const codes = heap.allocate(address, capacity * 4);
    heap.copy(codes, old, textCount * 4);
    if (old) heap.free(old);
    heap.set(address + Pool.codes, codes);
    heap.set(address + Pool.capacity, capacity);
    return codes + textCount * 4;
  }

  private *grow(entryCount: number, more: number, rowCount: number): Steps {
    const { heap, address, builder: old } = this;
    // Rows drawn at random from the largest dictionary would repeat four times as often as this.
    const hasFewRepeats =
      rowCount >= MIN_JUDGED_ROWS && rowCount - entryCount < entryCount ** 2 / (8 * MAX_DICTIONARY_ENTRIES);
    if (this.findsRepeats && hasFewRepeats) heap.set(address + Pool.hasGuessed, 1);
    const findsRepeats = this.findsRepeats && !hasFewRepeats && entryCount + more <= MAX_DICTIONARY_ENTRIES;
    // Growing hashes every entry again, so the sizes are powers of four. The largest dictionary's is one.
    const wanted = findsRepeats ? 4 ** Math.ceil(Math.log2(entryCount + more) / 2) : entryCount * 2 + more;
    const builder = createDictionaryBuilder(heap, address, wanted, findsRepeats);
    const codes = heap.allocate(old, Math.min(BLOCK_ROWS, entryCount) * 4);
    yield* inBlocks(entryCount, (first, count) =>
      heap.kernels.internStrings(builder, entryAt(heap, old, first), 0, count, codes),
    );
    heap.set(address + Pool.builder, builder);
    heap.free(old);
  }
}
