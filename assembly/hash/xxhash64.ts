const PRIME_1: u64 = 0x9e3779b185ebca87;
const PRIME_2: u64 = 0xc2b2ae3d27d4eb4f;
const PRIME_3: u64 = 0x165667b19e3779f9;
const PRIME_4: u64 = 0x85ebca77c2b2ae63;
const PRIME_5: u64 = 0x27d4eb2f165667c5;

/** The bytes that go into the four lanes at once, and the size of the lanes themselves. */
export const XXHASH_STRIPE_BYTES: u32 = 32;

function mixed(lane: u64, word: u64): u64 {
  return rotl<u64>(lane + word * PRIME_2, 31) * PRIME_1;
}

function withLane(hash: u64, lane: u64): u64 {
  return (hash ^ mixed(0, lane)) * PRIME_1 + PRIME_4;
}

/**
 * xxHash64 with a seed of 0, of these bytes and of the `earlier` ones that the last calls took. Those calls had whole
 * stripes only, and left their state in `lanes`. That is 0 for bytes that come in one piece.
 */
export function xxhash64(bytes: usize, length: u32, lanes: usize, earlier: f64): u64 {
  let first = earlier ? load<u64>(lanes) : PRIME_1 + PRIME_2;
  let second = earlier ? load<u64>(lanes, 8) : PRIME_2;
  let third = earlier ? load<u64>(lanes, 16) : 0;
  let fourth = earlier ? load<u64>(lanes, 24) : -PRIME_1;
  const end = bytes + length;
  for (; end - bytes >= XXHASH_STRIPE_BYTES; bytes += XXHASH_STRIPE_BYTES) {
    first = inline.always(mixed(first, load<u64>(bytes)));
    second = inline.always(mixed(second, load<u64>(bytes, 8)));
    third = inline.always(mixed(third, load<u64>(bytes, 16)));
    fourth = inline.always(mixed(fourth, load<u64>(bytes, 24)));
  }
  if (lanes) {
    store<u64>(lanes, first);
    store<u64>(lanes, second, 8);
    store<u64>(lanes, third, 16);
    store<u64>(lanes, fourth, 24);
  }

  const total = <u64>earlier + length;
  let hash = PRIME_5;
  if (total >= XXHASH_STRIPE_BYTES) {
    hash = rotl<u64>(first, 1) + rotl<u64>(second, 7) + rotl<u64>(third, 12) + rotl<u64>(fourth, 18);
    hash = withLane(withLane(withLane(withLane(hash, first), second), third), fourth);
  }
  hash += total;
  for (; end - bytes >= 8; bytes += 8) hash = rotl<u64>(hash ^ mixed(0, load<u64>(bytes)), 27) * PRIME_1 + PRIME_4;
  for (; end - bytes >= 4; bytes += 4)
    hash = rotl<u64>(hash ^ (<u64>load<u32>(bytes) * PRIME_1), 23) * PRIME_2 + PRIME_3;
  for (; bytes < end; bytes++) hash = rotl<u64>(hash ^ (<u64>load<u8>(bytes) * PRIME_5), 11) * PRIME_1;
  hash = (hash ^ (hash >> 33)) * PRIME_2;
  hash = (hash ^ (hash >> 29)) * PRIME_3;
  return hash ^ (hash >> 32);
}
