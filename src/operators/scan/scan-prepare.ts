import { BLOCK_ROWS } from '../../bindings/generated.js';
import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import { extremeBlocksOf } from '../../storage/column-facts.js';
import { entriesOf, type RowsetEntry } from '../../storage/rowset.js';
import type { Steps } from '../../types/steps.js';
import { FilterBuilder } from './filter-builder.js';
import type { RowSpan } from './key-ranges.js';
import { KeyRangeFinder } from './key-ranges.js';
import { NO_FILTERS, type ScanRange } from './morsel-queue.js';
import { buildRuntimeFilters, runtimeKeyRanges } from './runtime-filters.js';
import { ScanContext } from './scan-context.js';
import type { TableAccess } from './table-access.js';
import { unprunedTablets, usesIndividualQueues } from './tablet-choice.js';

export interface ScanPrepareSpec extends OperatorSpec {
  readonly kind: 'scanPrepare';
  readonly access: TableAccess;
  /** This has the meaning that it has in the scan's `ScanUse`. */
  readonly mayReorder: boolean;
}

/** Captures a table's rowsets, narrows them to key ranges, builds their filters, and fills the morsel queue. */
class ScanPrepare extends Operator {
  override readonly counters = {
    tabletsPruned: 0,
    rowsets: 0,
    keyRanges: 0,
    runtimeFilters: 0,
    dictionaryEntriesTested: 0,
  };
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

  /** Individual queues get whole tablets where there are enough, and otherwise take turns at the morsels. */
  private *fillQueue(): Steps {
    const { access, query, context, counters } = this;
    const { index, dop } = this.driver;
    const tablets = query.data.tables[access.table];
    const unpruned = unprunedTablets(access, query, this.scratch);
    const sharesTablets = unpruned.length >= dop;
    const own = sharesTablets ? unpruned.filter((_, position) => position % dop === index) : unpruned;
    const entries = query.toRead(entriesOf(own.map((tablet) => tablets[tablet])));
    context.capture(
      entries.map(({ rowset }) => rowset),
      query.arena,
    );
    counters.tabletsPruned = index === 0 ? tablets.length - unpruned.length : 0;
    counters.rowsets = entries.length;
    context.queue.fill(
      yield* this.findRanges(entries),
      query.arena,
      sharesTablets ? 0 : index,
      sharesTablets ? 1 : dop,
    );
    context.markPrepared();
  }

  /** Block ranges count deleted rows too, so a rowset that has some is read whole. */
  private spansOf({ rowset, rowCount, liveRows }: RowsetEntry): RowSpan[] {
    const { extremesOf } = this.access;
    if (!extremesOf || liveRows < rowCount) return [{ refs: 0, start: 0, end: rowCount }];
    const blocks = new Set(extremesOf.flatMap((column) => extremeBlocksOf(this.heap, rowset, column)));
    return [...blocks]
      .sort((left, right) => left - right)
      .map((block) => ({ refs: 0, start: block * BLOCK_ROWS, end: Math.min(rowCount, (block + 1) * BLOCK_ROWS) }));
  }

  private *findRanges(entries: readonly RowsetEntry[]): Steps<ScanRange[]> {
    const { access, query, scratch, counters } = this;
    const keyRanges = access.keyRanges ?? runtimeKeyRanges(access.runtimeFilters, query, scratch);
    const finder = keyRanges && new KeyRangeFinder(keyRanges, query, scratch);
    const runtimeFilters =
      access.runtimeFilters.length > 0
        ? yield* buildRuntimeFilters(access.runtimeFilters, entries, query, scratch)
        : [];
    const hasFilters = access.terms.length + runtimeFilters.length > 0;
    const builder = hasFilters ? new FilterBuilder(access, runtimeFilters, query, scratch) : undefined;
    counters.runtimeFilters = runtimeFilters.length;
    counters.keyRanges = finder?.rangeCount ?? 0;
    const ranges: ScanRange[] = [];
    const all = entriesOf(query.data.tables[access.table]);
    let rowsBefore = 0;
    let position = 0;
    for (const entry of entries) {
      while (all[position] !== entry) rowsBefore += all[position++].rowCount;
      const { rowset, deletes } = entry;
      const spans = finder?.spansOf(entry) ?? this.spansOf(entry);
      const neighbouringRows = spans.reduce((rows, { refs, start, end }) => (refs ? rows : rows + end - start), 0);
      const built = builder && neighbouringRows > 0 ? yield* builder.build(rowset, neighbouringRows) : NO_FILTERS;
      if (!built) continue;
      const { filters, filterCount, settledTerms, sharedFills } = built;
      for (const { refs, start, end } of spans)
        ranges.push({
          rowset,
          deletes,
          refs,
          start,
          end,
          rowsBefore,
          filters,
          filterCount,
          settledTerms,
          sharedFills,
        });
      if (spans.some(({ refs }) => refs !== 0)) yield;
    }
    counters.dictionaryEntriesTested = builder?.dictionaryEntriesTested ?? 0;
    return ranges;
  }
}

export const scanPrepareFactory: OperatorFactory<ScanPrepareSpec> = {
  parallelism: ({ access, mayReorder }, query) => (usesIndividualQueues(access, mayReorder, query) ? Infinity : 1),
  share: ({ access, mayReorder }, query, dop) =>
    ScanContext.create(query, access.slot, dop, usesIndividualQueues(access, mayReorder, query)),
  release({ access }, query) {
    for (const context of ScanContext.allOf(query, access.slot)) context.finish();
  },
  create: ({ access }, driver) => new ScanPrepare(access, driver),
};
