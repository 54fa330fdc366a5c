// A digest is 64 bits that tell results apart. Unlike a hash it goes by a value's bytes, so 0.0 differs from -0.0.

import { isValid } from '../vector/bitmap';
import { Physical, widthOf } from '../vector/physical';
import { bytesOf, viewAt } from '../vector/string-view';

/** One step of SplitMix64, after which each bit depends on all that came before. */
function absorb(digest: u64, word: u64): u64 {
  let bits = (digest ^ word) + (((<u64>0x9e3779b9) << 32) | 0x7f4a7c15);
  bits = (bits ^ (bits >> 30)) * (((<u64>0xbf58476d) << 32) | 0x1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * (((<u64>0x94d049bb) << 32) | 0x133111eb);
  return bits ^ (bits >> 31);
}

function absorbBytes(digest: u64, bytes: usize, length: u32): u64 {
  let bits = absorb(digest, length + 1);
  for (let offset: u32 = 0; offset < length; offset += 8) {
    const spareBits = (8 - min<u32>(length - offset, 8)) << 3;
    bits = inline.always(absorb(bits, load<u64>(bytes + offset) << spareBits));
  }
  return bits;
}

/** Adds a column to the digest of each row, which starts as 0. */
export function digestValues(physical: Physical, values: usize, validity: usize, count: u32, digests: usize): void {
  const width = widthOf(physical);
  for (let row: u32 = 0; row < count; row++) {
    let digest = load<u64>(digests + (row << 3));
    if (!isValid(validity, row)) digest = absorb(digest, 0);
    else if (physical !== Physical.String) digest = absorbBytes(digest, values + row * width, width);
    else digest = absorbBytes(digest, bytesOf(viewAt(values, row)), viewAt(values, row).length);
    store<u64>(digests + (row << 3), digest);
  }
}

/** Adds the rows to the digest of a result. Without `areOrdered`, their order makes no difference to it. */
export function sumDigests(total: u64, digests: usize, count: u32, areOrdered: bool): u64 {
  let sum = total;
  for (let row: u32 = 0; row < count; row++) {
    const digest = load<u64>(digests + (row << 3));
    sum = areOrdered ? absorb(sum, digest) : sum + absorb(0, digest);
  }
  return sum;
}
