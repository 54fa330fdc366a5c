import type { Heap } from '../../wasm/heap.js';
import type { Span } from '../compression/expander.js';
import type { ChunkPlan, Window } from './chunk-plan.js';
import { type Arrival, type GroupContext, READ_SPARE_BYTES, type Reading } from './reading.js';

interface OwnWindow extends Window {
  readonly arrival?: Arrival;
}

/** The bytes of a column chunk, from its start onward. Most often they have all been read ahead. */
export class ChunkBytes {
  private readonly heap: Heap;
  private readonly windows: OwnWindow[];

  /** About `windowBytes` are held at a time, unless a page is longer. */
  constructor(
    private readonly plan: ChunkPlan,
    private readonly windowBytes: number,
    private readonly context: GroupContext,
  ) {
    this.heap = context.expander.heap;
    this.windows = [...plan.windows];
  }

  /** Whether no read is under way. */
  get isSettled(): boolean {
    return this.windows.every(({ arrival }) => !arrival || arrival());
  }

  /** Asks for the first bytes if they were not read ahead, so that several chunks can wait together. */
  prefetch(): void {
    if (this.windows.length === 0) this.addWindow(this.plan.ranges[0].start, 1);
  }

  /**
   * Gives at least `length` bytes from this position of the file on. They are valid until a later position is asked
   * for.
   */
  *from(position: number, length: number): Reading<Span> {
    const { windows } = this;
    if (!(length >= 0 && position + length <= this.context.fileSize)) throw new Error('it is cut off or damaged');
    for (;;) {
      const first = windows.at(0);
      if (first?.arrival && !first.arrival()) yield first.arrival;
      if (first && position >= first.start && position + length <= first.end)
        return { start: first.block + position - first.start, length: first.end - position };
      if (first && first.end <= position) this.heap.free((windows.shift() as Window).block);
      else this.addWindow(position, length);
    }
  }

  /** Adds a window, which takes over what the first window has from `start` on. */
  private addWindow(start: number, length: number): void {
    const { heap, windows, context } = this;
    const wantedEnd = this.plan.ranges.find((range) => range.start <= start && start < range.end)?.end ?? 0;
    const end = Math.max(start + length, Math.min(start + this.windowBytes, wantedEnd));
    const block = heap.allocate(context.arena, end - start + READ_SPARE_BYTES);
    const old = windows.length > 0 && windows[0].start <= start ? windows.shift() : undefined;
    const kept = old ? old.end - start : 0;
    if (old) {
      heap.copy(block, old.block + start - old.start, kept);
      heap.free(old.block);
    }
    windows.unshift({ start, end, block, arrival: context.fetch(start + kept, end - start - kept, block + kept) });
  }
}
