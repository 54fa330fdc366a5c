import { ZSTD_WRITTEN_BLOCK_BYTES, ZSTD_WRITTEN_WINDOW_LOG } from '../../bindings/generated.js';
import type { Heap } from '../../wasm/heap.js';
import { viewOf } from '../files/file-window.js';
import { withCopy } from './expander.js';
import { BlockKind, FRAME_MAGIC } from './zstd.js';

/** The frame has a window, and its content's size in four bytes. */
const FRAME_FLAGS = 0x80;
const HEADER_BYTES = 10;
const BLOCK_HEADER_BYTES = 3;

/** One frame. A block that would not shrink is stored as it is. */
export function compressZstd(content: Uint8Array, heap: Heap): Uint8Array {
  const blockCount = Math.ceil(content.length / ZSTD_WRITTEN_BLOCK_BYTES) || 1;
  const frame = new Uint8Array(HEADER_BYTES + blockCount * BLOCK_HEADER_BYTES + content.length);
  const view = viewOf(frame);
  view.setUint32(0, FRAME_MAGIC, true);
  frame.set([FRAME_FLAGS, (ZSTD_WRITTEN_WINDOW_LOG - 10) << 3], 4);
  view.setUint32(6, content.length, true);
  return withCopy(heap, content, (copy, { owner }) => {
    const room = heap.allocate(owner, heap.kernels.zstdEncoderBytes());
    const out = heap.allocate(owner, 3 * ZSTD_WRITTEN_BLOCK_BYTES);
    let at = HEADER_BYTES;
    for (let block = 0; block < blockCount; block++) {
      const start = block * ZSTD_WRITTEN_BLOCK_BYTES;
      const plain = content.subarray(start, start + ZSTD_WRITTEN_BLOCK_BYTES);
      const length = heap.kernels.compressZstdBlock(room, copy.start, start, start + plain.length, out);
      const [kind, bytes] =
        length < plain.length ? [BlockKind.Compressed, heap.u8.subarray(out, out + length)] : [BlockKind.Stored, plain];
      const header = (bytes.length << 3) | (kind << 1) | Number(block === blockCount - 1);
      frame.set([header, header >> 8, header >> 16], at);
      frame.set(bytes, at + BLOCK_HEADER_BYTES);
      at += BLOCK_HEADER_BYTES + bytes.length;
    }
    return frame.subarray(0, at);
  });
}
