// What the sinks hand to the source: a block that owns their aggregations, and holds their number, then their addresses.

import type { Heap, Pointer } from '../../wasm/heap.js';

export function allocatePartials(heap: Heap, owner: Pointer, dop: number): Pointer {
  const partials = heap.allocateZeroed(owner, 4 + dop * 4);
  heap.set(partials, dop);
  return partials;
}

export function setPartial(heap: Heap, partials: Pointer, driver: number, aggregation: Pointer): void {
  heap.atomicSet(partials + 4 + driver * 4, aggregation);
}

export function listPartials(heap: Heap, partials: Pointer): Pointer[] {
  const addresses: Pointer[] = [];
  for (let driver = 0; driver < heap.get(partials); driver++) addresses.push(heap.atomicGet(partials + 4 + driver * 4));
  return addresses;
}
