import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import type { Steps } from '../../types/steps.js';
import { FilterBuilder } from './filter-builder.js';
import { KeyRangeFinder } from './key-ranges.js';
import { NO_FILTERS, type ScanRange } from './morsel-queue.js';
import { ScanContext } from './scan-context.js';
import type { TableAccess } from './table-access.js';

export interface ScanPrepareSpec extends OperatorSpec {
  readonly kind: 'scanPrepare';
  readonly access: TableAccess;
}

/** Captures a table's rowsets, narrows them to key ranges, builds their filters, and fills the morsel queue. */
class ScanPrepare extends Operator {
  override readonly counters = { rowsets: 0, keyRanges: 0, dictionaryEntriesTested: 0 };
  private readonly context: ScanContext;

  constructor(
    private readonly access: TableAccess,
    driver: DriverContext,
  ) {
    super(driver);
    this.context = ScanContext.allOf(this.query, access.slot)[driver.index];
    this.choices.morselQueue = this.context.isIndividual ? 'individual' : 'shared';
  }

  override prepare(): void {
    this.work = this.fillQueue();
  }

  override isFinished(): boolean {
    return this.context.isPrepared;
  }

  override close(): void {
    if (this.context.isPrepared) this.context.release();
    else this.context.finish();
  }

  private *fillQueue(): Steps {
    const { access, query, context, counters, driver } = this;
    const entries = query.data.tables[access.table].flat();
    context.capture(
      entries.map(({ rowset }) => rowset),
      query.arena,
    );
    counters.rowsets = entries.length;
    context.queue.fill(yield* this.findRanges(entries), query.arena, driver.index, driver.dop);
    context.markPrepared();
  }

  private *findRanges(entries: readonly RowsetEntry[]): Steps<ScanRange[]> {
    const { access, query, scratch, counters } = this;
    const finder = access.keyRanges && new KeyRangeFinder(access.keyRanges, query, scratch);
    const builder = access.terms.length > 0 ? new FilterBuilder(access, query, scratch) : undefined;
    counters.keyRanges = finder?.rangeCount ?? 0;
    const ranges: ScanRange[] = [];
    let rowsBefore = 0;
    for (const entry of entries) {
      if (rowsBefore > 0) yield;
      const { rowset } = entry;
      const spans = finder?.spansOf(entry) ?? [{ refs: 0, start: 0, end: entry.rowCount }];
      const neighbouringRows = spans.reduce((rows, { refs, start, end }) => (refs ? rows : rows + end - start), 0);
      const filters = builder && neighbouringRows > 0 ? yield* builder.build(rowset, neighbouringRows) : NO_FILTERS;
      for (const { refs, start, end } of spans)
        if (filters) ranges.push({ rowset, refs, start, end, rowsBefore, ...filters });
      rowsBefore += entry.rowCount;
    }
    counters.dictionaryEntriesTested = builder?.dictionaryEntriesTested ?? 0;
    return ranges;
  }
}

/** A merge needs all the rowsets in one driver. */
function usesIndividualQueues({ order }: TableAccess, { settings }: QueryContext): boolean {
  return settings.morsel_queue === 'individual' && !order;
}

export const scanPrepareFactory: OperatorFactory<ScanPrepareSpec> = {
  parallelism: ({ access }, query) => (usesIndividualQueues(access, query) ? Infinity : 1),
  share: ({ access }, query, dop) => ScanContext.create(query, access.slot, dop, usesIndividualQueues(access, query)),
  release({ access }, query) {
    for (const context of ScanContext.allOf(query, access.slot)) context.finish();
  },
  create: ({ access }, driver) => new ScanPrepare(access, driver),
};
