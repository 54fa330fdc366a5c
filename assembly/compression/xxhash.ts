// xxHash32 with a seed of 0, which is the checksum of LZ4.

const PRIME_1: u32 = 2654435761;
const PRIME_2: u32 = 2246822519;
const PRIME_3: u32 = 3266489917;
const PRIME_4: u32 = 668265263;
const PRIME_5: u32 = 374761393;

export function xxhash32(bytes: usize, length: u32): u32 {
  const end = bytes + length;
  let hash = PRIME_5;
  if (length >= 16) {
    let lanes = i32x4(PRIME_1 + PRIME_2, PRIME_2, 0, 0 - PRIME_1);
    for (; end - bytes >= 16; bytes += 16) {
      lanes = i32x4.add(lanes, i32x4.mul(v128.load(bytes), i32x4.splat(PRIME_2)));
      lanes = i32x4.mul(v128.or(i32x4.shl(lanes, 13), i32x4.shr_u(lanes, 19)), i32x4.splat(PRIME_1));
    }
    hash = rotl<u32>(i32x4.extract_lane(lanes, 0), 1) + rotl<u32>(i32x4.extract_lane(lanes, 1), 7);
    hash += rotl<u32>(i32x4.extract_lane(lanes, 2), 12) + rotl<u32>(i32x4.extract_lane(lanes, 3), 18);
  }
  hash += length;
  for (; end - bytes >= 4; bytes += 4) hash = rotl<u32>(hash + load<u32>(bytes) * PRIME_3, 17) * PRIME_4;
  for (; bytes < end; bytes++) hash = rotl<u32>(hash + <u32>load<u8>(bytes) * PRIME_5, 11) * PRIME_1;
  hash = (hash ^ (hash >> 15)) * PRIME_2;
  hash = (hash ^ (hash >> 13)) * PRIME_3;
  return hash ^ (hash >> 16);
}
