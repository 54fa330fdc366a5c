// One heap for all threads. Free blocks sit in lists by size class, and join their free neighbours.
// A used block may have an owner, and is freed with it: an arena is just a block that owns others.

import {
  addressOf,
  BLOCK_HEADER_BYTES,
  Block,
  blockAt,
  blockOfPointer,
  GUARD_BYTES,
  HeapState,
  insert,
  theHeap,
  unlink,
} from './block';
import { CHECKED } from './checked';
import { addFree, lowestBlock, removeFree, takeFree } from './free-lists';
import { assertLive, guardBlock, poisonBlock } from './guards';
import { lockHeap, unlockHeap } from './lock';

// SIMD loops may read, but never write, a little past the end of a block.
const OVERREAD_BYTES: u32 = 1024;

function takeFromTop(heap: HeapState, size: u32): usize {
  const address = heap.top;
  if (size > heap.end - address) return 0;
  blockAt(address).size = size;
  blockAt(address).sizeBelow = heap.sizeBelowTop;
  heap.sizeBelowTop = size;
  heap.top += size;
  heap.peak = max(heap.peak, heap.top);
  return address;
}

function freeBlock(heap: HeapState, freed: Block): void {
  if (CHECKED) poisonBlock(freed);
  while (freed.firstChild) freeBlock(heap, blockAt(freed.firstChild));
  unlink(freed);
  heap.used -= freed.size;

  let block = freed;
  const above = addressOf(block) + block.size;
  if (block.sizeBelow && blockAt(addressOf(block) - block.sizeBelow).isFree) {
    block = blockAt(addressOf(block) - block.sizeBelow);
    removeFree(block);
  }
  if (above === heap.top) {
    heap.top = addressOf(block);
    heap.sizeBelowTop = block.sizeBelow;
    return;
  }
  let size = above - addressOf(block);
  if (blockAt(above).isFree) {
    removeFree(blockAt(above));
    size += blockAt(above).size;
  }
  addFree(block, size);
}

function adopt(block: Block, owner: usize): void {
  if (!owner) return;
  if (CHECKED) assertLive(owner);
  insert(block, addressOf(blockOfPointer(owner)) + offsetof<Block>('firstChild'));
}

function referencesOf(pointer: usize): usize {
  if (CHECKED) assertLive(pointer);
  return addressOf(blockOfPointer(pointer)) + offsetof<Block>('references');
}

/** Once for each memory, before any other thread uses it. The memory need not be zeroed. */
export function initializeHeap(size: u32, limit: u32): void {
  const heap = theHeap();
  memory.fill(changetype<usize>(heap), 0, lowestBlock() - changetype<usize>(heap));
  heap.top = heap.peak = lowestBlock();
  heap.limit = limit;
  extendHeap(size);
}

/** After an unshared memory has grown. */
export function extendHeap(size: u32): void {
  theHeap().end = size - OVERREAD_BYTES;
}

/** Returns 0 when there is no room. The bytes are whole lanes of 16, aligned and not zeroed. `owner` may be 0. */
export function allocate(owner: usize, bytes: u32): usize {
  const heap = theHeap();
  if (bytes >= heap.end || !lockHeap()) return 0;
  const size = BLOCK_HEADER_BYTES + ((bytes + 15) & ~15) + GUARD_BYTES;
  let address: usize = 0;
  // A free block is taken whole when what would be left is smaller than a header.
  if (size + BLOCK_HEADER_BYTES <= heap.limit - heap.used) address = takeFree(size) || takeFromTop(heap, size);
  if (address) {
    const block = blockAt(address);
    block.isFree = block.link = block.firstChild = block.references = 0;
    if (CHECKED) guardBlock(block, size);
    adopt(block, owner);
    heap.used += block.size;
  }
  unlockHeap();
  return address ? address + BLOCK_HEADER_BYTES : 0;
}

/** Frees the block and all that it owns. */
export function free(pointer: usize): void {
  if (!lockHeap()) return;
  freeBlock(theHeap(), blockOfPointer(pointer));
  unlockHeap();
}

/** Counts bytes that are held outside this memory, or gives them back when negative. Returns whether they fit. */
export function reserveBytes(bytes: f64): bool {
  const heap = theHeap();
  if (!lockHeap()) return false;
  const used = <f64>heap.used + bytes;
  const fits = used <= <f64>heap.limit;
  if (fits) heap.used = <u32>used;
  unlockHeap();
  return fits;
}

export function reparent(pointer: usize, owner: usize): void {
  if (!lockHeap()) return;
  if (CHECKED) assertLive(pointer);
  unlink(blockOfPointer(pointer));
  adopt(blockOfPointer(pointer), owner);
  unlockHeap();
}

/** The first reference takes the block from its owner. From then on it lives until its last reference is released. */
export function retain(pointer: usize): void {
  if (atomic.add<u32>(referencesOf(pointer), 1) === 0) reparent(pointer, 0);
}

export function release(pointer: usize): void {
  if (atomic.sub<u32>(referencesOf(pointer), 1) === 1) free(pointer);
}

/** The size of a block and of all that it owns, none of which may be changing. */
export function ownedBytes(pointer: usize): f64 {
  const block = blockOfPointer(pointer);
  let bytes = <f64>block.size;
  for (let child = block.firstChild; child; child = blockAt(child).next)
    bytes += ownedBytes(child + BLOCK_HEADER_BYTES);
  return bytes;
}

export function usedBytes(): f64 {
  return <f64>theHeap().used;
}

export function peakBytes(): f64 {
  return <f64>theHeap().peak;
}
