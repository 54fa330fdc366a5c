// Only the checked build uses guards. A used block has a guard on each side, and its bytes are poisoned when it is
// taken and when it is freed, so that reading what was never written, or is no longer owned, spoils an answer at once.

import { addressOf, BLOCK_HEADER_BYTES, Block, GUARD_BYTES } from './block';
import { isHeapDamaged, markHeapDamaged } from './lock';

const GUARD: u8 = 0xfb;
const UNWRITTEN: u8 = 0xcd;
const FREED: u8 = 0xdd;
// Only the start of a block is poisoned, so that the pages of a huge one may stay untouched.
const MAX_POISONED_BYTES: u32 = 1 << 22;

/** Only the first failure is reported, since the others follow from it. */
export function check(holds: bool, failure: string): void {
  if (holds || isHeapDamaged()) return;
  markHeapDamaged();
  abort(failure);
}

function fillLanes(start: usize, bytes: u32, byte: u8): void {
  const end = start + min(bytes, MAX_POISONED_BYTES);
  for (let lane = start; lane < end; lane += 16) v128.store(lane, i8x16.splat(byte));
}

function isGuard(start: usize): bool {
  const guard = i8x16.splat(GUARD);
  return i8x16.all_true(v128.and(i8x16.eq(v128.load(start), guard), i8x16.eq(v128.load(start, 16), guard)));
}

export function assertLive(pointer: usize): void {
  check(isGuard(pointer - GUARD_BYTES), 'a block is not in use, or was written before its start');
}

export function hasGuards(block: Block): bool {
  return isGuard(addressOf(block) + BLOCK_HEADER_BYTES - GUARD_BYTES) && isGuard(block.guard);
}

/** `size` is what was asked for, which the block's own may exceed. */
export function guardBlock(block: Block, size: u32): void {
  const pointer = addressOf(block) + BLOCK_HEADER_BYTES;
  block.guard = addressOf(block) + size - GUARD_BYTES;
  fillLanes(pointer - GUARD_BYTES, GUARD_BYTES, GUARD);
  fillLanes(pointer, block.guard - pointer, UNWRITTEN);
  fillLanes(block.guard, GUARD_BYTES, GUARD);
}

export function poisonBlock(block: Block): void {
  assertLive(addressOf(block) + BLOCK_HEADER_BYTES);
  check(isGuard(block.guard), 'a block was written past its end');
  check(block.references === 0, 'a block was freed while it had references');
  const frontGuard = addressOf(block) + BLOCK_HEADER_BYTES - GUARD_BYTES;
  fillLanes(frontGuard, block.guard - frontGuard, FREED);
}
