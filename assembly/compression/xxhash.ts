// XXH32 and XXH64 with a seed of 0: the checksums of LZ4 and ZSTD, and the hash of Parquet's Bloom filters.

const SHORT_1: u32 = 2654435761;
const SHORT_2: u32 = 2246822519;
const SHORT_3: u32 = 3266489917;
const SHORT_4: u32 = 668265263;
const SHORT_5: u32 = 374761393;

export function xxhash32(bytes: usize, length: u32): u32 {
  const end = bytes + length;
  let hash = SHORT_5;
  if (length >= 16) {
    let lanes = i32x4(SHORT_1 + SHORT_2, SHORT_2, 0, 0 - SHORT_1);
    for (; end - bytes >= 16; bytes += 16) {
      lanes = i32x4.add(lanes, i32x4.mul(v128.load(bytes), i32x4.splat(SHORT_2)));
      lanes = i32x4.mul(v128.or(i32x4.shl(lanes, 13), i32x4.shr_u(lanes, 19)), i32x4.splat(SHORT_1));
    }
    hash = rotl<u32>(i32x4.extract_lane(lanes, 0), 1) + rotl<u32>(i32x4.extract_lane(lanes, 1), 7);
    hash += rotl<u32>(i32x4.extract_lane(lanes, 2), 12) + rotl<u32>(i32x4.extract_lane(lanes, 3), 18);
  }
  hash += length;
  for (; end - bytes >= 4; bytes += 4) hash = rotl<u32>(hash + load<u32>(bytes) * SHORT_3, 17) * SHORT_4;
  for (; bytes < end; bytes++) hash = rotl<u32>(hash + <u32>load<u8>(bytes) * SHORT_5, 11) * SHORT_1;
  hash = (hash ^ (hash >> 15)) * SHORT_2;
  hash = (hash ^ (hash >> 13)) * SHORT_3;
  return hash ^ (hash >> 16);
}

const LONG_1: u64 = 0x9e3779b185ebca87;
const LONG_2: u64 = 0xc2b2ae3d27d4eb4f;
const LONG_3: u64 = 0x165667b19e3779f9;
const LONG_4: u64 = 0x85ebca77c2b2ae63;
const LONG_5: u64 = 0x27d4eb2f165667c5;

function round(accumulator: u64, lane: u64): u64 {
  return rotl<u64>(accumulator + lane * LONG_2, 31) * LONG_1;
}

function merge(hash: u64, accumulator: u64): u64 {
  return (hash ^ round(0, accumulator)) * LONG_1 + LONG_4;
}

export function xxhash64(bytes: usize, length: u32): u64 {
  const end = bytes + length;
  let hash = LONG_5;
  if (length >= 32) {
    let first = LONG_1 + LONG_2;
    let second = LONG_2;
    let third: u64 = 0;
    let fourth: u64 = 0 - LONG_1;
    for (; end - bytes >= 32; bytes += 32) {
      first = round(first, load<u64>(bytes));
      second = round(second, load<u64>(bytes, 8));
      third = round(third, load<u64>(bytes, 16));
      fourth = round(fourth, load<u64>(bytes, 24));
    }
    hash = rotl<u64>(first, 1) + rotl<u64>(second, 7) + rotl<u64>(third, 12) + rotl<u64>(fourth, 18);
    hash = merge(merge(merge(merge(hash, first), second), third), fourth);
  }
  hash += length;
  for (; end - bytes >= 8; bytes += 8) hash = rotl<u64>(hash ^ round(0, load<u64>(bytes)), 27) * LONG_1 + LONG_4;
  for (; end - bytes >= 4; bytes += 4) hash = rotl<u64>(hash ^ (<u64>load<u32>(bytes) * LONG_1), 23) * LONG_2 + LONG_3;
  for (; bytes < end; bytes++) hash = rotl<u64>(hash ^ (<u64>load<u8>(bytes) * LONG_5), 11) * LONG_1;
  hash = (hash ^ (hash >> 33)) * LONG_2;
  hash = (hash ^ (hash >> 29)) * LONG_3;
  return hash ^ (hash >> 32);
}
