import { PageListLayout as List } from '../../bindings/generated.js';
import { tableRowsetOf } from '../../storage/coded-form.js';
import { isString, widthOf } from '../../types/sql-type.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { alignTo16, bitmapBytes, type Scratch } from '../../wasm/scratch.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import type { InputColumn } from './aggregate-layout.js';

/** A page starts with the address of the next. Then come each column's validity, the hashes, and each column's values. */
const HEADER_BYTES = 16;
/** Long strings are copied to blocks with this much room for each row of a page. */
const STRING_BYTES_PER_ROW = 16;

interface PageColumn extends InputColumn {
  readonly validityOffset: number;
  readonly dataOffset: number;
}

/** Where the parts of a page lie. */
export class PageLayout {
  readonly columns: readonly PageColumn[];
  readonly hashesOffset: number;
  readonly bytes: number;

  constructor(
    inputs: readonly InputColumn[],
    readonly capacity: number,
  ) {
    const validityBytes = alignTo16(bitmapBytes(capacity));
    this.hashesOffset = HEADER_BYTES + inputs.length * validityBytes;
    let end = this.hashesOffset + alignTo16(capacity * 4);
    this.columns = inputs.map((input, index) => {
      const dataOffset = end;
      end += alignTo16(capacity * widthOf(input.type));
      return { ...input, validityOffset: HEADER_BYTES + index * validityBytes, dataOffset };
    });
    this.bytes = end;
  }
}

/** The rows of one page. Each vector has the position that it had in the sink's input. */
export interface PageRows {
  readonly columns: readonly FlatVector[];
  readonly hashes: Pointer;
  readonly count: number;
}

/** The rows that one sink has yet to aggregate, by partition. The block at `address` has a `PageList` for each. */
export class RowPages {
  /** Whether any page points to strings that go when it does. Only the sink that appends knows this. */
  ownsStrings = false;
  /** How many bytes each partition holds. Only the sink that appends knows this too. */
  readonly heldBytes: number[];

  constructor(
    private readonly heap: Heap,
    private readonly layout: PageLayout,
    private readonly partitionCount: number,
    readonly address: Pointer,
  ) {
    this.heldBytes = new Array<number>(partitionCount).fill(0);
  }

  static allocate(heap: Heap, owner: Pointer, partitionCount: number): Pointer {
    return heap.allocateZeroed(owner, partitionCount * List.byteLength);
  }

  /** Copies each row to the partition of its hash, and returns the partitions that took more memory. */
  append(columns: readonly Vector[], hashes: Pointer, count: number, scratch: Scratch): Set<number> {
    const { heap, layout, address, partitionCount } = this;
    const { kernels } = heap;
    const grown = new Set<number>();
    const positions = scratch.allocate(count * 8);
    const assign = (first: number): number =>
      kernels.assignPositions(address, partitionCount, hashes, first, count, positions);
    for (let row = assign(0); row < count; row = assign(row)) grown.add(this.addPage(this.partitionOf(hashes, row)));
    kernels.scatterToPages(4, hashes, count, positions, layout.hashesOffset);
    for (const { column, type, validityOffset, dataOffset } of layout.columns) {
      const { data, validity } = columns[column].flat();
      const needsCopies = isString(type) && !tableRowsetOf(columns[column], heap);
      const values = needsCopies ? this.copyStrings(data, hashes, count, scratch, grown) : data;
      kernels.scatterToPages(widthOf(type), values, count, positions, dataOffset);
      if (validity) kernels.scatterNulls(validity, count, positions, validityOffset);
    }
    return grown;
  }

  /** A partition's rows, in the order of their arrival. */
  *read(partition: number): Generator<PageRows, void> {
    const { heap, layout } = this;
    const list = this.listOf(partition);
    for (let page = heap.get(list + List.firstPage); page !== 0; page = heap.get(page)) {
      const count = heap.get(page) === 0 ? heap.get(list + List.used) : layout.capacity;
      const columns: FlatVector[] = [];
      for (const { column, type, validityOffset, dataOffset } of layout.columns) {
        const hasNulls = heap.kernels.countBits(page + validityOffset, count) < count;
        columns[column] = new FlatVector(type, page + dataOffset, hasNulls ? page + validityOffset : 0);
      }
      yield { columns, hashes: page + layout.hashesOffset, count };
    }
  }

  /** Frees a partition's pages and their strings. */
  clear(partition: number): void {
    const list = this.listOf(partition);
    const firstPage = this.heap.get(list + List.firstPage);
    if (firstPage !== 0) this.heap.free(firstPage);
    this.heap.kernels.clearBytes(list, List.hasMergedGroups);
    this.heldBytes[partition] = 0;
  }

  /** Returns true just once for each partition: the caller must then merge the sink's earlier groups into it. */
  claimEarlierGroups(partition: number): boolean {
    return this.heap.atomicSwap(this.listOf(partition) + List.hasMergedGroups, 1) === 0;
  }

  private addPage(partition: number): number {
    const { heap, layout } = this;
    const list = this.listOf(partition);
    const lastPage = heap.get(list + List.lastPage);
    const page = this.allocateIn(partition, layout.bytes);
    heap.set(page, 0);
    heap.u8.fill(0xff, page + HEADER_BYTES, page + layout.hashesOffset);
    heap.set(lastPage === 0 ? list + List.firstPage : lastPage, page);
    heap.set(list + List.lastPage, page);
    heap.set(list + List.used, 0);
    heap.set(list + List.capacity, layout.capacity);
    return partition;
  }

  /** Returns views of the same strings, with the bytes of the long ones in their partitions. */
  private copyStrings(source: Pointer, hashes: Pointer, count: number, scratch: Scratch, grown: Set<number>): Pointer {
    const { heap, address, partitionCount } = this;
    const views = scratch.allocate(count * 16);
    heap.copy(views, source, count * 16);
    const move = (first: number): number =>
      heap.kernels.moveStringsToPartitions(address, partitionCount, hashes, first, count, views);
    for (let row = move(0); row < count; row = move(row)) {
      const partition = this.partitionOf(hashes, row);
      const bytes = heap.get(views + row * 16) + this.layout.capacity * STRING_BYTES_PER_ROW;
      const block = this.allocateIn(partition, bytes);
      heap.set(this.listOf(partition) + List.nextByte, block);
      heap.set(this.listOf(partition) + List.endOfBytes, block + bytes);
      this.ownsStrings = true;
      grown.add(partition);
    }
    return views;
  }

  /** A partition's first page owns the rest of its memory. */
  private allocateIn(partition: number, bytes: number): Pointer {
    this.heldBytes[partition] += bytes;
    return this.heap.allocate(this.heap.get(this.listOf(partition) + List.firstPage) || this.address, bytes);
  }

  private partitionOf(hashes: Pointer, row: number): number {
    return this.heap.get(hashes + row * 4) & (this.partitionCount - 1);
  }

  private listOf(partition: number): Pointer {
    return this.address + partition * List.byteLength;
  }
}
