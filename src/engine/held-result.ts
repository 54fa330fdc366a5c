import { arrowWidthOf } from '../io/arrow/column-writer.js';
import type { ResultConsumer } from '../pipeline/caller.js';
import { type Column, isNested, isString, isStruct, type SqlType, traitsOf } from '../types/sql-type.js';
import type { JsForm } from '../types/type-traits.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Heap } from '../wasm/heap.js';
import { lengthsOf, offsetsOfLengths, unpackLists } from '../wasm/lists.js';
import { outOfMemory } from '../wasm/memory-errors.js';
import type { Scratch } from '../wasm/scratch.js';
import { fieldAt } from '../wasm/structs.js';
import type { FlatVector } from '../wasm/vector.js';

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

/** Only strings, and so nested values, differ in size. Other values are counted without being read. */
function bytesOf(type: SqlType, count: number, read: () => FlatVector, cost: ResultCost, scratch: Scratch): number {
  const own = count * cost.perValue(type);
  if (!isString(type)) return own;
  const vector = read();
  if (!isNested(type))
    return own + cost.perTextByte * scratch.heap.kernels.packedStringBytes(vector.data, vector.validity, count);
  if (isStruct(type)) {
    return type.fields.reduce(
      (sum, field, position) =>
        sum + bytesOf(field.type, count, () => fieldAt(vector, position, count, scratch), cost, scratch),
      own,
    );
  }
  const { elementCount } = offsetsOfLengths(lengthsOf(vector, count, scratch), count, scratch);
  // Arrow gives a NULL array its elements too.
  const padding = type.size ? (count * type.size - elementCount) * cost.perValue(type.element) : 0;
  return (
    own +
    padding +
    bytesOf(type.element, elementCount, () => unpackLists(vector, count, scratch).elements, cost, scratch)
  );
}

/** What a row takes but for the columns whose values differ in size. */
interface RowCost {
  readonly cost: ResultCost;
  readonly rowBytes: number;
  readonly variableColumns: readonly number[];
}

/** A kept plan gives the same columns for each run, and mostly in the same form. */
const rowCosts = new WeakMap<readonly Column[], RowCost>();

function rowCostOf(columns: readonly Column[], cost: ResultCost): RowCost {
  const known = rowCosts.get(columns);
  if (known?.cost === cost) return known;
  const rowCost = {
    cost,
    rowBytes: columns.reduce((bytes, { type }) => bytes + (isString(type) ? 0 : cost.perValue(type)), cost.perRow),
    variableColumns: columns.flatMap(({ type }, position) => (isString(type) ? position : [])),
  };
  rowCosts.set(columns, rowCost);
  return rowCost;
}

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
        this.count(columns, chunk, scratch);
        writer.append(chunk, scratch);
      },
    };
  }

  release(): void {
    if (this.reservedBytes > 0 && !this.heap?.isRetired) this.heap?.kernels.unreserveBytes(this.reservedBytes);
    this.bytes = this.reservedBytes = 0;
    this.heap = undefined;
  }

  /** Counts bytes for a writer that knows its own size. */
  add(bytes: number, scratch: Scratch): void {
    this.heap = scratch.heap;
    this.bytes += bytes;
    if (this.bytes - this.reservedBytes < MIN_RESERVED_BYTES) return;
    if (this.bytes > this.maxBytes)
      throw outOfMemory(`the rows need over ${this.maxBytes} bytes of the JavaScript heap. Use query or stream`);
    scratch.heap.reserve(scratch.owner, this.bytes - this.reservedBytes);
    this.reservedBytes = this.bytes;
  }

  private count(columns: readonly Column[], { columns: vectors, rowCount }: Chunk, scratch: Scratch): void {
    const { cost } = this;
    const { rowBytes, variableColumns } = rowCostOf(columns, cost);
    let bytes = rowCount * rowBytes;
    for (let index = 0; index < variableColumns.length; index++) {
      const position = variableColumns[index];
      bytes += bytesOf(columns[position].type, rowCount, () => vectors[position].flat(), cost, scratch);
    }
    this.add(bytes, scratch);
  }
}
