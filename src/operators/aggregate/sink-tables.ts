import type { QueryContext } from '../../pipeline/query-context.js';
import type { Steps } from '../../types/steps.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { AggregateLayout } from './aggregate-layout.js';
import { Aggregation } from './aggregation.js';
import { findGroupRanges, type GroupRange } from './group-ranges.js';
import type { Partials } from './partials.js';

/** If all tables but the largest have at most this many morsels of entries, merging ends before drivers could start. */
const ALWAYS_MERGED_MORSELS = 1 / 2;
/**
 * A merge looks up only the smaller tables' entries, where partitions copy and insert them all, at about four times the
 * cost. So one driver is quicker while the tables stay in the cache, unless they are many.
 */
const MAX_MERGED_MORSELS = 2;
/**
 * Reading ordered tables by range beats hashing only if ranges average a few hundred groups. This caps the switches
 * between tables for each morsel of groups.
 */
const MAX_TURNS_PER_MORSEL = 128;

/** The sinks' own tables, once no more rows will come. */
export class SinkTables {
  /** An aggregation that has been merged into another is left out. */
  readonly aggregations: readonly Aggregation[];

  constructor(
    private readonly layout: AggregateLayout,
    private readonly partials: Partials,
    private readonly query: QueryContext,
    scratch: Scratch,
  ) {
    const addresses = partials.list('aggregation').filter((address) => address !== 0);
    this.aggregations = addresses.map((address) => new Aggregation(layout, address, scratch));
  }

  get groupCount(): number {
    return this.aggregations.reduce((sum, { groups }) => sum + groups.groupCount, 0);
  }

  get entryCount(): number {
    return this.aggregations.reduce((sum, { entryCount }) => sum + entryCount, 0);
  }

  /** Every group once, in ranges of at most `maxGroups`. Gives nothing if the tables must be merged by hash. */
  ranges(maxGroups: number): GroupRange[] | undefined {
    const { layout, partials, query } = this;
    const tables = this.aggregations.map(({ groups }) => groups);
    if (partials.hasPages) return undefined;
    if (tables.length === 1) return Array.from(tables[0].scan(maxGroups), (records) => ({ records, duplicates: [] }));
    const mayAscend = layout.keyColumns.length > 0 && layout.distinctInputs.length === 0;
    if (!mayAscend || !tables.every((table) => table.isAscending)) return undefined;
    return findGroupRanges(tables, maxGroups, (this.groupCount / query.settings.morsel_rows) * MAX_TURNS_PER_MORSEL);
  }

  /** Adds the smaller tables to the largest where that is the quickest way. This object is then out of date. */
  *mergeIfSmall(): Steps {
    const { partials } = this;
    if (partials.hasPages) return;
    const [largest, ...others] = this.aggregations.toSorted((left, right) => right.entryCount - left.entryCount);
    if (others.length > 0 && !this.isWorthMerging(largest)) return;
    for (const other of others) other.seal();
    for (const other of others) yield* largest.absorb(other);
    largest.seal();
    for (let sink = 0; sink < partials.sinkCount; sink++)
      partials.set('aggregation', sink, sink === 0 ? largest.address : 0);
  }

  private isWorthMerging({ entryCount }: Aggregation): boolean {
    const { morsel_rows, chunk_rows } = this.query.settings;
    if (this.layout.keyColumns.length === 0) return true;
    const most = Math.max(ALWAYS_MERGED_MORSELS * morsel_rows, Math.min(entryCount, MAX_MERGED_MORSELS * morsel_rows));
    return this.entryCount - entryCount <= most && !this.ranges(chunk_rows);
  }
}
