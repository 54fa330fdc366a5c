import { BLOCK_ROWS, BLOCK_SKIPPED } from '../../bindings/generated.js';
import { compilePredicate, type Predicate } from '../../evaluation/evaluate.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { REF_BYTES } from '../../storage/row-ref.js';
import { rowsPerStep } from '../../storage/rows-per-step.js';
import { type RowsReader, rowsInBlock } from '../../storage/rows-reader.js';
import { type FilteredRowset, SegmentFilters } from '../../storage/segment-filters.js';
import { type FetchCounters, StoredRows } from '../../storage/stored-rows.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { SELECTION_SPARE_ROWS } from '../../wasm/selection.js';
import { DictionaryFilters } from './dictionary-filter.js';
import type { ScanRange } from './morsel-queue.js';
import { readCutoff } from './scan-cutoff.js';
import type { TableAccess } from './table-access.js';

export interface ScanCounters extends FetchCounters {
  morsels: number;
  blocksSkipped: number;
  rowsRead: number;
}

/** A block is expected to leave at most this many times the rows of the one before. */
const ROOM_TO_SPARE = 1.2;
/** Bounds a step, and how far a scan runs past a LIMIT. */
const MAX_BLOCKS_PER_CHUNK = 16;

/** What the readers of one scan driver have in common. */
export class RangeReaders {
  /**
   * Which terms the filters settle differs with the encodings of a rowset. This holds what is left to test for each
   * such set.
   */
  private readonly residuals = new Map<number, Predicate | undefined>();
  readonly dictionaryFilters: DictionaryFilters;

  constructor(
    readonly access: TableAccess,
    private readonly query: QueryContext,
    readonly counters: ScanCounters,
  ) {
    this.dictionaryFilters = new DictionaryFilters(access, query);
  }

  open(range: ScanRange): RowsReader {
    this.counters.morsels++;
    return new RangeReader(range, this.residualOf(range.settledTerms), this);
  }

  /** The range's filters, and one for the top-N's cutoff as it is now. */
  filtersOf(range: ScanRange, scratch: Scratch): FilteredRowset {
    const { cutoff } = this.access;
    const interval = cutoff && readCutoff(this.query, cutoff.slot);
    if (!interval) return range;
    const { rowset, deletes } = range;
    const filters = SegmentFilters.extending(range, scratch);
    filters.keepContenders(cutoff.column, interval, cutoff.nullsFirst);
    return { rowset, deletes, filters: filters.address, filterCount: filters.count };
  }

  residualOf(settledTerms: number): Predicate | undefined {
    const { access, residuals } = this;
    if (access.conjuncts.length === 0 || residuals.has(settledTerms)) return residuals.get(settledTerms);
    const settled = access.terms.flatMap((term, index) => (settledTerms & (1 << index) ? term.conjuncts : []));
    const open = access.conjuncts.filter((_, index) => !settled.includes(index));
    residuals.set(settledTerms, open.length > 0 ? compilePredicate(open, this.query) : undefined);
    return residuals.get(settledTerms);
  }
}

/** The rows of one range that pass the filters and the residual. */
class RangeReader implements RowsReader {
  private next: number;
  private stepRows?: number;
  private fillsLeft: Pointer;

  constructor(
    private readonly range: ScanRange,
    private residual: Predicate | undefined,
    private readonly scan: RangeReaders,
  ) {
    this.next = range.start;
    this.fillsLeft = range.sharedFills;
  }

  get isDone(): boolean {
    return this.next === this.range.end;
  }

  read(scratch: Scratch, wantedRows: number): StoredRows | undefined {
    if (this.fillsLeft) {
      this.helpFill(scratch);
      return undefined;
    }
    this.stepRows ??= rowsPerStep(scratch.heap, this.range.rowset, this.scan.access.columns);
    const maxRows = Math.min(wantedRows, this.stepRows);
    const rows = this.range.refs ? this.readListed(scratch, maxRows) : this.readFiltered(scratch, maxRows);
    const passing = rows && this.residual?.(rows.toChunk(this.scan.access.columns), scratch);
    if (!passing) return rows;
    return passing.count > 0 ? rows?.select(passing) : undefined;
  }

  private helpFill(scratch: Scratch): void {
    const { range, scan } = this;
    this.fillsLeft = scan.dictionaryFilters.help(this.fillsLeft, scratch);
    if (this.fillsLeft) return;
    this.residual = scan.residualOf(range.settledTerms & ~scan.dictionaryFilters.failedTermsOf(range.sharedFills));
  }

  private readListed(scratch: Scratch, maxRows: number): StoredRows {
    const { range, scan, next: first } = this;
    const count = Math.min(maxRows, range.end - first);
    this.next += count;
    scan.counters.rowsRead += count;
    return StoredRows.fromRefs(range.refs + first * REF_BYTES, count, scratch, scan.counters);
  }

  /** Blocks that leave few rows share a chunk, since each chunk costs the whole pipeline some microseconds. */
  private readFiltered(scratch: Scratch, maxRows: number): StoredRows | undefined {
    const { range, scan } = this;
    const { kernels } = scratch.heap;
    const { counters } = scan;
    const { rowset, deletes, filters, filterCount } = scan.filtersOf(range, scratch);
    const passing = scratch.allocateBitmap(maxRows);
    const selection = scratch.allocate((maxRows + SELECTION_SPARE_ROWS) * 4);
    // The refs are written two at a time.
    const refs = scratch.allocate((maxRows + 1) * REF_BYTES);
    let count = 0;
    for (let blocks = 0; blocks < MAX_BLOCKS_PER_CHUNK && !this.isDone; blocks++) {
      const first = this.next;
      const length = Math.min(maxRows, rowsInBlock(first, range.end));
      const passed = kernels.filterRows(filters, filterCount, deletes, first, length, passing, selection);
      if (passed === BLOCK_SKIPPED) {
        this.skipBlocks(kernels.countSkippedBlocks(filters, filterCount, first, range.end));
        continue;
      }
      if (count + passed > maxRows) break;
      this.next += length;
      counters.rowsRead += length;
      if (passed === length && count === 0) return StoredRows.span(rowset, first, length, scratch, counters);
      kernels.makeRefs(rowset, first, passed === length ? 0 : selection, passed, refs + count * REF_BYTES);
      count += passed;
      // A block that does not fit is filtered twice, so the next is tried only if it very likely will.
      if (count + passed * ROOM_TO_SPARE > maxRows) break;
    }
    return count > 0 ? StoredRows.fromRefs(refs, count, scratch, counters) : undefined;
  }

  private skipBlocks(count: number): void {
    this.next = Math.min(this.range.end, this.next - (this.next % BLOCK_ROWS) + count * BLOCK_ROWS);
    this.scan.counters.blocksSkipped += count;
  }
}
