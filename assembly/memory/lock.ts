// Some seconds of spinning. A holder only needs microseconds, so by then its thread has died.
const MAX_SPINS: u32 = 2_000_000_000;

export function lock(word: usize): void {
  for (let spins: u32 = 0; spins < MAX_SPINS; spins++) {
    if (atomic.load<i32>(word) === 0 && atomic.cmpxchg<i32>(word, 0, 1) === 0) return;
  }
  abort('a thread died while it held the heap lock');
}

export function unlock(word: usize): void {
  atomic.store<i32>(word, 0);
}
