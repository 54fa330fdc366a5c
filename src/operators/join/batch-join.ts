import type { Predicate } from '../../evaluation/evaluate.js';
import type { Evaluator } from '../../expr/evaluator.js';
import type { Matches } from '../../storage/match-cursor.js';
import { REF_BYTES } from '../../storage/row-ref.js';
import { MorselError } from '../../types/errors.js';
import { BOOLEAN, isString } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import type { Candidates, InnerSide, JoinCounters } from './inner-side.js';
import type { JoinSpec } from './join-spec.js';

export interface JoinContext {
  readonly spec: JoinSpec;
  readonly inner: InnerSide;
  readonly conditions?: Predicate;
  /** The positions of the columns that the conditions read. */
  readonly checked: ReadonlySet<number>;
  readonly test?: Evaluator;
  readonly chunkRows: number;
  readonly counters: JoinCounters;
  /** This memory lives as long as the batch. */
  readonly batchScratch: Scratch;
  /** This memory lives for one lot of pairs. */
  readonly pairScratch: Scratch;
}

const NO_PAIRS: Matches = { lookups: 0, refs: 0, count: 0 };

/** Joins one batch of outer rows with its candidates, a chunk at a time, and keeps the outer order. */
export class BatchJoin {
  private readonly heap: Heap;
  private readonly candidates: Candidates;
  /** A byte for each outer row. An inner join needs none. */
  private readonly matched: Pointer;
  /** Semi, anti and mark joins ask only whether there is a match. */
  private readonly asksWhether: boolean;
  /** Where only the first match counts, the ref of that for each outer row. */
  private readonly firstRefs: Pointer;
  private pending = NO_PAIRS;
  private emitted = 0;
  private candidateCount = 0;
  private marks?: FlatVector;

  constructor(
    private readonly outer: Chunk,
    private readonly context: JoinContext,
  ) {
    const { spec, inner, batchScratch, conditions, test } = context;
    const { outcome } = spec;
    this.heap = batchScratch.heap;
    this.asksWhether = outcome === 'semi' || outcome === 'anti' || outcome === 'mark';
    this.matched = outcome === 'inner' || outcome === 'none' ? 0 : batchScratch.allocateZeroed(outer.rowCount);
    const isChecked = Boolean(conditions || test);
    this.firstRefs = outcome === 'first' ? batchScratch.allocateZeroed(outer.rowCount * REF_BYTES) : 0;
    const options =
      this.asksWhether || this.firstRefs
        ? { satisfied: this.matched, firstMatchOnly: !isChecked, inRounds: isChecked }
        : {};
    this.candidates = inner.locate(outer, options, batchScratch);
  }

  get isDone(): boolean {
    return this.candidates.isDone && this.emitted === this.pending.count;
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
    return this.outputOf({ lookups: lookups + first * 4, refs: refs && refs + first * REF_BYTES, count }, scratch);
  }

  private nextPairs(): Matches {
    const { spec, inner, chunkRows, pairScratch, counters } = this.context;
    pairScratch.reset();
    const completedBefore = this.candidates.completedLookups;
    const candidates = this.candidates.next(chunkRows, pairScratch);
    counters.candidates += candidates.count;
    this.candidateCount += candidates.count;
    const pairs = this.applyConditions(candidates);
    if (this.firstRefs) return this.keepFirstMatches(pairs);
    inner.noteMatches?.(pairs.refs, pairs.count);
    if (!this.matched) return spec.outcome === 'inner' ? pairs : NO_PAIRS;
    if (!this.asksWhether && inner.hasUniqueKeys) return this.placeSoleMatches(pairs, completedBefore);
    this.markOuterRows(pairs);
    if (!this.asksWhether) return this.padUnmatched(pairs, completedBefore);
    return this.candidates.isDone ? this.outerRowsToKeep() : NO_PAIRS;
  }

  /** Each candidate is tested against its own outer row. Only the columns that the conditions read are fetched. */
  private applyConditions(candidates: Matches): Matches {
    const { conditions, pairScratch } = this.context;
    if (!conditions || candidates.count === 0) return candidates;
    const outer = this.candidateCount > this.outer.rowCount ? this.withFlatCheckedColumns() : this.outer;
    const passing = conditions(this.chunkOf(candidates, outer), pairScratch);
    if (!passing) return candidates;
    return {
      lookups: passing.pick(candidates.lookups, 4),
      refs: passing.pick(candidates.refs, REF_BYTES),
      count: passing.count,
    };
  }

  /** Once outer rows repeat, their stored values are better read once than for each pair. */
  private withFlatCheckedColumns(): Chunk {
    const { columns, rowCount } = this.outer;
    const { checked } = this.context;
    const flatten = (column: Vector, position: number): Vector =>
      checked.has(position) && !isString(column.type) ? column.flat() : column;
    return new Chunk(columns.map(flatten), rowCount);
  }

  private markOuterRows(pairs: Matches): void {
    const { spec, test, pairScratch } = this.context;
    const { kernels } = this.heap;
    const { lookups, count } = pairs;
    if (test && count > 0) {
      const { data, validity } = test(this.chunkOf(pairs, this.outer), pairScratch).flat();
      kernels.markTested(lookups, data, validity, count, this.matched);
    } else if (kernels.markMatched(lookups, count, this.matched) < count && spec.outcome === 'single') {
      throw new MorselError('CONSTRAINT', `A subquery used as a value gave more than one row: ${spec.subject}`);
    }
  }

  private padUnmatched(pairs: Matches, firstRow: number): Matches {
    const { pairScratch } = this.context;
    const endRow = this.candidates.completedLookups;
    const room = pairs.count + endRow - firstRow;
    const lookups = pairScratch.allocate(room * 4);
    const refs = pairScratch.allocate(room * REF_BYTES);
    const { padUnmatched } = this.heap.kernels;
    const count = padUnmatched(pairs.lookups, pairs.refs, pairs.count, this.matched, firstRow, endRow, lookups, refs);
    return { lookups, refs, count };
  }

  private placeSoleMatches(pairs: Matches, firstRow: number): Matches {
    const { pairScratch } = this.context;
    const count = this.candidates.completedLookups - firstRow;
    const refs = pairScratch.allocateZeroed(count * REF_BYTES);
    this.heap.kernels.placeSoleMatches(pairs.lookups, pairs.refs, pairs.count, firstRow, refs);
    return { lookups: Selection.range(firstRow, count, pairScratch).indices, refs, count };
  }

  private keepFirstMatches({ lookups, refs, count }: Matches): Matches {
    const { inner, pairScratch } = this.context;
    const { rowCount } = this.outer;
    const keptCount = this.heap.kernels.keepFirstMatches(lookups, refs, count, this.matched, this.firstRefs);
    inner.noteMatches?.(refs, keptCount);
    if (!this.candidates.isDone) return NO_PAIRS;
    return { lookups: Selection.range(0, rowCount, pairScratch).indices, refs: this.firstRefs, count: rowCount };
  }

  private outerRowsToKeep(): Matches {
    const { spec, pairScratch } = this.context;
    const { rowCount } = this.outer;
    const { kernels } = this.heap;
    const lookups = pairScratch.allocate(rowCount * 4);
    this.candidates.markUnknown?.(this.matched);
    if (spec.outcome !== 'mark')
      return {
        lookups,
        refs: 0,
        count: kernels.selectMatched(this.matched, rowCount, spec.outcome === 'semi', lookups),
      };
    this.marks = new FlatVector(BOOLEAN, pairScratch.allocate(rowCount * 4), pairScratch.allocateBitmap(rowCount));
    kernels.matchedAsBooleans(this.matched, rowCount, this.marks.data, this.marks.validity);
    kernels.fillSequence(0, rowCount, lookups);
    return { lookups, refs: 0, count: rowCount };
  }

  /**
   * Gives no selection if every outer row has one pair, as along a foreign key. The outer columns then stay as they
   * are.
   */
  private selectionOf({ lookups, refs, count }: Matches, scratch: Scratch): Selection | undefined {
    const isEveryRow =
      count === this.outer.rowCount && (this.context.inner.hasUniqueKeys || !refs || refs === this.firstRefs);
    return isEveryRow ? undefined : new Selection(lookups, count, scratch);
  }

  /** All the columns of both sides, as conditions read them. */
  private chunkOf(pairs: Matches, outer: Chunk): Chunk {
    const { inner, pairScratch } = this.context;
    const selection = this.selectionOf(pairs, pairScratch);
    const { columns } = selection ? outer.select(selection) : outer;
    return new Chunk(columns.concat(inner.columnsOf(pairs.refs, pairs.count, pairScratch)), pairs.count);
  }

  /** Selecting a stored column copies its refs, so the columns that are not put out are left alone. */
  private outputOf(pairs: Matches, scratch: Scratch): Chunk {
    const { spec, inner } = this.context;
    const outer = this.marks ? [...this.outer.columns, this.marks] : this.outer.columns;
    const selection = this.selectionOf(pairs, scratch);
    const columns: Vector[] = [];
    let innerColumns: readonly Vector[] | undefined;
    for (const position of spec.output) {
      if (position < outer.length) {
        columns.push(selection ? outer[position].select(selection) : outer[position]);
      } else {
        innerColumns ??= inner.columnsOf(pairs.refs, pairs.count, scratch);
        columns.push(innerColumns[position - outer.length]);
      }
    }
    return new Chunk(columns, pairs.count);
  }
}
