import { CHECKED } from './checked';

@unmanaged
export class Block {
  /** The size of the block in bytes, with this header. */
  size: u32;
  /** The size of the neighbour below, or 0 for the lowest block. */
  sizeBelow: u32;
  /** What it is charged to, or 0 when it is free. */
  account: usize;
  /** The word that points at this block: in a free list or among an owner's children. 0 when it is in no list. */
  link: usize;
  next: usize;
  firstChild: usize;
  references: u32;
  /** Where the guard after the block's bytes starts. Only the checked build sets it. */
  guard: usize;

  get isFree(): bool {
    return this.account === 0;
  }
}

/**
 * In memory this is followed by a bitmap of the size classes that have a free block, and the head of each class's list.
 */
@unmanaged
export class HeapState {
  lock: i32;
  /** Once this is set it stays set, and nothing is allocated or freed any more. */
  isDamaged: u32;
  /** The used blocks and the reserved bytes. It never passes `limit`. */
  used: u32;
  limit: u32;
  /** Everything from here to `end` is untouched or given back. */
  top: u32;
  sizeBelowTop: u32;
  peak: u32;
  end: u32;
  /** The account of the blocks that are freed by reference counting, which are the blocks of tables. */
  stored: u32;
  /** The account of the blocks that belong to no query and no table. */
  loose: u32;
  /** The last id that a table or a rowset was given. */
  lastId: u64;
}

export const GUARD_BYTES: u32 = CHECKED ? 32 : 0;
export const BLOCK_HEADER_BYTES: u32 = offsetof<Block>() + GUARD_BYTES;

export function theHeap(): HeapState {
  return changetype<HeapState>((__heap_base + 63) & ~63);
}

export function blockAt(address: usize): Block {
  return changetype<Block>(address);
}

export function blockOfPointer(pointer: usize): Block {
  return blockAt(pointer - BLOCK_HEADER_BYTES);
}

export function addressOf(block: Block): usize {
  return changetype<usize>(block);
}

export function insert(block: Block, head: usize): void {
  block.link = head;
  block.next = load<usize>(head);
  if (block.next) blockAt(block.next).link = addressOf(block) + offsetof<Block>('next');
  store<usize>(head, addressOf(block));
}

export function unlink(block: Block): void {
  if (!block.link) return;
  store<usize>(block.link, block.next);
  if (block.next) blockAt(block.next).link = block.link;
  block.link = 0;
}
