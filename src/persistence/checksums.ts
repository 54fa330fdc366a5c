import { XXHASH_STRIPE_BYTES } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';

/** Bytes pass through a block of this size, which stays in the cache. */
const WINDOW_BYTES = 2 ** 14;

/** Takes the next piece, and gives the checksum of all so far. Only the last piece may end within a stripe. */
export type RunningChecksum = (piece: Uint8Array) => bigint;

/** Computes the file's checksums, which are xxHash64. It has its own memory, so a commit can be logged when none is free. */
export class Checksums {
  private readonly lanes: Pointer;

  constructor(private readonly heap: Heap) {
    this.lanes = heap.allocate(0, XXHASH_STRIPE_BYTES + WINDOW_BYTES);
  }

  free(): void {
    this.heap.free(this.lanes);
  }

  of(bytes: Uint8Array): bigint {
    return this.continueWith(bytes, 0);
  }

  start(): RunningChecksum {
    const { heap, lanes } = this;
    let state = new Uint8Array(0);
    let length = 0;
    return (piece) => {
      heap.u8.set(state, lanes);
      const checksum = this.continueWith(piece, length);
      state = heap.u8.slice(lanes, lanes + XXHASH_STRIPE_BYTES);
      length += piece.length;
      return checksum;
    };
  }

  private continueWith(bytes: Uint8Array, earlier: number): bigint {
    const { heap, lanes } = this;
    const window = lanes + XXHASH_STRIPE_BYTES;
    for (let start = 0; ; start += WINDOW_BYTES) {
      const piece = bytes.subarray(start, start + WINDOW_BYTES);
      heap.u8.set(piece, window);
      const checksum = heap.kernels.xxhash64(window, piece.length, lanes, earlier + start);
      if (start + WINDOW_BYTES >= bytes.length) return checksum;
    }
  }
}
