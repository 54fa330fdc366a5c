// On shared memory, JavaScript's `fill` and `copyWithin` and Wasm's bulk instructions all leave the compiled code, and
// some then go a byte at a time.

import { CHECKED } from './checked';
import { check } from './guards';

/** Copies the first and the last word, which together cover the length. */
function copyEnds<Word>(target: usize, source: usize, length: u32): void {
  const last = load<Word>(source + length - sizeof<Word>());
  store<Word>(target, load<Word>(source));
  store<Word>(target + length - sizeof<Word>(), last);
}

const BLOCK_BYTES: u32 = 64;

function copyBlock(target: usize, source: usize): void {
  v128.store(target, v128.load(source));
  v128.store(target, v128.load(source, 16), 16);
  v128.store(target, v128.load(source, 32), 32);
  v128.store(target, v128.load(source, 48), 48);
}

/** How far `copyLoosely` may write beyond its length. */
export const LOOSE_BYTES: u32 = 64;

/** Copies whole blocks, so that short lengths which vary cost no mispredicted branch. */
export function copyLoosely(target: usize, source: usize, length: u32): void {
  let offset: u32 = 0;
  do {
    inline.always(copyBlock(target + offset, source + offset));
    offset += BLOCK_BYTES;
  } while (offset < length);
}

/** Where the two overlap, the target must be the lower. */
export function copyBytes(target: usize, source: usize, length: u32): void {
  if (CHECKED) check(target <= source || target - source >= length, 'a copy overwrites its source');
  if (length < 4) {
    for (let offset: u32 = 0; offset < length; offset++) store<u8>(target + offset, load<u8>(source + offset));
    return;
  }
  if (length < 16) {
    if (length < 8) copyEnds<u32>(target, source, length);
    else copyEnds<u64>(target, source, length);
    return;
  }
  const last = v128.load(source + length - 16);
  let offset: u32 = 0;
  for (; offset + BLOCK_BYTES < length; offset += BLOCK_BYTES)
    inline.always(copyBlock(target + offset, source + offset));
  for (; offset + 16 < length; offset += 16) v128.store(target + offset, v128.load(source + offset));
  v128.store(target + length - 16, last);
}

export function clearBytes(target: usize, length: u32): void {
  let offset: u32 = 0;
  for (; offset + 16 <= length; offset += 16) v128.store(target + offset, i32x4.splat(0));
  for (; offset < length; offset++) store<u8>(target + offset, 0);
}

/** Brings an address into the cache. Wasm has no such instruction, but compilers keep a load, since it could trap. */
export function prefetch(address: usize): void {
  load<u8>(address);
}
