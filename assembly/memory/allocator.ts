// One heap for all threads. Free blocks sit in lists by size class, and join their free neighbours.
// A used block may have an owner, and is freed with it: an arena is just a block that owns others.

import { lock, unlock } from './lock';

@unmanaged
class Block {
  /** With this header. */
  size: u32;
  /** Of the neighbour below, or 0 for the lowest block. */
  sizeBelow: u32;
  isFree: u32;
  /** The word that points at this block: in a free list or among an owner's children. 0 when it is in no list. */
  link: usize;
  next: usize;
  firstChild: usize;
  references: u32;
}

@unmanaged
class Heap {
  lock: i32;
  used: u32;
  /** Everything from here to `end` is untouched or given back. */
  top: u32;
  sizeBelowTop: u32;
  peak: u32;
  end: u32;
  // Then a bitmap of the classes that have a free block, and the head of each class's list.
}

const HEADER_BYTES: u32 = 32;
const ALIGNMENT: u32 = 16;
// Four classes for each power of two.
const CLASS_COUNT: u32 = 128;
const BITMAP_OFFSET: u32 = 32;
const LISTS_OFFSET: u32 = BITMAP_OFFSET + CLASS_COUNT / 8;
// SIMD loops may read, but never write, a little past the end of a block.
const OVERREAD_BYTES: u32 = 1024;

function theHeap(): Heap {
  return changetype<Heap>((__heap_base + 63) & ~63);
}

function blockAt(address: usize): Block {
  return changetype<Block>(address);
}

function addressOf(block: Block): usize {
  return changetype<usize>(block);
}

function classOf(size: u32): u32 {
  const power = 31 - clz(size);
  return (power << 2) | ((size >> (power - 2)) & 3);
}

function listOf(sizeClass: u32): usize {
  return changetype<usize>(theHeap()) + LISTS_OFFSET + (sizeClass << 2);
}

function bitmapWordOf(sizeClass: u32): usize {
  return changetype<usize>(theHeap()) + BITMAP_OFFSET + ((sizeClass >> 5) << 2);
}

function insert(block: Block, head: usize): void {
  block.link = head;
  block.next = load<usize>(head);
  if (block.next) blockAt(block.next).link = addressOf(block) + offsetof<Block>('next');
  store<usize>(head, addressOf(block));
}

function unlink(block: Block): void {
  if (!block.link) return;
  store<usize>(block.link, block.next);
  if (block.next) blockAt(block.next).link = block.link;
  block.link = 0;
}

function addFree(block: Block, size: u32): void {
  block.size = size;
  block.isFree = 1;
  blockAt(addressOf(block) + size).sizeBelow = size;
  const sizeClass = classOf(size);
  insert(block, listOf(sizeClass));
  store<u32>(bitmapWordOf(sizeClass), load<u32>(bitmapWordOf(sizeClass)) | (1 << sizeClass));
}

function removeFree(block: Block): void {
  unlink(block);
  const sizeClass = classOf(block.size);
  if (load<usize>(listOf(sizeClass))) return;
  store<u32>(bitmapWordOf(sizeClass), load<u32>(bitmapWordOf(sizeClass)) & ~(1 << sizeClass));
}

function findFree(size: u32): usize {
  const ownClass = classOf(size);
  const first = load<usize>(listOf(ownClass));
  if (first && blockAt(first).size >= size) return first;
  for (let sizeClass = ownClass + 1; sizeClass < CLASS_COUNT; sizeClass = (sizeClass | 31) + 1) {
    const classesAbove = load<u32>(bitmapWordOf(sizeClass)) >> sizeClass;
    if (classesAbove) return load<usize>(listOf(sizeClass + ctz(classesAbove)));
  }
  return 0;
}

function takeFree(size: u32): usize {
  const address = findFree(size);
  if (!address) return 0;
  const block = blockAt(address);
  removeFree(block);
  const spare = block.size - size;
  if (spare >= HEADER_BYTES) {
    block.size = size;
    blockAt(address + size).sizeBelow = size;
    addFree(blockAt(address + size), spare);
  }
  return address;
}

function takeFromTop(heap: Heap, size: u32): usize {
  const address = heap.top;
  if (size > heap.end - address) return 0;
  blockAt(address).size = size;
  blockAt(address).sizeBelow = heap.sizeBelowTop;
  heap.sizeBelowTop = size;
  heap.top += size;
  heap.peak = max(heap.peak, heap.top);
  return address;
}

function freeBlock(heap: Heap, freed: Block): void {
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
  if (owner) insert(block, owner - HEADER_BYTES + offsetof<Block>('firstChild'));
}

/** Once for each memory, before any other thread uses it. The memory need not be zeroed. */
export function initializeHeap(limit: u32): void {
  const heap = theHeap();
  memory.fill(changetype<usize>(heap), 0, listOf(CLASS_COUNT) - changetype<usize>(heap));
  heap.top = heap.peak = listOf(CLASS_COUNT);
  extendHeap(limit);
}

/** After an unshared memory has grown. */
export function extendHeap(limit: u32): void {
  theHeap().end = limit - OVERREAD_BYTES;
}

/** Returns 0 when there is no room. The bytes are aligned to 16, and not zeroed. `owner` may be 0. */
export function allocate(owner: usize, bytes: u32): usize {
  const heap = theHeap();
  if (bytes >= heap.end) return 0;
  const size = (bytes + HEADER_BYTES + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
  lock(changetype<usize>(heap));
  let address = takeFree(size);
  if (!address) address = takeFromTop(heap, size);
  if (address) {
    const block = blockAt(address);
    block.isFree = block.link = block.firstChild = block.references = 0;
    adopt(block, owner);
    heap.used += block.size;
  }
  unlock(changetype<usize>(heap));
  return address ? address + HEADER_BYTES : 0;
}

/** Frees the block and all that it owns. */
export function free(pointer: usize): void {
  const heap = theHeap();
  lock(changetype<usize>(heap));
  freeBlock(heap, blockAt(pointer - HEADER_BYTES));
  unlock(changetype<usize>(heap));
}

export function reparent(pointer: usize, owner: usize): void {
  const heap = theHeap();
  lock(changetype<usize>(heap));
  unlink(blockAt(pointer - HEADER_BYTES));
  adopt(blockAt(pointer - HEADER_BYTES), owner);
  unlock(changetype<usize>(heap));
}

/** The first reference takes the block from its owner. From then on it lives until its last reference is released. */
export function retain(pointer: usize): void {
  if (atomic.add<u32>(pointer - HEADER_BYTES + offsetof<Block>('references'), 1) === 0) reparent(pointer, 0);
}

export function release(pointer: usize): void {
  if (atomic.sub<u32>(pointer - HEADER_BYTES + offsetof<Block>('references'), 1) === 1) free(pointer);
}

/** The size of a block and of all that it owns, none of which may be changing. */
export function ownedBytes(pointer: usize): f64 {
  const block = blockAt(pointer - HEADER_BYTES);
  let bytes = <f64>block.size;
  for (let child = block.firstChild; child; child = blockAt(child).next) bytes += ownedBytes(child + HEADER_BYTES);
  return bytes;
}

export function usedBytes(): f64 {
  return <f64>theHeap().used;
}

export function peakBytes(): f64 {
  return <f64>theHeap().peak;
}
