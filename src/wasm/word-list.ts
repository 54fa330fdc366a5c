// A count, and that many 32-bit words: how one thread leaves a list of addresses for another.

import type { Heap, Pointer } from './heap.js';

export function writeWordList(heap: Heap, owner: Pointer, words: readonly number[]): Pointer {
  const list = heap.allocate(owner, 4 + words.length * 4);
  heap.set(list, words.length);
  for (let index = 0; index < words.length; index++) heap.set(wordAddress(list, index), words[index]);
  return list;
}

/** The address 0 is an empty list. */
export function readWordList(heap: Heap, list: Pointer): number[] {
  const words: number[] = [];
  for (let index = 0; list && index < heap.get(list); index++) words.push(heap.get(wordAddress(list, index)));
  return words;
}

export function wordAddress(list: Pointer, index: number): Pointer {
  return list + 4 + index * 4;
}
