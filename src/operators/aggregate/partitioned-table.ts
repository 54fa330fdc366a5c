import type { QueryContext } from '../../pipeline/query-context.js';
import { widthOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Heap } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';
import type { AggregateLayout } from './aggregate-layout.js';
import { Aggregation } from './aggregation.js';
import type { Partials } from './partials.js';
import { PageLayout, RowPages } from './row-pages.js';
import { listPartition, splitAggregation } from './split.js';

/** Rows are written to every partition at once, and with more partitions those writes would miss the cache. */
const MAX_PARTITIONS = 128;
/** A sink partitions once it has a morsel of groups, and this is the least share of those that a partition gets. */
const MIN_GROUPS_PER_PARTITION = 2;
/** All the sinks together may hold this many bytes of rows, or this share of the memory, however few groups there are. */
const MAX_WAITING_BYTES = 2 ** 27;
const WAITING_SHARE_OF_MEMORY = 1 / 16;
/** A partition's allowance holds at least this many pages, since its last page is half empty on average. */
const MIN_PAGES = 4;
/** A group takes about this much in a table's slots. */
const SLOT_BYTES_PER_GROUP = 24;

export function maxPartitionsOf({ settings }: QueryContext): number {
  const count = 2 ** Math.floor(Math.log2(settings.morsel_rows / MIN_GROUPS_PER_PARTITION));
  return Math.max(2, Math.min(count, MAX_PARTITIONS));
}

/**
 * One driver's view of the table that all the drivers fill. The low bits of a group's hash choose its partition, which
 * is an aggregation small enough for the cache. Rows wait in pages, so that a partition takes in many at a time.
 */
export class PartitionedTable {
  private readonly heap: Heap;
  private readonly pageLayout: PageLayout;
  /** The bytes of rows that one sink may hold for a partition, however small that is. */
  private readonly allowance: number;
  private readonly pagesBySink: (RowPages | undefined)[] = [];
  /** The groups of the partition that this driver finished last. The next is likely to have as many. */
  private expectedGroups = 0;

  constructor(
    private readonly layout: AggregateLayout,
    private readonly partials: Partials,
    readonly partitionCount: number,
    query: QueryContext,
    private readonly scratch: Scratch,
  ) {
    const { chunk_rows, morsel_rows } = query.settings;
    this.heap = query.heap;
    const rowBytes = layout.inputColumns.reduce((bytes, { type }) => bytes + widthOf(type), 4);
    const waitingBytes = Math.min(MAX_WAITING_BYTES, this.heap.limit * WAITING_SHARE_OF_MEMORY);
    this.allowance = Math.min(waitingBytes / partitionCount / partials.sinkCount, morsel_rows * rowBytes);
    const pageRows = Math.min(chunk_rows, Math.ceil(this.allowance / MIN_PAGES / rowBytes));
    this.pageLayout = new PageLayout(layout.inputColumns, pageRows);
  }

  /** Lists the groups of a sink's own table by partition. That table can take no more rows. */
  *split(sink: number): Steps {
    const { layout, partials, scratch } = this;
    const aggregation = new Aggregation(layout, partials.get('aggregation', sink), scratch);
    aggregation.seal();
    partials.set('split', sink, yield* splitAggregation(aggregation, this.partitionCount, scratch));
  }

  /** From now on the sink's rows come to `add`. */
  *open(sink: number): Steps {
    yield* this.split(sink);
    this.partials.set('pages', sink, RowPages.allocate(this.heap, this.partials.address, this.partitionCount));
  }

  /**
   * Keeps the rows, and aggregates those of any partition where they outweigh both the allowance and the groups. So
   * memory follows the groups, and yet a table is read into the cache only for many rows. No sink waits for another:
   * if a partition is locked, its rows stay until the next time.
   */
  *add(sink: number, columns: readonly Vector[], count: number): Steps {
    const { layout, partials, scratch } = this;
    const pages = this.pagesOf(sink);
    if (!pages) return;
    const keys = layout.keyColumns.map((column) => columns[column].flat());
    for (const partition of pages.append(columns, layout.keys.hash(keys, count, scratch), count, scratch)) {
      const heldBytes = pages.heldBytes[partition];
      if (heldBytes <= this.allowance || !partials.tryLock(partition)) continue;
      const aggregation = this.aggregationOf(partition);
      if (heldBytes * partials.sinkCount > aggregation.entryCount * (layout.stride + SLOT_BYTES_PER_GROUP)) {
        yield* this.takeIn(aggregation, partition, sink, !pages.ownsStrings);
        pages.clear(partition);
      }
      partials.unlock(partition);
    }
  }

  /** Completes a partition, once every sink has finished and been split. */
  *finish(partition: number): Steps<Aggregation> {
    const aggregation = this.aggregationOf(partition);
    yield* aggregation.groups.reserve(this.expectedGroups - aggregation.groups.groupCount);
    for (let sink = 0; sink < this.partials.sinkCount; sink++) yield* this.takeIn(aggregation, partition, sink, true);
    this.expectedGroups = aggregation.groups.groupCount;
    return aggregation;
  }

  /** Frees a finished partition whose groups have been read. */
  release(partition: number): void {
    this.heap.free(this.partials.partitionAt(partition));
    for (const pages of this.pagesBySink) pages?.clear(partition);
  }

  /** The sink's own groups go first, since they came from its earlier rows. */
  private *takeIn(aggregation: Aggregation, partition: number, sink: number, stringsStay: boolean): Steps {
    const { heap, layout, scratch } = this;
    const pages = this.pagesOf(sink);
    if (pages?.claimEarlierGroups(partition) ?? true)
      yield* aggregation.absorbLists(
        listPartition(heap, this.partials.get('split', sink), this.partitionCount, partition),
      );
    for (const { columns, hashes, count } of pages?.read(partition) ?? []) {
      scratch.reset();
      const keys = layout.keyColumns.map((column) => columns[column]);
      yield* aggregation.groups.reserve(count);
      const targets = aggregation.groups.findGroups(keys, count, scratch, {
        hashes,
        stringsOutliveTable: () => stringsStay,
      });
      yield* aggregation.add(columns, targets);
      yield;
    }
  }

  private aggregationOf(partition: number): Aggregation {
    const { layout, partials, scratch } = this;
    const address = partials.partitionAt(partition);
    if (address !== 0) return new Aggregation(layout, address, scratch);
    const aggregation = Aggregation.create(layout, partials.address, scratch);
    partials.setPartition(partition, aggregation.address);
    return aggregation;
  }

  private pagesOf(sink: number): RowPages | undefined {
    const address = this.partials.get('pages', sink);
    if (address !== 0)
      this.pagesBySink[sink] ??= new RowPages(this.heap, this.pageLayout, this.partitionCount, address);
    return this.pagesBySink[sink];
  }
}
