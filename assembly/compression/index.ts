export { crc32, startCrc32 } from './crc32';
export { inflateBlock } from './inflate';
export { expandLz4 } from './lz4';
export { expandSnappy, SNAPPY_ROOM_BYTES } from './snappy';
export { xxhash32 } from './xxhash';
export { expandZstdBlock, startZstdFrame, zstdRoomBytes } from './zstd';
export { compressZstdBlock, zstdEncoderBytes } from './zstd-encoder';
