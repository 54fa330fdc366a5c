import { HeapState, theHeap } from './block';

// This many spins take some seconds. A holder of the lock only needs microseconds, so by then it has died or trapped.
const MAX_SPINS: u32 = 2_000_000_000;

function damageFlag(): usize {
  return changetype<usize>(theHeap()) + offsetof<HeapState>('isDamaged');
}

export function isHeapDamaged(): bool {
  return atomic.load<u32>(damageFlag()) !== 0;
}

export function markHeapDamaged(): void {
  atomic.store<u32>(damageFlag(), 1);
}

/** Fails on a damaged heap. So a lock that is never given back is waited for only once. */
export function lockHeap(): bool {
  const word = changetype<usize>(theHeap());
  for (let spins: u32 = 0; spins < MAX_SPINS && !isHeapDamaged(); spins++) {
    if (atomic.load<i32>(word) === 0 && atomic.cmpxchg<i32>(word, 0, 1) === 0) return true;
  }
  markHeapDamaged();
  return false;
}

export function unlockHeap(): void {
  atomic.store<i32>(changetype<usize>(theHeap()), 0);
}
