import { Encoding, FilterKind, Physical, SegmentFilterLayout, SegmentLayout } from '../../bindings/generated.js';
import { canFail } from '../../functions/properties.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { segmentOf } from '../../storage/rowset.js';
import type { Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { compileForEntries, rewriteOnDictionary, shareRewrite } from './dictionary-term.js';
import type { RowsetFilters } from './morsel-queue.js';
import { type OrdinalBounds, type OrdinalInterval, ordinalBoundsOf } from './ordinal-bounds.js';
import type { RuntimeFilter } from './runtime-filters.js';
import type { PushedTerm, TableAccess } from './table-access.js';

/** What became of a term in one rowset. An open one is left to the residual. */
type Verdict = 'settled' | 'open' | 'noRowPasses';

const UNBOUNDED: OrdinalInterval = { low: 0n, high: 0n };

/** Turns a scan's pushed-down terms into filters on the stored form of each rowset. */
export class FilterBuilder {
  dictionaryEntriesTested = 0;
  private readonly bounds: (OrdinalBounds | undefined)[];
  private filters: Pointer = 0;
  private filterCount = 0;
  private sharedRewrites: Pointer = 0;

  constructor(
    private readonly access: TableAccess,
    private readonly runtimeFilters: readonly RuntimeFilter[],
    private readonly query: QueryContext,
    scratch: Scratch,
  ) {
    this.bounds = access.terms.map(({ test }) => ordinalBoundsOf(test, query, scratch));
  }

  /** Gives nothing when no row of the rowset can pass. `rowCount` is how many the scan will look at. */
  *build(rowset: Pointer, rowCount: number): Steps<RowsetFilters | undefined> {
    const { terms, columns } = this.access;
    const { heap, arena } = this.query;
    // Each may need one for a range, one for NULLs, and one for codes or keys.
    this.filters = heap.allocate(
      arena,
      3 * (terms.length + this.runtimeFilters.length) * SegmentFilterLayout.byteLength,
    );
    this.filterCount = this.sharedRewrites = 0;
    let settledTerms = 0;
    for (const [index, term] of terms.entries()) {
      const segment = segmentOf(rowset, columns[term.position].column);
      let verdict = this.addOrdinalFilter(term, this.bounds[index], segment);
      const hasFewEntries =
        heap.get(segment + SegmentLayout.encoding) === Encoding.Dictionary &&
        heap.get(segment + SegmentLayout.entryCount) <= rowCount;
      if (verdict === 'open' && hasFewEntries) verdict = yield* this.addCodeFilter(term, segment);
      if (verdict === 'noRowPasses') return undefined;
      if (verdict === 'settled') settledTerms |= 1 << index;
    }
    if (!this.runtimeFilters.every((filter) => this.addRuntimeFilter(filter, rowset))) return undefined;
    return { filters: this.filters, filterCount: this.filterCount, settledTerms, sharedRewrites: this.sharedRewrites };
  }

  /** Returns false when no row can pass. */
  private addRuntimeFilter({ column, interval, keySet, coversColumn }: RuntimeFilter, rowset: Pointer): boolean {
    const { heap } = this.query;
    const segment = segmentOf(rowset, column);
    const holdsOffsets = heap.get(segment + SegmentLayout.encoding) === Encoding.Offsets;
    this.add(holdsOffsets && !coversColumn ? FilterKind.Inside : FilterKind.Blocks, segment, interval);
    if (coversColumn) this.add(FilterKind.IsNotNull, segment, interval);
    if (holdsOffsets && keySet)
      heap.set(this.add(FilterKind.Keys, segment, interval) + SegmentFilterLayout.accepted, keySet);
    return interval.low <= interval.high;
  }

  private addOrdinalFilter({ test }: PushedTerm, bounds: OrdinalBounds | undefined, segment: Pointer): Verdict {
    if (test.kind === 'isNull' || test.kind === 'isNotNull') {
      this.add(test.kind === 'isNull' ? FilterKind.IsNull : FilterKind.IsNotNull, segment, UNBOUNDED);
      return 'settled';
    }
    if (!bounds) return 'open';
    const { heap } = this.query;
    const hasExactOrdinals =
      heap.get(segment + SegmentLayout.encoding) === Encoding.Offsets ||
      heap.get(segment + SegmentLayout.physical) === Physical.F64;
    const tight = hasExactOrdinals ? bounds.tight : undefined;
    const interval = tight ?? bounds.loose;
    if (interval.low > interval.high) return 'noRowPasses';
    if (tight) this.add(test.kind === 'unequal' ? FilterKind.Outside : FilterKind.Inside, segment, tight);
    else if (test.kind !== 'unequal') this.add(FilterKind.Blocks, segment, interval);
    return tight ? 'settled' : 'open';
  }

  private *addCodeFilter(term: PushedTerm, segment: Pointer): Steps<Verdict> {
    const { access, query } = this;
    const { heap, arena, settings, data } = query;
    const entryCount = heap.get(segment + SegmentLayout.entryCount);
    const filter = this.add(FilterKind.CodeSet, segment, UNBOUNDED);
    heap.set(filter + SegmentFilterLayout.accepted, heap.allocateZeroed(arena, entryCount + 1));
    this.dictionaryEntriesTested += entryCount;
    const isWorthSharing = data.threads > 1 && entryCount > settings.morsel_rows;
    if (isWorthSharing && !term.conjuncts.some((index) => canFail(access.conjuncts[index]))) {
      this.sharedRewrites = shareRewrite(this.sharedRewrites, filter, access.terms.indexOf(term), query);
      return 'settled';
    }
    const outcome = yield* rewriteOnDictionary(filter, compileForEntries(access, term, query), query);
    if (outcome !== 'failed') return outcome === 'rewritten' ? 'settled' : outcome;
    this.filterCount--;
    return 'open';
  }

  private add(kind: FilterKind, segment: Pointer, { low, high }: OrdinalInterval): Pointer {
    const { heap } = this.query;
    const filter = this.filters + this.filterCount++ * SegmentFilterLayout.byteLength;
    heap.set(filter + SegmentFilterLayout.kind, kind);
    heap.set(filter + SegmentFilterLayout.segment, segment);
    heap.setInt64(filter + SegmentFilterLayout.low, low);
    heap.setInt64(filter + SegmentFilterLayout.high, high);
    return filter;
  }
}
