// The CRC-32 of gzip and Parquet, with its lowest power in the highest bit.

import { clearBytes } from '../memory/bytes';

const POLYNOMIAL: u32 = 0xedb88320;

// x^300 + x^155 + x^117 + x^89 + 1 is a multiple of the polynomial, and so is the same in x^128. So the remainder stays
// as it is when a lane is taken out and added to the lanes that follow it at these four distances.
const FOLD_1: u32 = 145 << 4;
const FOLD_2: u32 = 183 << 4;
const FOLD_3: u32 = 211 << 4;
const FOLD_BYTES: u32 = 300 << 4;

/** Entry `256 * n + byte` of the table is the remainder of the byte with n zero bytes after it. */
const TABLE_BYTES: u32 = 4 * 8 * 256;
const RING_BYTES: u32 = 1 << 13;
/** Holds the table, and a ring of the lanes that were last taken out. */
export const CRC_ROOM_BYTES: u32 = 1 << 14;

export function startCrc32(room: usize): void {
  for (let entry: u32 = 0; entry < 8 * 256; entry++) {
    let remainder = entry < 256 ? entry : load<u32>(room + ((entry - 256) << 2));
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >> 1) ^ (remainder & 1 ? POLYNOMIAL : 0);
    store<u32>(room + (entry << 2), remainder);
  }
}

/** `table` is where the entries for the last of the four bytes start. */
function remainderOf(table: usize, bytes: u32): u32 {
  return (
    load<u32>(table + ((bytes & 255) << 2), 3072) ^
    load<u32>(table + (((bytes >> 8) & 255) << 2), 2048) ^
    load<u32>(table + (((bytes >> 16) & 255) << 2), 1024) ^
    load<u32>(table + ((bytes >> 24) << 2))
  );
}

function addWord(table: usize, crc: u32, word: u64): u32 {
  return (
    inline.always(remainderOf(table + 4096, <u32>word ^ crc)) ^ inline.always(remainderOf(table, <u32>(word >> 32)))
  );
}

function laneOfRing(room: usize, offset: u32): usize {
  return room + TABLE_BYTES + (offset & (RING_BYTES - 1));
}

/** The lane at this offset, with those added that were taken out before it. */
function foldedLane(room: usize, bytes: usize, offset: u32): v128 {
  const near = v128.xor(v128.load(laneOfRing(room, offset - FOLD_1)), v128.load(laneOfRing(room, offset - FOLD_2)));
  const far = v128.xor(v128.load(laneOfRing(room, offset - FOLD_3)), v128.load(laneOfRing(room, offset - FOLD_BYTES)));
  return v128.xor(v128.xor(near, far), v128.load(bytes + offset));
}

/** The remainder of whole lanes, of which only the last 300 go through the table. */
function foldLanes(room: usize, bytes: usize, length: u32): u32 {
  clearBytes(room + TABLE_BYTES, RING_BYTES);
  // The checksum starts with all bits set, which is the same as flipping those of the first word.
  v128.store(laneOfRing(room, 0), v128.xor(v128.load(bytes), i32x4(-1, 0, 0, 0)));
  let offset: u32 = 16;
  for (; offset < length - FOLD_BYTES; offset += 16)
    v128.store(laneOfRing(room, offset), inline.always(foldedLane(room, bytes, offset)));
  let crc: u32 = 0;
  for (; offset < length; offset += 16) {
    const lane = inline.always(foldedLane(room, bytes, offset));
    v128.store(laneOfRing(room, offset), i32x4.splat(0));
    crc = inline.always(addWord(room, crc, i64x2.extract_lane(lane, 0)));
    crc = inline.always(addWord(room, crc, i64x2.extract_lane(lane, 1)));
  }
  return crc;
}

/** `room` must have been through `startCrc32`. */
export function crc32(room: usize, bytes: usize, length: u32): u32 {
  let offset: u32 = length > 2 * FOLD_BYTES ? length & ~15 : 0;
  let crc = offset ? foldLanes(room, bytes, offset) : u32.MAX_VALUE;
  for (; offset + 8 <= length; offset += 8) crc = inline.always(addWord(room, crc, load<u64>(bytes + offset)));
  for (; offset < length; offset++)
    crc = (crc >> 8) ^ load<u32>(room + (((crc ^ load<u8>(bytes + offset)) & 255) << 2));
  return ~crc;
}
