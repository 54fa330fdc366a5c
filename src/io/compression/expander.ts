import { CRC_ROOM_BYTES, ExpansionLayout, StepOutcome } from '../../bindings/generated.js';
import type { Steps } from '../../types/steps.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { viewOf } from '../files/file-window.js';

/** Bytes in linear memory. */
export interface Span {
  readonly start: Pointer;
  readonly length: number;
}

export function spanAfter({ start, length }: Span, skipped: number): Span {
  return { start: start + skipped, length: length - skipped };
}

export function damagedData(): Error {
  return new Error('its compressed data is damaged');
}

export function wrongChecksum(): Error {
  return new Error('its compressed data does not match its checksum');
}

/** What the codecs work with, for one piece of data at a time. assembly/compression/expansion.ts describes `state`. */
export class Expander {
  readonly state: Pointer;
  /** Room for a codec's tables. */
  readonly scratch: Scratch;
  private crcRoom: Pointer = 0;

  constructor(
    readonly heap: Heap,
    private readonly owner: Pointer,
  ) {
    this.state = heap.allocate(owner, ExpansionLayout.byteLength);
    this.scratch = new Scratch(heap, owner);
  }

  /** Where the input goes on. */
  get input(): Pointer {
    return this.heap.get(this.state + ExpansionLayout.input);
  }

  /** Where the next byte is written. */
  get output(): Pointer {
    return this.heap.get(this.state + ExpansionLayout.output);
  }

  get bytesLeft(): number {
    return this.heap.get(this.state + ExpansionLayout.outputEnd) - this.output;
  }

  start({ start, length }: Span): void {
    this.scratch.reset();
    this.heap.set(this.state + ExpansionLayout.output, start);
    this.heap.set(this.state + ExpansionLayout.outputEnd, start + length);
    this.startFrame();
  }

  /** No match may reach back before here. Gives that place. */
  startFrame(): Pointer {
    this.heap.set(this.state + ExpansionLayout.outputStart, this.output);
    return this.output;
  }

  setInput({ start, length }: Span): void {
    if (length < 0) throw damagedData();
    this.heap.set(this.state + ExpansionLayout.input, start);
    this.heap.set(this.state + ExpansionLayout.inputEnd, start + length);
  }

  /** Takes a kernel's steps over the input. */
  *run(input: Span, step: (state: Pointer) => number): Steps {
    this.setInput(input);
    for (let outcome = step(this.state); outcome !== StepOutcome.Finished; outcome = step(this.state)) {
      if (outcome === StepOutcome.Damaged) throw damagedData();
      yield;
    }
  }

  /** Gives the place of the next bytes of the output, for the caller to write. */
  take(length: number): Pointer {
    const { output } = this;
    if (length > this.bytesLeft) throw damagedData();
    this.heap.set(this.state + ExpansionLayout.output, output + length);
    return output;
  }

  append({ start, length }: Span): void {
    this.heap.copy(this.take(length), start, length);
  }

  /** An unsigned number of up to 6 bytes, which must lie within the span. */
  numberAt({ start, length }: Span, offset: number, width: number): number {
    if (!(offset >= 0 && offset + width <= length)) throw damagedData();
    let number = 0;
    for (let byte = width - 1; byte >= 0; byte--) number = number * 256 + this.heap.u8[start + offset + byte];
    return number;
  }

  /** The view is valid until memory is next allocated. */
  viewOf({ start, length }: Span): DataView {
    return viewOf(this.heap.u8.subarray(start, start + length));
  }

  /** The checksum comes as a signed integer. */
  crc32({ start, length }: Span): number {
    const { heap } = this;
    if (!this.crcRoom) {
      this.crcRoom = heap.allocate(this.owner, CRC_ROOM_BYTES);
      heap.kernels.startCrc32(this.crcRoom);
    }
    return heap.kernels.crc32(this.crcRoom, start, length);
  }
}

/** Lends the work a copy of bytes that JavaScript holds, and frees all that it allocates with the scratch space. */
export function withCopy<Result>(
  heap: Heap,
  bytes: Uint8Array,
  work: (copy: Span, scratch: Scratch) => Result,
): Result {
  if (heap.isRetired) throw new Error('the database is closed');
  const start = heap.allocate(0, bytes.length);
  try {
    heap.u8.set(bytes, start);
    return work({ start, length: bytes.length }, new Scratch(heap, start));
  } finally {
    heap.free(start);
  }
}
