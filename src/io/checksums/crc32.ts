import { viewOf } from '../files/file-window.js';

/** That of gzip and Parquet, with its lowest power in the highest bit. */
const POLYNOMIAL = 0xedb88320;

/** Entry `256 * n + byte` is the remainder of the byte with n zero bytes after it, so eight bytes take one step. */
const TABLE = new Int32Array(8 * 256);
for (let entry = 0; entry < TABLE.length; entry++) {
  let remainder = entry < 256 ? entry : TABLE[entry - 256];
  for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? POLYNOMIAL : 0);
  TABLE[entry] = remainder;
}

/** `last` is where the table for the word's last byte starts. */
function remainderOf(word: number, last: number): number {
  return (
    TABLE[last + 768 + (word & 255)] ^
    TABLE[last + 512 + ((word >>> 8) & 255)] ^
    TABLE[last + 256 + ((word >>> 16) & 255)] ^
    TABLE[last + (word >>> 24)]
  );
}

/** The checksum comes as a signed integer. */
export function crc32(bytes: Uint8Array): number {
  const view = viewOf(bytes);
  let crc = -1;
  let at = 0;
  for (; at + 8 <= bytes.length; at += 8)
    crc = remainderOf(crc ^ view.getInt32(at, true), 1024) ^ remainderOf(view.getInt32(at + 4, true), 0);
  for (; at < bytes.length; at++) crc = (crc >>> 8) ^ TABLE[(crc ^ bytes[at]) & 255];
  return ~crc;
}
