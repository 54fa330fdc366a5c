import { DictionaryBuilderLayout, FETCHED_ROWS, StringViewLayout } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';

/** Keeps the table that finds repeats at 8 MB. */
export const MAX_DICTIONARY_ENTRIES = 2 ** 20;

/** Makes the state of the kernel `internStrings`. There is room for one entry more than `maxEntries`. */
export function createDictionaryBuilder(heap: Heap, owner: Pointer, maxEntries: number, findsRepeats = true): Pointer {
  const builder = heap.allocateZeroed(owner, DictionaryBuilderLayout.byteLength + FETCHED_ROWS * 4);
  const slotCount = 2 ** Math.ceil(Math.log2(2 * maxEntries || 1));
  const entries = heap.allocate(builder, (maxEntries + 1) * StringViewLayout.byteLength);
  if (findsRepeats)
    heap.set(builder + DictionaryBuilderLayout.slots, heap.allocateZeroed(builder, (slotCount + 3) * 4));
  heap.set(builder + DictionaryBuilderLayout.slotMask, slotCount - 1);
  heap.set(builder + DictionaryBuilderLayout.entries, entries);
  heap.set(builder + DictionaryBuilderLayout.maxEntries, maxEntries);
  return builder;
}

export function entryCountOf(heap: Heap, builder: Pointer): number {
  return heap.get(builder + DictionaryBuilderLayout.entryCount);
}

/** The address of an entry's view. */
export function entryAt(heap: Heap, builder: Pointer, entry: number): Pointer {
  return heap.get(builder + DictionaryBuilderLayout.entries) + entry * StringViewLayout.byteLength;
}
