import type { Heap, Pointer } from '../../wasm/heap.js';
import { wordLayout } from '../../wasm/word-layout.js';

/**
 * In memory this is followed by an `Entry` for each sink, and a `Partition` for each partition. The counts are how the
 * drivers share the work out.
 */
const Header = wordLayout('sinkCount', 'sinksDone', 'splitsTaken', 'splitsDone', 'morselsTaken', 'driversClosed');
const Entry = wordLayout('aggregation', 'split', 'pages');
const Partition = wordLayout('lock', 'aggregation');

type Count = Exclude<keyof typeof Header, 'byteLength' | 'sinkCount'>;
type Part = Exclude<keyof typeof Entry, 'byteLength'>;

/** What the sinks hand to the source: a block that lists their aggregations and the partitions, and owns them. */
export class Partials {
  constructor(
    private readonly heap: Heap,
    readonly address: Pointer,
  ) {}

  static allocate(heap: Heap, owner: Pointer, sinkCount: number, partitionCount: number): Pointer {
    const bytes = Header.byteLength + sinkCount * Entry.byteLength + partitionCount * Partition.byteLength;
    const address = heap.allocateZeroed(owner, bytes);
    heap.set(address + Header.sinkCount, sinkCount);
    return address;
  }

  get sinkCount(): number {
    return this.heap.get(this.address + Header.sinkCount);
  }

  set(part: Part, sink: number, address: Pointer): void {
    this.heap.atomicSet(this.fieldOf(part, sink), address);
  }

  get(part: Part, sink: number): Pointer {
    return this.heap.atomicGet(this.fieldOf(part, sink));
  }

  list(part: Part): Pointer[] {
    const addresses: Pointer[] = [];
    for (let sink = 0; sink < this.sinkCount; sink++) addresses.push(this.get(part, sink));
    return addresses;
  }

  /** Whether any sink has had so many groups that it turned to the partitioned table. */
  get hasPages(): boolean {
    return this.list('pages').some((pages) => pages !== 0);
  }

  /** The address of the partition's aggregation, or 0 while it has none. */
  partitionAt(partition: number): Pointer {
    return this.heap.atomicGet(this.entryOf(partition) + Partition.aggregation);
  }

  setPartition(partition: number, aggregation: Pointer): void {
    this.heap.atomicSet(this.entryOf(partition) + Partition.aggregation, aggregation);
  }

  tryLock(partition: number): boolean {
    return this.heap.atomicSwap(this.entryOf(partition) + Partition.lock, 1) === 0;
  }

  unlock(partition: number): void {
    this.heap.atomicSet(this.entryOf(partition) + Partition.lock, 0);
  }

  count(count: Count): number {
    return this.heap.atomicGet(this.address + Header[count]);
  }

  /** Adds one, and returns the count from before. */
  increment(count: Count): number {
    return this.heap.atomicAdd(this.address + Header[count], 1);
  }

  /** The last of the source's drivers to leave frees it all: the rest of the query may run for long. */
  leave(dop: number): void {
    if (this.increment('driversClosed') === dop - 1) this.heap.free(this.address);
  }

  private entryOf(partition: number): Pointer {
    return this.address + Header.byteLength + this.sinkCount * Entry.byteLength + partition * Partition.byteLength;
  }

  private fieldOf(part: Part, sink: number): Pointer {
    return this.address + Header.byteLength + sink * Entry.byteLength + Entry[part];
  }
}
