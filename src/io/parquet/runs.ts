import { RunCursorLayout } from '../../bindings/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Span } from '../compression/expander.js';
import { damagedPage } from './reading.js';

/** A place in a stream of repeated and bit-packed runs, whose numbers are below a limit. */
export class Runs {
  private readonly cursor: Pointer;

  constructor(
    { start, length }: Span,
    bitWidth: number,
    private readonly limit: number,
    storage: Scratch,
  ) {
    const { heap } = storage;
    if (bitWidth > 32) throw damagedPage();
    this.cursor = storage.allocateZeroed(RunCursorLayout.byteLength);
    heap.set(this.cursor + RunCursorLayout.at, start);
    heap.set(this.cursor + RunCursorLayout.end, start + Math.max(length, 0));
    heap.set(this.cursor + RunCursorLayout.bitWidth, bitWidth);
  }

  static ofLevels(bytes: Span, highest: number, storage: Scratch): Runs {
    return new Runs(bytes, 32 - Math.clz32(highest), highest + 1, storage);
  }

  /** Plain booleans are one bit-packed run without a header. */
  static ofBits(bytes: Span, storage: Scratch): Runs {
    const runs = new Runs(bytes, 1, 2, storage);
    storage.heap.set(runs.cursor + RunCursorLayout.at, bytes.start + bytes.length);
    storage.heap.set(runs.cursor + RunCursorLayout.packed, bytes.start);
    storage.heap.set(runs.cursor + RunCursorLayout.left, Math.min(bytes.length * 8, 2 ** 31));
    return runs;
  }

  /** The next numbers, in 32 bits each. */
  read(count: number, scratch: Scratch): Pointer {
    const numbers = scratch.allocate(count * 4);
    if (!scratch.heap.kernels.readRuns(this.cursor, this.limit, count, numbers)) throw damagedPage();
    return numbers;
  }

  /** Writes the next numbers, which have one bit, to the bitmap. Gives how many are 1. */
  readBits(count: number, bitmap: Pointer, { heap }: Scratch): number {
    const setCount = heap.kernels.readPresence(this.cursor, count, bitmap);
    if (setCount < 0) throw damagedPage();
    return setCount;
  }
}
