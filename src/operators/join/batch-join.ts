import type { Predicate } from '../../expr/evaluate.js';
import { MatchCursor, type Matches, type ProbedRun } from '../../storage/match-cursor.js';
import { BOOLEAN } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { type FetchCounters, REF_BYTES, StoredRows } from '../../wasm/stored-rows.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import type { NestedLoopJoinSpec } from './join-spec.js';

export interface JoinContext {
  readonly spec: NestedLoopJoinSpec;
  readonly conditions?: Predicate;
  readonly chunkRows: number;
  readonly counters: FetchCounters & { candidates: number };
  /** Lasts for the batch. */
  readonly batchScratch: Scratch;
  /** Lasts for one lot of pairs. */
  readonly pairScratch: Scratch;
}

/** Joins one batch of outer rows with its candidates, a chunk at a time, and keeps the outer order. */
export class BatchJoin {
  private readonly heap: Heap;
  private readonly cursor: MatchCursor;
  /** A byte for each outer row. An inner join needs none. */
  private readonly matched: Pointer;
  /** Semi, anti and mark joins ask only whether there is a match. */
  private readonly wantsPairs: boolean;
  private pending: Matches = { lookups: 0, refs: 0, count: 0 };
  private emitted = 0;
  private marks?: FlatVector;

  constructor(
    private readonly outer: Chunk,
    runs: readonly ProbedRun[],
    private readonly context: JoinContext,
  ) {
    const { spec, batchScratch, conditions } = context;
    this.heap = batchScratch.heap;
    this.wantsPairs = spec.type === 'inner' || spec.type === 'left';
    this.matched = spec.type === 'inner' ? 0 : batchScratch.allocateZeroed(outer.rowCount);
    const options = this.wantsPairs ? {} : { satisfied: this.matched, firstMatchOnly: !conditions };
    this.cursor = new MatchCursor(runs, outer.rowCount, batchScratch, options);
  }

  get isDone(): boolean {
    return this.cursor.isDone && this.emitted === this.pending.count;
  }

  next(scratch: Scratch): Chunk | undefined {
    if (this.emitted === this.pending.count) {
      this.pending = this.nextPairs();
      this.emitted = 0;
    }
    const { lookups, refs } = this.pending;
    const first = this.emitted;
    const count = Math.min(this.context.chunkRows, this.pending.count - first);
    if (count === 0) return undefined;
    this.emitted += count;
    const columns = this.columnsOf(
      { lookups: lookups + first * 4, refs: refs && refs + first * REF_BYTES, count },
      scratch,
    );
    return new Chunk(
      this.context.spec.output.map((position) => columns[position]),
      count,
    );
  }

  private nextPairs(): Matches {
    const { spec, chunkRows, pairScratch, counters } = this.context;
    pairScratch.reset();
    const completedBefore = this.cursor.completedLookups;
    const candidates = this.cursor.next(chunkRows, pairScratch);
    counters.candidates += candidates.count;
    const pairs = this.applyConditions(candidates);
    if (spec.type === 'inner') return pairs;
    this.heap.kernels.markMatched(pairs.lookups, pairs.count, this.matched);
    if (spec.type === 'left') return this.padUnmatched(pairs, completedBefore);
    return this.cursor.isDone ? this.outerRowsToKeep() : { ...pairs, count: 0 };
  }

  /** Each candidate is tested against its own outer row. Only the columns that the conditions read are fetched. */
  private applyConditions(candidates: Matches): Matches {
    const { conditions, pairScratch } = this.context;
    if (!conditions || candidates.count === 0) return candidates;
    const passing = conditions(new Chunk(this.columnsOf(candidates, pairScratch), candidates.count), pairScratch);
    if (!passing) return candidates;
    const refs = this.wantsPairs ? passing.pick(candidates.refs, REF_BYTES) : 0;
    return { lookups: passing.pick(candidates.lookups, 4), refs, count: passing.count };
  }

  private padUnmatched(pairs: Matches, firstRow: number): Matches {
    const { pairScratch } = this.context;
    const endRow = this.cursor.completedLookups;
    const room = pairs.count + endRow - firstRow;
    const lookups = pairScratch.allocate(room * 4);
    const refs = pairScratch.allocate(room * REF_BYTES);
    const { padUnmatched } = this.heap.kernels;
    return {
      lookups,
      refs,
      count: padUnmatched(pairs.lookups, pairs.refs, pairs.count, this.matched, firstRow, endRow, lookups, refs),
    };
  }

  private outerRowsToKeep(): Matches {
    const { spec, pairScratch } = this.context;
    const { rowCount } = this.outer;
    const { kernels } = this.heap;
    const lookups = pairScratch.allocate(rowCount * 4);
    if (spec.type !== 'mark')
      return { lookups, refs: 0, count: kernels.selectMatched(this.matched, rowCount, spec.type === 'semi', lookups) };
    this.marks = new FlatVector(BOOLEAN, pairScratch.allocate(rowCount * 4), 0);
    kernels.matchedAsBooleans(this.matched, rowCount, this.marks.data);
    kernels.fillSequence(0, rowCount, lookups);
    return { lookups, refs: 0, count: rowCount };
  }

  /** Nothing is read here: the inner columns are lazy, and are fetched by one multi-get each when asked for. */
  private columnsOf({ lookups, refs, count }: Matches, scratch: Scratch): readonly Vector[] {
    const { spec, counters } = this.context;
    const selection = new Selection(lookups, count, scratch);
    const { columns } = this.outer.select(selection);
    if (refs)
      return columns.concat(StoredRows.fromRefs(refs, count, scratch, counters).toChunk(spec.innerColumns).columns);
    return this.marks ? [...columns, this.marks.select(selection)] : columns;
  }
}
