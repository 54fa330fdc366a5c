// One heap for all threads. Free blocks sit in lists by size class, and join their free neighbours.
// A used block may have an owner, and is freed with it: an arena is just a block that owns others.

import { canAfford, charge, credit, noteRefusal } from './account';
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
import { addFree, lowestBlock, removeFree, takeFree, takeFreeOfClass } from './free-lists';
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
  credit(freed.account, freed.size);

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

function accountOf(owner: usize): usize {
  return owner ? blockOfPointer(owner).account : changetype<usize>(theHeap()) + offsetof<HeapState>('loose');
}

/** Charges the block, and all that it owns, to another account. */
function transfer(block: Block, account: usize): void {
  credit(block.account, block.size);
  charge(account, block.size);
  block.account = account;
  for (let child = block.firstChild; child; child = blockAt(child).next) transfer(blockAt(child), account);
}

function move(pointer: usize, owner: usize, account: usize): void {
  if (!lockHeap()) return;
  if (CHECKED) assertLive(pointer);
  unlink(blockOfPointer(pointer));
  adopt(blockOfPointer(pointer), owner);
  transfer(blockOfPointer(pointer), account);
  unlockHeap();
}

/** The addresses beyond the limit are there for when the free memory is in pieces, so they are touched last. */
function takeBlock(heap: HeapState, size: u32): usize {
  const address = takeFree(size);
  if (address) return address;
  if (<u64>heap.top + size <= min(heap.limit, heap.end)) return takeFromTop(heap, size);
  return takeFreeOfClass(size) || takeFromTop(heap, size);
}

/**
 * The most that a block of this size can cost. That includes one header more, since a free block is taken whole when
 * less than a header would be left.
 */
function costOf(bytes: u32): u64 {
  return ((<u64>bytes + 15) & ~15) + 2 * BLOCK_HEADER_BYTES + GUARD_BYTES;
}

function referencesOf(pointer: usize): usize {
  if (CHECKED) assertLive(pointer);
  return addressOf(blockOfPointer(pointer)) + offsetof<Block>('references');
}

/** Call this once for each memory, before any other thread uses it. The memory need not be zeroed. */
export function initializeHeap(size: u32, limit: u32): void {
  const heap = theHeap();
  memory.fill(changetype<usize>(heap), 0, lowestBlock() - changetype<usize>(heap));
  heap.top = heap.peak = lowestBlock();
  heap.limit = limit;
  extendHeap(size);
}

/** Adds the new pages to the heap, after an unshared memory has grown. */
export function extendHeap(size: u32): void {
  theHeap().end = size - OVERREAD_BYTES;
}

/** Returns 0 when there is no room. The bytes are whole lanes of 16, aligned and not zeroed. `owner` may be 0. */
export function allocate(owner: usize, bytes: u32): usize {
  const heap = theHeap();
  if (!lockHeap()) return 0;
  const account = accountOf(owner);
  const size = BLOCK_HEADER_BYTES + ((bytes + 15) & ~15) + GUARD_BYTES;
  const address = canAfford(account, costOf(bytes)) ? takeBlock(heap, size) : 0;
  if (address) {
    const block = blockAt(address);
    block.account = account;
    block.link = block.firstChild = block.references = 0;
    if (CHECKED) guardBlock(block, size);
    adopt(block, owner);
    heap.used += block.size;
    charge(account, block.size);
  } else {
    noteRefusal(account, costOf(bytes));
  }
  unlockHeap();
  return address ? address + BLOCK_HEADER_BYTES : 0;
}

/** Whether a request that failed lacked only addresses. */
export function isAffordable(owner: usize, bytes: u32): bool {
  return canAfford(accountOf(owner), costOf(bytes));
}

/** Charges this block, and every block that it will own, to the `Account` at the block's start. */
export function openAccount(pointer: usize): void {
  move(pointer, 0, pointer);
}

/** Frees the block and all that it owns. */
export function free(pointer: usize): void {
  if (!lockHeap()) return;
  freeBlock(theHeap(), blockOfPointer(pointer));
  unlockHeap();
}

/** Frees all that the block owns. */
export function freeOwned(pointer: usize): void {
  while (blockOfPointer(pointer).firstChild && lockHeap()) {
    freeBlock(theHeap(), blockAt(blockOfPointer(pointer).firstChild));
    unlockHeap();
  }
}

/** Counts bytes that are held outside this memory, and charges them like a block of `owner`. Returns whether they fit. */
export function reserveBytes(owner: usize, bytes: f64): bool {
  if (!lockHeap()) return false;
  const account = accountOf(owner);
  const fits = canAfford(account, <u64>bytes);
  if (fits) {
    theHeap().used += <u32>bytes;
    charge(account, <u32>bytes);
  } else {
    noteRefusal(account, <u64>bytes);
  }
  unlockHeap();
  return fits;
}

/** Gives reserved bytes back, once the query that they were charged to has ended. */
export function unreserveBytes(bytes: f64): void {
  if (!lockHeap()) return;
  theHeap().used -= <u32>bytes;
  unlockHeap();
}

export function reparent(pointer: usize, owner: usize): void {
  move(pointer, owner, accountOf(owner));
}

/**
 * The first reference takes the block from its owner. From then on it lives until its last reference is released.
 * Returns whether this was the first.
 */
export function retain(pointer: usize): bool {
  const isFirst = atomic.add<u32>(referencesOf(pointer), 1) === 0;
  if (isFirst) move(pointer, 0, changetype<usize>(theHeap()) + offsetof<HeapState>('stored'));
  return isFirst;
}

/** Returns whether this was the last reference. The caller must then free the block. */
export function dropReference(pointer: usize): bool {
  return atomic.sub<u32>(referencesOf(pointer), 1) === 1;
}

export function referenceCount(pointer: usize): u32 {
  return atomic.load<u32>(referencesOf(pointer));
}

export function release(pointer: usize): void {
  if (dropReference(pointer)) free(pointer);
}

/** The size of a block, without what it owns. */
export function blockBytes(pointer: usize): u32 {
  return blockOfPointer(pointer).size;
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
