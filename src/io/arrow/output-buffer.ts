import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';

const NO_BYTES = new Uint8Array(0);

/** One buffer of an Arrow column, growing outside linear memory. It holds either bytes or bits. */
export class OutputBuffer {
  byteLength = 0;
  private bytes = NO_BYTES;
  /** The size of the last batch, which the next is likely to match. */
  private expectedBytes = 0;

  constructor(private readonly heap: Heap) {}

  append(source: Pointer, byteLength: number): void {
    const needed = this.byteLength + byteLength;
    if (needed > this.bytes.length) {
      const grown = new Uint8Array(Math.max(needed, this.bytes.length * 2, this.expectedBytes));
      grown.set(this.bytes);
      this.bytes = grown;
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
    this.append(joined, (bitCount + 7) >>> 3);
  }

  /** Hands the bytes over, and starts again. They are copied only if over an eighth would be wasted. */
  take(): Uint8Array {
    const { bytes, byteLength } = this;
    this.bytes = NO_BYTES;
    this.byteLength = 0;
    this.expectedBytes = byteLength;
    if (byteLength === 0) return new Uint8Array(0);
    if (bytes.length === byteLength) return bytes;
    return bytes.length - byteLength > byteLength / 8 ? bytes.slice(0, byteLength) : bytes.subarray(0, byteLength);
  }
}
