import { DictionaryBuilderLayout, StringViewLayout } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';

/** Makes the state of the kernel `internStrings`. There is room for one entry more than `maxEntries`. */
export function createDictionaryBuilder(heap: Heap, owner: Pointer, maxEntries: number): Pointer {
  const builder = heap.allocateZeroed(owner, DictionaryBuilderLayout.byteLength);
  const slotCount = 2 ** Math.ceil(Math.log2(2 * maxEntries || 1));
  const entries = heap.allocate(builder, (maxEntries + 1) * StringViewLayout.byteLength);
  heap.set(builder + DictionaryBuilderLayout.slots, heap.allocateZeroed(builder, slotCount * 4));
  heap.set(builder + DictionaryBuilderLayout.slotMask, slotCount - 1);
  heap.set(builder + DictionaryBuilderLayout.entries, entries);
  heap.set(builder + DictionaryBuilderLayout.maxEntries, maxEntries);
  return builder;
}
