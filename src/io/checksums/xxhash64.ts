import { viewOf } from '../files/file-window.js';

const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;
const STRIPE_BYTES = 32;

function wrap(value: bigint): bigint {
  return BigInt.asUintN(64, value);
}

function rotate(value: bigint, bits: bigint): bigint {
  return wrap(value << bits) | (wrap(value) >> (64n - bits));
}

function scramble(lane: bigint): bigint {
  return wrap(rotate(lane * PRIME_2, 31n) * PRIME_1);
}

/** The low and the high 32 bits, each signed. */
function halvesOf(value: bigint): number[] {
  return [value, value >> 32n].map((half) => Number(BigInt.asIntN(32, half)));
}

/** The high half of the product of two unsigned 32-bit words. */
function multiplyHigh(left: number, right: number): number {
  const middle = (Math.imul(left >>> 16, right & 0xffff) + (Math.imul(left & 0xffff, right & 0xffff) >>> 16)) | 0;
  const other = (Math.imul(left & 0xffff, right >>> 16) + (middle & 0xffff)) | 0;
  return (Math.imul(left >>> 16, right >>> 16) + (middle >>> 16) + (other >>> 16)) | 0;
}

/** Takes in one lane of every stripe. It works on halves, since a bigint for each step would be many times slower. */
function accumulate(initial: bigint, view: DataView, start: number, end: number): bigint {
  const [low1, high1] = halvesOf(PRIME_1);
  const [low2, high2] = halvesOf(PRIME_2);
  let [low, high] = halvesOf(initial);
  for (let at = start; at < end; at += STRIPE_BYTES) {
    const laneLow = view.getInt32(at, true);
    const laneHigh = view.getInt32(at + 4, true);
    const sumLow = (low + Math.imul(laneLow, low2)) | 0;
    const carry = Number(sumLow >>> 0 < low >>> 0);
    const sumHigh =
      (high + carry + multiplyHigh(laneLow, low2) + Math.imul(laneLow, high2) + Math.imul(laneHigh, low2)) | 0;
    const rotatedLow = (sumLow << 31) | (sumHigh >>> 1);
    const rotatedHigh = (sumHigh << 31) | (sumLow >>> 1);
    low = Math.imul(rotatedLow, low1);
    high = (multiplyHigh(rotatedLow, low1) + Math.imul(rotatedLow, high1) + Math.imul(rotatedHigh, low1)) | 0;
  }
  return (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
}

function hashStripes(view: DataView, end: number): bigint {
  const sums = [PRIME_1 + PRIME_2, PRIME_2, 0n, -PRIME_1].map((sum, lane) => accumulate(sum, view, lane * 8, end));
  const joined = rotate(sums[0], 1n) + rotate(sums[1], 7n) + rotate(sums[2], 12n) + rotate(sums[3], 18n);
  return sums.reduce((hash, sum) => wrap((hash ^ scramble(sum)) * PRIME_1 + PRIME_4), joined);
}

/** XXH64 with a seed of 0. */
export function xxhash64(bytes: Uint8Array): bigint {
  const view = viewOf(bytes);
  let at = bytes.length - (bytes.length % STRIPE_BYTES);
  let hash = (at > 0 ? hashStripes(view, at) : PRIME_5) + BigInt(bytes.length);
  for (; at + 8 <= bytes.length; at += 8)
    hash = rotate(hash ^ scramble(view.getBigUint64(at, true)), 27n) * PRIME_1 + PRIME_4;
  for (; at + 4 <= bytes.length; at += 4)
    hash = rotate(hash ^ (BigInt(view.getUint32(at, true)) * PRIME_1), 23n) * PRIME_2 + PRIME_3;
  for (; at < bytes.length; at++) hash = rotate(hash ^ (BigInt(bytes[at]) * PRIME_5), 11n) * PRIME_1;
  hash = wrap(hash);
  hash = wrap((hash ^ (hash >> 33n)) * PRIME_2);
  hash = wrap((hash ^ (hash >> 29n)) * PRIME_3);
  return hash ^ (hash >> 32n);
}
