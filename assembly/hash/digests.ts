// MD5 (RFC 1321), SHA-1 and SHA-256 (FIPS 180-4). Each step depends on the last, so the four lanes of a vector take a
// row each. A "word" below is such a vector, with 32 bits of each of the four rows.

import { bytesOf, makeString, StringView, viewAt } from '../vector/string-view';

export enum Digest {
  Md5,
  Sha1,
  Sha256,
}

/** The work space has eight words of state, then the 80 of the message schedule. */
export const DIGEST_WORK_BYTES: u32 = 1408;
const SCHEDULE: u32 = 8 * 16;

function rotateLeft(word: v128, bits: u32): v128 {
  return v128.or(i32x4.shl(word, bits), i32x4.shr_u(word, 32 - bits));
}

function mixed(first: v128, second: v128, third: v128): v128 {
  return v128.xor(v128.xor(first, second), third);
}

function sum(first: v128, second: v128, third: v128): v128 {
  return i32x4.add(i32x4.add(first, second), third);
}

function majority(first: v128, second: v128, third: v128): v128 {
  return v128.bitselect(third, first, v128.xor(first, second));
}

/** Adds to a word of the state, in the lanes whose messages have not ended. */
function advance(state: usize, word: v128, live: v128): void {
  v128.store(state, i32x4.add(v128.load(state), v128.and(word, live)));
}

/** A step's constants are its addend, its rotation, and the offset of its word. */
function compressMd5(work: usize, constants: usize, live: v128): void {
  let a = v128.load(work);
  let b = v128.load(work, 16);
  let c = v128.load(work, 32);
  let d = v128.load(work, 48);
  for (let step: u32 = 0; step < 64; step++) {
    const constant = constants + step * 12;
    let choice: v128;
    if (step < 32) choice = step < 16 ? v128.bitselect(c, d, b) : v128.bitselect(b, c, d);
    else choice = step < 48 ? mixed(c, d, b) : v128.xor(c, v128.or(b, v128.not(d)));
    const input = sum(v128.load(work + load<u32>(constant, 8), SCHEDULE), v128.load32_splat(constant), a);
    a = d;
    d = c;
    c = b;
    b = i32x4.add(b, inline.always(rotateLeft(i32x4.add(input, choice), load<u32>(constant, 4))));
  }
  advance(work, a, live);
  advance(work + 16, b, live);
  advance(work + 32, c, live);
  advance(work + 48, d, live);
}

function compressSha1(work: usize, constants: usize, live: v128): void {
  for (let at = work + SCHEDULE; at < work + SCHEDULE + 64 * 16; at += 16) {
    const word = v128.xor(mixed(v128.load(at), v128.load(at, 2 * 16), v128.load(at, 8 * 16)), v128.load(at, 13 * 16));
    v128.store(at, inline.always(rotateLeft(word, 1)), 16 * 16);
  }
  let a = v128.load(work);
  let b = v128.load(work, 16);
  let c = v128.load(work, 32);
  let d = v128.load(work, 48);
  let e = v128.load(work, 64);
  for (let step: u32 = 0; step < 80; step++) {
    const choice = step < 20 ? v128.bitselect(c, d, b) : step - 40 < 20 ? majority(b, c, d) : mixed(b, c, d);
    const input = sum(v128.load(work + (step << 4), SCHEDULE), v128.load32_splat(constants + (step << 2)), e);
    e = d;
    d = c;
    c = inline.always(rotateLeft(b, 30));
    b = a;
    a = sum(input, choice, inline.always(rotateLeft(a, 5)));
  }
  advance(work, a, live);
  advance(work + 16, b, live);
  advance(work + 32, c, live);
  advance(work + 48, d, live);
  advance(work + 64, e, live);
}

/** The word rotated right by each of the counts, all mixed. Of the last rotation, the bits that wrap round may be dropped. */
function sigma(word: v128, first: u32, second: u32, last: u32, wraps: bool): v128 {
  const low = mixed(i32x4.shr_u(word, first), i32x4.shr_u(word, second), i32x4.shr_u(word, last));
  const both = mixed(low, i32x4.shl(word, 32 - first), i32x4.shl(word, 32 - second));
  return wraps ? v128.xor(both, i32x4.shl(word, 32 - last)) : both;
}

function compressSha256(work: usize, constants: usize, live: v128): void {
  for (let at = work + SCHEDULE; at < work + SCHEDULE + 48 * 16; at += 16) {
    const early = inline.always(sigma(v128.load(at, 16), 7, 18, 3, false));
    const late = inline.always(sigma(v128.load(at, 14 * 16), 17, 19, 10, false));
    v128.store(at, i32x4.add(sum(v128.load(at), v128.load(at, 9 * 16), early), late), 16 * 16);
  }
  let a = v128.load(work);
  let b = v128.load(work, 16);
  let c = v128.load(work, 32);
  let d = v128.load(work, 48);
  let e = v128.load(work, 64);
  let f = v128.load(work, 80);
  let g = v128.load(work, 96);
  let h = v128.load(work, 112);
  for (let step: u32 = 0; step < 64; step++) {
    const input = sum(v128.load(work + (step << 4), SCHEDULE), v128.load32_splat(constants + (step << 2)), h);
    const carried = sum(input, v128.bitselect(f, g, e), inline.always(sigma(e, 6, 11, 25, true)));
    const next = sum(carried, majority(a, b, c), inline.always(sigma(a, 2, 13, 22, true)));
    h = g;
    g = f;
    f = e;
    e = i32x4.add(d, carried);
    d = c;
    c = b;
    b = a;
    a = next;
  }
  advance(work, a, live);
  advance(work + 16, b, live);
  advance(work + 32, c, live);
  advance(work + 48, d, live);
  advance(work + 64, e, live);
  advance(work + 80, f, live);
  advance(work + 96, g, live);
  advance(work + 112, h, live);
}

/** Fills one lane of the schedule with the padded message's 64 bytes from `first` on. Returns how many more follow. */
function loadBlock(lane: usize, message: StringView, first: u32, isBigEndian: bool): i32 {
  const positions = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const order = v128.xor(positions, i8x16.splat(isBigEndian ? 3 : 0));
  const bytes = inline.always(bytesOf(message)) + first;
  for (let offset: u32 = 0; offset < 64; offset += 16) {
    const left = <i32>(message.length - first - offset);
    let part = i8x16.splat(0);
    if (left >= 0) {
      const end = i8x16.splat(<i8>min(left, 16));
      const marker = v128.and(i8x16.eq(positions, end), i8x16.splat(<i8>0x80));
      part = i8x16.swizzle(v128.bitselect(v128.load(bytes + offset), marker, i8x16.lt_s(positions, end)), order);
    }
    const words = lane + (offset << 2);
    store<i32>(words, i32x4.extract_lane(part, 0));
    store<i32>(words, i32x4.extract_lane(part, 1), 16);
    store<i32>(words, i32x4.extract_lane(part, 2), 32);
    store<i32>(words, i32x4.extract_lane(part, 3), 48);
  }
  const following = <i32>(((message.length + 8) & ~63) - first);
  if (following === 0) {
    store<u32>(lane + (isBigEndian ? 15 * 16 : 14 * 16), message.length << 3);
    store<u32>(lane + (isBigEndian ? 14 * 16 : 15 * 16), message.length >> 29);
  }
  return following;
}

/**
 * Gives each string's digest as a BLOB of `length` bytes, for which `bytes` has room. `constants` has the state at the
 * start, which is as long, and then the constants of the steps.
 */
export function digestStrings(
  digest: Digest,
  length: u32,
  constants: usize,
  work: usize,
  views: usize,
  count: u32,
  bytes: usize,
  out: usize,
): void {
  const isBigEndian = digest !== Digest.Md5;
  for (let firstRow: u32 = 0; firstRow < count; firstRow += 4) {
    const rows = min(count - firstRow, 4);
    for (let at: u32 = 0; at < length; at += 4) v128.store(work + (at << 2), v128.load32_splat(constants + at));
    for (let first: u32 = 0, goesOn = true; goesOn; first += 64) {
      let live = i32x4.splat(0);
      goesOn = false;
      for (let lane: u32 = 0; lane < rows; lane++) {
        const following = loadBlock(work + SCHEDULE + (lane << 2), viewAt(views, firstRow + lane), first, isBigEndian);
        if (following >= 0) live = v128.or(live, i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(lane)));
        if (following > 0) goesOn = true;
      }
      if (digest === Digest.Md5) compressMd5(work, constants + length, live);
      else if (digest === Digest.Sha1) compressSha1(work, constants + length, live);
      else compressSha256(work, constants + length, live);
    }
    for (let lane: u32 = 0; lane < rows; lane++) {
      const target = bytes + (firstRow + lane) * length;
      for (let at: u32 = 0; at < length; at += 4) {
        const word = load<u32>(work + (at << 2) + (lane << 2));
        store<u32>(target + at, isBigEndian ? inline.always(bswap(word)) : word);
      }
      makeString(viewAt(out, firstRow + lane), target, length);
    }
  }
}
