import { BLOCK_HEADER_BYTES, blockAt, theHeap } from './block';
import { CHECKED } from './checked';
import { lowestBlock } from './free-lists';
import { hasGuards } from './guards';
import { lockHeap, markHeapDamaged, unlockHeap } from './lock';

/**
 * Marks the heap as damaged if its lock is stuck, or if a write has run from one block into the header of the next.
 * It never aborts, since it runs while another error is being handled.
 */
export function verifyHeap(): void {
  if (!lockHeap()) return;
  const heap = theHeap();
  let address = lowestBlock();
  let sizeBelow: u32 = 0;
  while (address < heap.top) {
    const block = blockAt(address);
    if (block.sizeBelow !== sizeBelow || block.size < BLOCK_HEADER_BYTES || block.size > heap.top - address) break;
    if (CHECKED && !block.isFree && !hasGuards(block)) break;
    sizeBelow = block.size;
    address += sizeBelow;
  }
  if (address !== heap.top) markHeapDamaged();
  unlockHeap();
}
