import type { Heap, Pointer } from '../../wasm/heap.js';
import { bitmapBytes, type Scratch } from '../../wasm/scratch.js';
import type { FlatVector } from '../../wasm/vector.js';
import { type ArrowData, TypeId } from './arrow-shapes.js';

/** Words an error about a row of a slice. */
export type Blame = (row: number, problem: string) => Error;

/** Reads rows of a child of the slice's data. */
export type PartReader = (slice: DataSlice, position: number, first: number, count: number) => FlatVector;

export const OUTSIDE = 'lies outside its buffer: the Arrow data is damaged';

const NO_BYTES = new Uint8Array(0);

/** Some rows of Arrow data on their way into linear memory. Kernels check no bounds, so all that is copied is checked. */
export class DataSlice {
  readonly heap: Heap;
  readonly isAllNull: boolean;
  readonly validity: Pointer;

  constructor(
    readonly data: ArrowData,
    readonly first: number,
    readonly count: number,
    readonly scratch: Scratch,
    readonly blame: Blame,
    private readonly partReader?: PartReader,
  ) {
    this.heap = scratch.heap;
    this.isAllNull = data.type.typeId === TypeId.Null || data.nullCount === data.length;
    if (this.isAllNull) this.validity = scratch.allocateZeroed(bitmapBytes(count));
    else this.validity = data.nullCount === 0 ? 0 : this.copyBits(data.nullBitmap);
  }

  /** Throws for the offending row that a kernel has returned, unless that is -1. */
  check(row: number, problem: string): void {
    if (row >= 0) throw this.blame(row, problem);
  }

  copyBytes(buffer: ArrayBufferView | undefined, start: number, end: number): Pointer {
    const { buffer: whole, byteOffset, byteLength } = buffer ?? NO_BYTES;
    if (!(start >= 0 && start <= end && end <= byteLength)) {
      throw this.blame(0, `or a later one ${OUTSIDE}`);
    }
    const pointer = this.scratch.allocate(end - start);
    this.heap.u8.set(new Uint8Array(whole, byteOffset + start, end - start), pointer);
    return pointer;
  }

  copyValues(width: number): Pointer {
    return this.copyBytes(this.data.values, this.first * width, (this.first + this.count) * width);
  }

  copyBits(buffer: ArrayBufferView | undefined): Pointer {
    const start = this.data.offset + this.first;
    const unaligned = this.copyBytes(buffer, Math.floor(start / 8), Math.ceil((start + this.count) / 8));
    const bitmap = this.scratch.allocateBitmap(this.count);
    this.heap.kernels.copyBits(unaligned, start % 8, this.count, bitmap, 0);
    return bitmap;
  }

  readPart(position: number, first: number, count: number): FlatVector {
    return (this.partReader as PartReader)(this, position, first, count);
  }

  /** Integers at another width, which must hold them. */
  resize(source: Pointer, from: number, isSigned: boolean, to: number, count: number = this.count): Pointer {
    if (from === to) return source;
    const resized = this.scratch.allocate(count * to);
    this.heap.kernels.resizeIntegers(source, from, isSigned, count, resized, to);
    return resized;
  }
}
