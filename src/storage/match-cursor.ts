import { IndexRunLayout, MatchCursorLayout, ProbedRunLayout } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { REF_BYTES } from './row-ref.js';

/** What a batch of lookups found in one rowset. */
export interface ProbedRun {
  readonly rowset: Pointer;
  readonly deletes: Pointer;
  /** The index that `ranges` are positions in. */
  readonly index: Pointer;
  readonly ranges: Pointer;
}

/** Pairs of a lookup's number and the ref of a row that it found, in the order of the lookups. */
export interface Matches {
  readonly lookups: Pointer;
  readonly refs: Pointer;
  readonly count: number;
}

export interface MatchOptions {
  /** A byte for each lookup, which the caller sets to 1 once it wants no more of its matches. */
  readonly satisfied?: Pointer;
  readonly firstMatchOnly?: boolean;
  /** Goes over the lookups in rounds, with one match for each and then ever more, since the first often satisfies. */
  readonly inRounds?: boolean;
}

/** More than a rowset holds, with room to add a chunk's rows in 32 bits. */
const ALL_MATCHES = 2 ** 31;
const GROWTH_OF_ROUNDS = 8;

/** Hands out a batch's matches in pieces, and can stop and resume inside one lookup's matches. */
export class MatchCursor {
  protected readonly heap: Heap;
  protected readonly cursor: Pointer;
  private readonly inRounds: boolean;

  constructor(
    runs: readonly ProbedRun[],
    private readonly lookupCount: number,
    scratch: Scratch,
    { satisfied = 0, firstMatchOnly = false, inRounds = false }: MatchOptions = {},
  ) {
    const { heap } = scratch;
    this.heap = heap;
    this.inRounds = inRounds;
    this.cursor = scratch.allocate(MatchCursorLayout.byteLength + runs.length * ProbedRunLayout.byteLength);
    let run = this.cursor + MatchCursorLayout.byteLength;
    heap.set(this.cursor + MatchCursorLayout.runs, run);
    heap.set(this.cursor + MatchCursorLayout.runCount, runs.length);
    heap.set(this.cursor + MatchCursorLayout.outerCount, lookupCount);
    heap.set(this.cursor + MatchCursorLayout.outerRow, 0);
    heap.set(this.cursor + MatchCursorLayout.satisfied, satisfied);
    heap.set(this.cursor + MatchCursorLayout.maxMatchesPerRow, firstMatchOnly || inRounds ? 1 : ALL_MATCHES);
    heap.set(this.cursor + MatchCursorLayout.hasLeftMatches, 0);
    for (const { rowset, deletes, index, ranges } of runs) {
      heap.set(run + ProbedRunLayout.deletes, deletes);
      heap.set(run + ProbedRunLayout.rowset, rowset);
      heap.set(run + ProbedRunLayout.rows, heap.get(index + IndexRunLayout.rows));
      heap.set(run + ProbedRunLayout.ranges, ranges);
      run += ProbedRunLayout.byteLength;
    }
  }

  /** The lookups before this one have given all their matches. */
  get completedLookups(): number {
    return this.heap.get(this.cursor + MatchCursorLayout.outerRow);
  }

  get isDone(): boolean {
    return this.completedLookups === this.lookupCount;
  }

  next(capacity: number, scratch: Scratch): Matches {
    const lookups = scratch.allocate(capacity * 4);
    const refs = scratch.allocate(capacity * REF_BYTES);
    const count = this.fill(capacity, lookups, refs);
    if (this.inRounds && this.isDone) this.startNextRound();
    return { lookups, refs, count };
  }

  private startNextRound(): void {
    const { heap, cursor } = this;
    if (!heap.get(cursor + MatchCursorLayout.hasLeftMatches)) return;
    const matchesPerRow = heap.get(cursor + MatchCursorLayout.maxMatchesPerRow) * GROWTH_OF_ROUNDS;
    heap.set(cursor + MatchCursorLayout.maxMatchesPerRow, Math.min(ALL_MATCHES, matchesPerRow));
    heap.set(cursor + MatchCursorLayout.hasLeftMatches, 0);
    heap.set(cursor + MatchCursorLayout.outerRow, 0);
  }

  protected fill(capacity: number, lookups: Pointer, refs: Pointer): number {
    return this.heap.kernels.nextMatches(this.cursor, capacity, lookups, refs);
  }
}
