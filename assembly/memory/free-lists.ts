import { addressOf, BLOCK_HEADER_BYTES, Block, blockAt, HeapState, insert, theHeap, unlink } from './block';

// Four classes for each power of two.
const CLASS_COUNT: u32 = 128;
const BITMAP_OFFSET: u32 = offsetof<HeapState>();
const LISTS_OFFSET: u32 = BITMAP_OFFSET + CLASS_COUNT / 8;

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

/** The blocks follow the lists. */
export function lowestBlock(): usize {
  return listOf(CLASS_COUNT);
}

export function addFree(block: Block, size: u32): void {
  block.size = size;
  block.account = 0;
  blockAt(addressOf(block) + size).sizeBelow = size;
  const sizeClass = classOf(size);
  insert(block, listOf(sizeClass));
  store<u32>(bitmapWordOf(sizeClass), load<u32>(bitmapWordOf(sizeClass)) | (1 << sizeClass));
}

export function removeFree(block: Block): void {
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

function take(address: usize, size: u32): usize {
  const block = blockAt(address);
  removeFree(block);
  const spare = block.size - size;
  if (spare >= BLOCK_HEADER_BYTES) {
    block.size = size;
    blockAt(address + size).sizeBelow = size;
    addFree(blockAt(address + size), spare);
  }
  return address;
}

export function takeFree(size: u32): usize {
  const address = findFree(size);
  return address ? take(address, size) : 0;
}

/** Walks a size class's list, and so finds the blocks that `takeFree` overlooks behind smaller ones of their class. */
export function takeFreeOfClass(size: u32): usize {
  for (let address = load<usize>(listOf(classOf(size))); address; address = blockAt(address).next) {
    if (blockAt(address).size >= size) return take(address, size);
  }
  return 0;
}
