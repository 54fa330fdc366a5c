import { WeightLayout } from '../../bindings/generated.js';
import type { Column } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { ChunkReader, ReadRequest } from '../../wasm/chunk-reader.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { readerOf } from '../../wasm/reader-of.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';
import type { RecordLayout } from '../aggregate/group-table.js';
import { gatherRecords, type Records } from '../aggregate/records.js';
import type { Kept, SignedRows } from './kept.js';
import { KeptTable } from './kept-table.js';

/**
 * Rows or groups, which are read in their order of arrival. A record is its keys, then its `Weight`, and then whatever
 * else it needs.
 */
export abstract class KeptRecords implements Kept {
  readonly columns: readonly Column[] = [];
  isTouched = false;
  /** This arena owns all the memory. */
  protected readonly arena: Pointer;
  protected readonly table: KeptTable;
  protected readonly weightOffset: number;
  /** The addresses of the records to be read. */
  protected list: Pointer = 0;
  protected listedCount = 0;
  /** Whether it has had all the rows that it is built from. */
  protected isLoaded = false;
  private capacity = 0;
  private settledCount = 0;
  private mayHaveLeavers = false;

  constructor(
    protected readonly heap: Heap,
    owner: Pointer,
    protected readonly layout: RecordLayout,
  ) {
    this.arena = heap.createArena(owner);
    this.table = new KeptTable(heap, layout, this.arena);
    this.weightOffset = layout.keys.bytes;
  }

  get estimatedRows(): number {
    return this.listedCount;
  }

  abstract add(rows: SignedRows): Steps;

  abstract settle(): number | undefined;

  protected abstract read(records: Records, columns: readonly number[], scratch: Scratch): Vector[];

  open({ columns }: ReadRequest): ChunkReader {
    return readerOf(this.listedCount, (first, count, scratch) => {
      const records = gatherRecords({ addresses: this.list + first * 4, count }, this.layout.stride, scratch);
      return this.read(records, columns, scratch);
    });
  }

  free(): void {
    this.heap.free(this.arena);
  }

  /** Weighs each row into its record, and lists the records of those that come. */
  protected enter(records: Pointer, signs: Pointer, count: number, areGroups: boolean): void {
    this.reserve(count);
    const end = this.list + this.listedCount * 4;
    this.listedCount += this.heap.kernels.listArrivals(records, this.weightOffset, signs, count, areGroups, end);
    this.mayHaveLeavers ||= signs !== 0;
    this.isTouched = true;
  }

  protected settleList(): void {
    if (this.mayHaveLeavers)
      this.listedCount = this.heap.kernels.dropLeavers(
        this.list,
        this.weightOffset,
        this.settledCount,
        this.listedCount,
      );
    this.settledCount = this.listedCount;
    this.mayHaveLeavers = false;
    this.isLoaded = true;
  }

  protected recordAt(position: number): Pointer {
    return this.heap.get(this.list + position * 4);
  }

  protected weightAt(position: number): number {
    return Number(this.heap.getInt64(this.recordAt(position) + this.weightOffset + WeightLayout.rows));
  }

  protected reserve(count: number): void {
    const { heap, list, listedCount } = this;
    if (listedCount + count <= this.capacity) return;
    this.capacity = 2 * (listedCount + count);
    this.list = heap.allocate(this.arena, this.capacity * 4);
    if (!list) return;
    heap.copy(this.list, list, listedCount * 4);
    heap.free(list);
  }
}
