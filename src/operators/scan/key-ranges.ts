import { IndexRangeLayout } from '../../bindings/generated.js';
import { evaluateConstant } from '../../evaluation/evaluate.js';
import type { Expr } from '../../expr/expr.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { mapBound, ProbeBatch, RANGE_BYTES } from '../../storage/probe-batch.js';
import { REF_BYTES } from '../../storage/row-ref.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import { RUN_ROWS, sortKeys } from '../../storage/sort-keys.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { ConstantVector, type FlatVector } from '../../wasm/vector.js';
import { combinationsOf } from './combinations.js';
import type { ScanRange } from './morsel-queue.js';
import type { KeyRanges } from './table-access.js';

export type RowSpan = Pick<ScanRange, 'refs' | 'start' | 'end'>;

/** Shorter ranges would each make a nearly empty chunk, so their rows are listed together. */
const MIN_MEAN_RANGE_ROWS = 64;
/** Filtering this many rows by SIMD costs about what finding, sorting and fetching one by an index does. */
const ROWS_SCANNED_PER_LOOKUP = 32;

/** Finds the rows of each rowset that a scan's key ranges hold, by the same batch probe as a join. */
export class KeyRangeFinder {
  readonly rangeCount: number;
  private readonly probes: ProbeBatch;
  private readonly ranges: Pointer;

  constructor(
    private readonly spec: KeyRanges,
    private readonly query: QueryContext,
    private readonly scratch: Scratch,
  ) {
    const { vectors: equalities, count } = combinationsOf(spec.equalities, query, scratch);
    this.rangeCount = count;
    const repeat = (value: Expr): FlatVector => {
      const vector = evaluateConstant(value, query, scratch);
      return count === 1 ? vector : new ConstantVector(vector, count, scratch).flat();
    };
    const lookup = { equalities, lower: mapBound(spec.lower, repeat), upper: mapBound(spec.upper, repeat) };
    this.probes = new ProbeBatch(lookup, this.rangeCount, scratch);
    this.ranges = scratch.allocate(this.rangeCount * RANGE_BYTES);
  }

  /** The spans come in the rowset's order. */
  spansOf(entry: RowsetEntry): RowSpan[] {
    const hitCount = this.probes.search(entry.indexes[this.spec.index], this.ranges);
    if (hitCount <= 0) return [];
    const rowCount = this.query.heap.kernels.rangesLength(this.ranges, this.rangeCount);
    if (this.spec.isPrimary) {
      const isScattered = hitCount > 1 && rowCount < hitCount * MIN_MEAN_RANGE_ROWS;
      return isScattered ? [this.listRows(entry, rowCount)] : this.rowRanges();
    }
    const isSelective = rowCount <= Math.min(RUN_ROWS, Math.ceil(entry.rowCount / ROWS_SCANNED_PER_LOOKUP));
    return [isSelective ? this.listRows(entry, rowCount) : { refs: 0, start: 0, end: entry.rowCount }];
  }

  /** Writes the refs of the rowset's rows, in its order, and returns how many. Gives nothing if they may outgrow `room`. */
  list({ rowset, deletes, indexes }: RowsetEntry, refs: Pointer, room: number): number | undefined {
    const { ranges, rangeCount, spec } = this;
    const { kernels } = this.query.heap;
    const index = indexes[spec.index];
    if (this.probes.search(index, ranges) <= 0) return 0;
    if (kernels.rangesLength(ranges, rangeCount) > room) return undefined;
    const count = kernels.listMatches(index, ranges, rangeCount, rowset, deletes, room, refs);
    if (count > 1 && (rangeCount > 1 || !spec.isPrimary)) sortKeys(this.scratch, false, refs, count);
    return count;
  }

  private rowRanges(): RowSpan[] {
    const { heap } = this.query;
    const spans: RowSpan[] = [];
    for (let range = this.ranges; range < this.ranges + this.rangeCount * RANGE_BYTES; range += RANGE_BYTES) {
      const span = {
        refs: 0,
        start: heap.get(range + IndexRangeLayout.start),
        end: heap.get(range + IndexRangeLayout.end),
      };
      if (span.start < span.end) spans.push(span);
    }
    return spans.sort((left, right) => left.start - right.start);
  }

  private listRows({ rowset, deletes, indexes }: RowsetEntry, rowCount: number): RowSpan {
    const { query, scratch, ranges } = this;
    const refs = query.heap.allocate(query.arena, rowCount * REF_BYTES);
    const index = indexes[this.spec.index];
    const count = query.heap.kernels.listMatches(index, ranges, this.rangeCount, rowset, deletes, rowCount, refs);
    sortKeys(scratch, false, refs, count);
    return { refs, start: 0, end: count };
  }
}
