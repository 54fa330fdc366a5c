import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';

const NO_BYTES = new Uint8Array(0);
/** Batches differ a little in size, and one that outgrows its room is copied twice. */
const SPARE_SHARE = 1 / 16;
/** V8 copies out of shared memory a byte at a time, unless the source and the target are aligned alike in such words. */
const WORD_BYTES = 8;

/** One buffer of an Arrow column, growing outside linear memory. It holds either bytes or bits. */
export class OutputBuffer {
  byteLength = 0;
  private bytes = NO_BYTES;
  /** A little more than the last batch, which the next is likely to match. */
  private expectedBytes = 0;

  constructor(private readonly heap: Heap) {}

  append(bytes: Pointer, byteLength: number, scratch: Scratch): void {
    const needed = this.byteLength + byteLength;
    if (needed > this.bytes.length) {
      const grown = new Uint8Array(Math.max(needed, this.bytes.length * 2, this.expectedBytes));
      grown.set(this.bytes);
      this.bytes = grown;
    }
    let source = bytes;
    if ((source - this.byteLength) % WORD_BYTES !== 0) {
      source = scratch.allocate(byteLength + WORD_BYTES) + (this.byteLength % WORD_BYTES);
      this.heap.copy(source, bytes, byteLength);
    }
    this.bytes.set(this.heap.u8.subarray(source, source + byteLength), this.byteLength);
    this.byteLength = needed;
  }

  /** Puts `count` bits after the `at` that are there. A source of 0 sets them all. */
  appendBits(source: Pointer, count: number, at: number, scratch: Scratch): void {
    const keptBits = at & 7;
    const bitCount = keptBits + count;
    const joined = scratch.allocateBitmap(bitCount);
    if (keptBits > 0) this.heap.u8[joined] = this.bytes[--this.byteLength];
    this.heap.kernels.copyBits(source, 0, count, joined, keptBits);
    // Bits past the last row are cleared, so that equal results are equal bytes.
    if (bitCount & 7) this.heap.u8[joined + (bitCount >>> 3)] &= (1 << (bitCount & 7)) - 1;
    this.append(joined, (bitCount + 7) >>> 3, scratch);
  }

  /** Hands the bytes over, and starts again. They are copied only if over an eighth would be wasted. */
  take(): Uint8Array {
    const { bytes, byteLength } = this;
    this.bytes = NO_BYTES;
    this.byteLength = 0;
    this.expectedBytes = Math.floor(byteLength * (1 + SPARE_SHARE));
    if (byteLength === 0) return new Uint8Array(0);
    if (bytes.length === byteLength) return bytes;
    return bytes.length - byteLength > byteLength / 8 ? bytes.slice(0, byteLength) : bytes.subarray(0, byteLength);
  }
}
