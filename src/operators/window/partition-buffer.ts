import { BoundariesLayout as Lists, RowStart } from '../../bindings/generated.js';
import type { Batch } from '../../functions/window/window-rows.js';
import { RowBuffer } from '../../storage/row-buffer.js';
import { physicalOf } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';

/** Collects sorted rows, and notes where their partitions and groups of peers begin. */
export class PartitionBuffer {
  /** The address of a `Boundaries`. */
  readonly boundaries: Pointer;
  private readonly rows: RowBuffer;
  private readonly lastKeys: RowBuffer;
  private batchArena: Pointer = 0;
  /** The entries that each list has room for, by the list's field. */
  private readonly capacities: Record<number, number> = {};

  constructor(
    private readonly heap: Heap,
    owner: Pointer,
  ) {
    this.boundaries = heap.allocateZeroed(owner, Lists.byteLength);
    this.rows = new RowBuffer(heap, this.boundaries);
    this.lastKeys = new RowBuffer(heap, this.boundaries);
  }

  get rowCount(): number {
    return this.rows.rowCount;
  }

  /** Gives a `RowStart` for each of the next rows. Their keys are those of the partition, and then those of the order. */
  findStarts(keys: readonly Vector[], partitionKeyCount: number, count: number, scratch: Scratch): Pointer {
    const { heap, lastKeys } = this;
    const starts = scratch.allocateZeroed(count);
    const flatKeys = new Chunk(
      keys.map((key) => key.flat()),
      count,
    );
    if (lastKeys.rowCount === 0) heap.u8[starts] = RowStart.Partition;
    const last = lastKeys.rowCount === 0 ? flatKeys : lastKeys.view(scratch);
    keys.forEach((key, index) => {
      const { type, data, validity } = key.flat();
      const before = last.columns[index].flat();
      const start = index < partitionKeyCount ? RowStart.Partition : RowStart.Peers;
      heap.kernels.markRowStarts(physicalOf(type), data, validity, before.data, before.validity, count, start, starts);
    });
    lastKeys.clear();
    lastKeys.append(flatKeys, count - 1, 1);
    return starts;
  }

  /** Adds the chunk's rows from `first` up to `end`. */
  append(chunk: Chunk, starts: Pointer, first: number, end: number): void {
    const count = end - first;
    this.makeRoom(Lists.peers, Lists.peerCount, count);
    this.makeRoom(Lists.partitions, Lists.partitionCount, count);
    this.heap.kernels.extendBoundaries(this.boundaries, starts + first, this.rowCount, count);
    this.rows.append(chunk, first, count);
  }

  /** Valid until the buffer is cleared. */
  toBatch(query: Batch['query'], counters: Batch['counters']): Batch {
    const { heap, boundaries } = this;
    const arena = heap.createArena(boundaries);
    this.batchArena = arena;
    const rows = this.rows.view(new Scratch(heap, arena));
    return { rows, peers: heap.get(boundaries + Lists.peers), query, heap, arena, counters };
  }

  clear(): void {
    this.rows.clear();
    this.heap.free(this.batchArena);
    this.heap.set(this.boundaries + Lists.peerCount, 0);
    this.heap.set(this.boundaries + Lists.partitionCount, 0);
  }

  free(): void {
    this.heap.free(this.boundaries);
  }

  private makeRoom(listField: number, countField: number, added: number): void {
    const { heap, boundaries, capacities } = this;
    const count = heap.get(boundaries + countField);
    if (count + added < (capacities[listField] ?? 0)) return;
    capacities[listField] = 2 * (count + added);
    const old = heap.get(boundaries + listField);
    const list = heap.allocate(boundaries, capacities[listField] * 4);
    heap.copy(list, old, count * 4);
    if (old) heap.free(old);
    heap.set(boundaries + listField, list);
  }
}
