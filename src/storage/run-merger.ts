import { MergeLayout, MergeRunLayout } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { ByteSpace } from './key-codec.js';

export interface RunWindow {
  readonly keys: Pointer;
  readonly refs: Pointer;
  readonly count: number;
}

export interface SortedRun {
  readonly isDone: boolean;
  /** The next rows, valid until the next call. A bounded step, which may find none. */
  nextWindow(): RunWindow | undefined;
}

/** Feeds the windows of sorted runs to the loser tree. Equal keys leave in the order of their runs. */
export class RunMerger {
  isDone: boolean;
  private readonly merge: Pointer;
  /** The runs that need a window before the merge can go on. */
  private readonly starved: number[];
  private hasStarted = false;

  constructor(
    private readonly heap: Heap,
    space: ByteSpace,
    private readonly runs: readonly SortedRun[],
    private readonly isWide: boolean,
  ) {
    this.isDone = runs.length === 0;
    this.starved = [...runs.keys()];
    this.merge = space.allocate(MergeLayout.byteLength);
    heap.set(this.merge + MergeLayout.runCount, runs.length);
    heap.set(this.merge + MergeLayout.runs, space.allocate(runs.length * MergeRunLayout.byteLength));
    heap.set(this.merge + MergeLayout.nodes, space.allocate(runs.length * 8));
  }

  /** One bounded step. Writes the next keys and refs, and returns how many, which may be none before the end. */
  next(capacity: number, keys: Pointer, refs: Pointer): number {
    const { heap, merge, starved } = this;
    if (starved.length > 0 && this.feed(starved[starved.length - 1])) starved.pop();
    if (starved.length > 0) return 0;
    if (!this.hasStarted) heap.kernels.startMerge(this.isWide, merge);
    this.hasStarted = true;

    const count = heap.kernels.mergeRuns(this.isWide, merge, capacity, keys, refs);
    this.isDone = count === 0;
    const lastRun = heap.get(merge + MergeLayout.lastRun);
    const window = this.windowOf(lastRun);
    if (heap.get(window + MergeRunLayout.position) === heap.get(window + MergeRunLayout.end)) starved.push(lastRun);
    return count;
  }

  private windowOf(run: number): Pointer {
    return this.heap.get(this.merge + MergeLayout.runs) + run * MergeRunLayout.byteLength;
  }

  /** Returns whether the run now has rows or has ended. */
  private feed(run: number): boolean {
    const source = this.runs[run];
    const next = source.isDone ? undefined : source.nextWindow();
    const window = this.windowOf(run);
    this.heap.set(window + MergeRunLayout.keys, next?.keys ?? 0);
    this.heap.set(window + MergeRunLayout.refs, next?.refs ?? 0);
    this.heap.set(window + MergeRunLayout.position, 0);
    this.heap.set(window + MergeRunLayout.end, next?.count ?? 0);
    return next !== undefined || source.isDone;
  }
}
