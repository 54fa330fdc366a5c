import { arrowWidthOf } from '../io/arrow/column-writer.js';
import type { ResultConsumer } from '../pipeline/caller.js';
import { type Column, isString, type SqlType, traitsOf } from '../types/sql-type.js';
import type { JsForm } from '../types/type-traits.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { outOfMemory } from '../wasm/memory-errors.js';

/** Less than this is not worth the heap's lock, so a small result never takes it. */
const MIN_RESERVED_BYTES = 65_536;

/** About how many bytes a form of result takes. */
export interface ResultCost {
  readonly perRow: number;
  readonly perTextByte: number;
  perValue(type: SqlType): number;
}

export function arrowCost(copies: number): ResultCost {
  return { perRow: 0, perTextByte: copies, perValue: (type) => copies * arrowWidthOf(type) };
}

/** The bytes that a value takes in V8: a field of 8, and what it points at. */
const OBJECT_VALUE_BYTES: Readonly<Record<JsForm, number>> = {
  boolean: 8,
  int32: 8,
  int64: 24,
  decimal: 24,
  double: 24,
  string: 32,
  text: 64,
  date: 120,
  bytes: 200,
  nested: 64,
};

export const OBJECT_COST: ResultCost = {
  perRow: 64,
  perTextByte: 1,
  perValue: (type) => OBJECT_VALUE_BYTES[traitsOf(type).js],
};

/** Counts a result that is collected whole against `memoryLimit`, until its call ends. */
export class HeldResult {
  private heap?: Heap;
  private bytes = 0;
  private reservedBytes = 0;

  /** A host whose own heap is full ends the process, so objects must stay under `maxBytes` too. */
  constructor(
    private readonly cost: ResultCost,
    private readonly maxBytes: number = Infinity,
  ) {}

  /** Each chunk is counted before it is copied. */
  counting(heap: Heap, columns: readonly Column[], writer: ResultConsumer): ResultConsumer {
    this.heap = heap;
    return {
      append: (chunk, scratch): void => {
        this.count(heap, scratch.owner, columns, chunk);
        writer.append(chunk, scratch);
      },
    };
  }

  release(): void {
    if (this.reservedBytes > 0 && !this.heap?.isRetired) this.heap?.kernels.unreserveBytes(this.reservedBytes);
    this.bytes = this.reservedBytes = 0;
    this.heap = undefined;
  }

  private count(heap: Heap, owner: Pointer, columns: readonly Column[], { columns: vectors, rowCount }: Chunk): void {
    const { perRow, perValue, perTextByte } = this.cost;
    this.bytes += rowCount * perRow;
    for (let position = 0; position < columns.length; position++) {
      const { type } = columns[position];
      this.bytes += rowCount * perValue(type);
      if (!isString(type)) continue;
      const { data, validity } = vectors[position].flat();
      this.bytes += perTextByte * heap.kernels.packedStringBytes(data, validity, rowCount);
    }
    if (this.bytes - this.reservedBytes < MIN_RESERVED_BYTES) return;
    if (this.bytes > this.maxBytes)
      throw outOfMemory(`the rows need over ${this.maxBytes} bytes of the JavaScript heap. Use query or stream`);
    heap.reserve(owner, this.bytes - this.reservedBytes);
    this.reservedBytes = this.bytes;
  }
}
