import type { QueryContext } from '../../pipeline/query-context.js';
import { Dictionary } from '../../storage/dictionary.js';
import { SegmentFilters } from '../../storage/segment-filters.js';
import type { Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { DictionaryFilters } from './dictionary-filter.js';
import type { RowsetFilters } from './morsel-queue.js';
import type { OrdinalBounds } from './ordinal-bounds.js';
import { ordinalBoundsOf } from './ordinal-bounds.js';
import type { RuntimeFilter } from './runtime-filters.js';
import type { TableAccess } from './table-access.js';

/** What became of a term in one rowset. An open one is left to be evaluated on the rows that the filters let through. */
type Verdict = 'settled' | 'open' | 'noRowPasses';

/** Turns a scan's pushed-down terms into filters on the stored form of each rowset. */
export class FilterBuilder {
  dictionaryEntriesTested = 0;
  private readonly bounds: (OrdinalBounds | undefined)[];
  private readonly dictionaryFilters: DictionaryFilters;
  private sharedFills: Pointer = 0;

  constructor(
    private readonly access: TableAccess,
    private readonly runtimeFilters: readonly RuntimeFilter[],
    private readonly query: QueryContext,
    scratch: Scratch,
  ) {
    this.bounds = access.terms.map(({ test }) => ordinalBoundsOf(test, query, scratch));
    this.dictionaryFilters = new DictionaryFilters(access, query);
  }

  /** Gives nothing when no row of the rowset can pass. `rowCount` is how many the scan will look at. */
  *build(rowset: Pointer, rowCount: number): Steps<RowsetFilters | undefined> {
    const { terms, columns } = this.access;
    const { heap, arena } = this.query;
    const filters = new SegmentFilters(heap, arena, rowset, terms.length + this.runtimeFilters.length);
    this.sharedFills = 0;
    let settledTerms = 0;
    for (const [index, { position }] of terms.entries()) {
      let verdict = this.addOrdinalFilter(filters, index);
      const dictionary = verdict === 'open' ? Dictionary.of(heap, rowset, columns[position]) : undefined;
      // Testing the entries saves nothing where they outnumber the rows, of which a cutoff leaves few.
      const testedRows = this.access.cutoff ? Math.min(rowCount, this.query.settings.morsel_rows) : rowCount;
      if (dictionary && dictionary.codeCount - 1 <= testedRows)
        verdict = yield* this.addCodeFilter(filters, index, dictionary);
      if (verdict === 'noRowPasses') return undefined;
      if (verdict === 'settled') settledTerms |= 1 << index;
    }
    for (const { column, interval, keySet, testsInterval } of this.runtimeFilters) {
      if (interval.low > interval.high) return undefined;
      filters.keepKeys(column, interval, keySet, testsInterval);
    }
    return { filters: filters.address, filterCount: filters.count, settledTerms, sharedFills: this.sharedFills };
  }

  private addOrdinalFilter(filters: SegmentFilters, term: number): Verdict {
    const { test, position } = this.access.terms[term];
    const { column } = this.access.columns[position];
    if (test.kind === 'isNull' || test.kind === 'isNotNull') {
      filters.keepNulls(column, test.kind === 'isNull');
      return 'settled';
    }
    const bounds = this.bounds[term];
    if (!bounds) return 'open';
    const tight = filters.hasExactOrdinals(column) ? bounds.tight : undefined;
    const interval = tight ?? bounds.loose;
    if (interval.low > interval.high) return 'noRowPasses';
    if (tight) filters.keepInterval(column, tight, test.kind !== 'unequal');
    else if (test.kind !== 'unequal') filters.keepBlocks(column, interval);
    return tight ? 'settled' : 'open';
  }

  private *addCodeFilter(filters: SegmentFilters, term: number, dictionary: Dictionary): Steps<Verdict> {
    const { access, query, dictionaryFilters } = this;
    const { position } = access.terms[term];
    const filter = filters.keepCodes(access.columns[position].column, dictionary);
    const entryCount = dictionary.codeCount - 1;
    this.dictionaryEntriesTested += entryCount;
    if (query.data.threads > 1 && entryCount > query.settings.morsel_rows) {
      this.sharedFills = dictionaryFilters.share(this.sharedFills, filter, term);
      return 'settled';
    }
    if (yield* dictionaryFilters.fill(filter, term)) return filter.finish(dictionary) ? 'settled' : 'noRowPasses';
    filters.removeLast();
    return 'open';
  }
}
