import type { Heap, Pointer } from '../../wasm/heap.js';
import { wordLayout } from '../../wasm/word-layout.js';

/**
 * In memory this is followed by an `Entry` for each sink. The counts are how the source's drivers share the work out.
 */
const Header = wordLayout('sinkCount', 'splitsTaken', 'splitsDone', 'morselsTaken', 'driversClosed');
const Entry = wordLayout('aggregation', 'split');

type Count = Exclude<keyof typeof Header, 'byteLength' | 'sinkCount'>;
type Part = Exclude<keyof typeof Entry, 'byteLength'>;

/** What the sinks hand to the source: a block that lists their aggregations, and owns them. */
export class Partials {
  constructor(
    private readonly heap: Heap,
    readonly address: Pointer,
  ) {}

  static allocate(heap: Heap, owner: Pointer, sinkCount: number): Pointer {
    const address = heap.allocateZeroed(owner, Header.byteLength + sinkCount * Entry.byteLength);
    heap.set(address + Header.sinkCount, sinkCount);
    return address;
  }

  get sinkCount(): number {
    return this.heap.get(this.address + Header.sinkCount);
  }

  set(part: Part, sink: number, address: Pointer): void {
    this.heap.atomicSet(this.fieldOf(part, sink), address);
  }

  list(part: Part): Pointer[] {
    return Array.from({ length: this.sinkCount }, (_, sink) => this.heap.atomicGet(this.fieldOf(part, sink)));
  }

  count(count: Count): number {
    return this.heap.atomicGet(this.address + Header[count]);
  }

  /** Returns the count from before. */
  increment(count: Count): number {
    return this.heap.atomicAdd(this.address + Header[count], 1);
  }

  /** The last of the source's drivers to leave frees it all: the rest of the query may run for long. */
  leave(dop: number): void {
    if (this.increment('driversClosed') === dop - 1) this.heap.free(this.address);
  }

  private fieldOf(part: Part, sink: number): Pointer {
    return this.address + Header.byteLength + sink * Entry.byteLength + Entry[part];
  }
}
