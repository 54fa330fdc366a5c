import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import { shareCutoff } from '../scan/scan-cutoff.js';
import { AggregateLayout, type Grouping } from './aggregate-layout.js';
import { Aggregation } from './aggregation.js';
import { GroupFinder } from './group-finder.js';
import { LeadingGroups, type LeadingGroupsSpec } from './leading-groups.js';
import { Partials } from './partials.js';
import { maxPartitionsOf, PartitionedTable } from './partitioned-table.js';
import { SinkTables } from './sink-tables.js';

export interface AggregateSinkSpec extends OperatorSpec, Grouping {
  readonly kind: 'aggregateSink';
  /** Whether the planner expects many rows and groups. */
  readonly isLarge?: boolean;
  readonly leading?: LeadingGroupsSpec;
}

/**
 * With a morsel of groups, a table is about to outgrow the cache. It is left for the partitioned table if at most this
 * many rows were hashed for each group. The bound rises with the groups, since a miss costs more in a larger table.
 */
const MAX_ROWS_PER_GROUP = 1.6;
/**
 * An input that is not expected to be long must show this many morsels of groups, or it might end before switching to
 * the partitioned table pays off.
 */
const MORSELS_OF_UNEXPECTED_GROUPS = 4;
/** The pairs of a DISTINCT aggregate go to the partitions of their groups, which takes this many groups for each partition. */
const GROUPS_TO_SPREAD_PAIRS = 4;

/** Aggregates one driver's rows into a table of its own while that fits the cache, and then into the partitioned table. */
class AggregateSink extends Operator {
  override readonly counters = { groups: 0, rowsHashed: 0, pairsHashed: 0, rowsPartitioned: 0 };
  private readonly layout: AggregateLayout;
  private readonly partials: Partials;
  private own?: { readonly aggregation: Aggregation; readonly finder: GroupFinder };
  private partitioned?: PartitionedTable;
  private leading?: LeadingGroups;

  constructor(
    private readonly spec: AggregateSinkSpec,
    driver: DriverContext,
  ) {
    super(driver);
    this.layout = AggregateLayout.of(spec);
    this.partials = new Partials(this.heap, this.query.getSlot(spec.slot));
  }

  override prepare(): void {
    const aggregation = Aggregation.create(this.layout, this.partials.address, this.scratch);
    this.partials.set('aggregation', this.driver.index, aggregation.address);
    const { chunk_rows } = this.query.settings;
    const finder = new GroupFinder(aggregation.groups, this.scratch, chunk_rows);
    aggregation.pairFinders = aggregation.tables
      .slice(1)
      .map((table) => new GroupFinder(table, this.scratch, chunk_rows));
    this.own = { aggregation, finder };
    this.leading =
      this.spec.leading && new LeadingGroups(this.spec.leading, this.layout, aggregation.groups, this.query);
    this.counters.groups = aggregation.groups.groupCount;
  }

  /** A lone sink sees all the rows in order, so its states need not know their morsels. */
  override beginMorsel(morsel: number): void {
    if (this.own && this.partials.sinkCount > 1) this.own.aggregation.morsel = morsel;
  }

  override pushChunk(rows: Chunk): void {
    this.scratch.reset();
    const chunk = this.leading?.select(rows, this.scratch) ?? rows;
    if (chunk.rowCount === 0) return;
    if (this.partitioned) this.counters.rowsPartitioned += chunk.rowCount;
    this.work = this.partitioned?.add(this.driver.index, chunk.columns, chunk.rowCount) ?? this.addToOwn(chunk);
  }

  override setFinishing(): void {
    super.setFinishing();
    this.work = this.finish();
  }

  /** The last sink to finish has all the tables to itself. */
  private *finish(): Steps {
    const { layout, partials, query, scratch } = this;
    if (partials.sinkCount === 1 && !this.partitioned) this.own?.aggregation.seal();
    else if (partials.increment('sinksDone') === partials.sinkCount - 1)
      yield* new SinkTables(layout, partials, query, scratch).mergeIfSmall();
  }

  private *addToOwn({ columns, rowCount }: Chunk): Steps {
    if (!this.own) return;
    const { layout, query, counters } = this;
    const { aggregation, finder } = this.own;
    const keys = layout.keyColumns.map((column) => columns[column]);
    yield* aggregation.add(columns, yield* finder.find(keys, rowCount));
    counters.groups = aggregation.groups.groupCount;
    counters.rowsHashed = finder.rowsHashed;
    counters.pairsHashed = aggregation.pairFinders.reduce((rows, { rowsHashed }) => rows + rowsHashed, 0);
    if (this.leading) yield* this.leading.update(finder.isHashing, this.scratch);
    if (!this.shouldPartition(aggregation, finder)) return;
    this.partitioned = new PartitionedTable(layout, this.partials, maxPartitionsOf(query), query, this.scratch);
    yield* this.partitioned.open(this.driver.index);
  }

  private outgrowsCache(entries: number, rowsHashed: number, isExpected: boolean | undefined): boolean {
    const morsels = entries / this.query.settings.morsel_rows;
    return (
      morsels >= (isExpected ? 1 : MORSELS_OF_UNEXPECTED_GROUPS) && rowsHashed <= entries * morsels * MAX_ROWS_PER_GROUP
    );
  }

  /** Tallies cannot be merged, and a page does not say from which morsels its rows came. */
  private shouldPartition({ tables, pairFinders }: Aggregation, finder: GroupFinder): boolean {
    const { groups, rowsHashed } = this.counters;
    const { isLarge } = this.spec;
    const hasManyPairs =
      groups >= maxPartitionsOf(this.query) * GROUPS_TO_SPREAD_PAIRS &&
      pairFinders.some(
        (pairs, at) => pairs.isHashing && this.outgrowsCache(tables[at + 1].groupCount, pairs.rowsHashed, isLarge),
      );
    if (!hasManyPairs && !(finder.isHashing && this.outgrowsCache(groups, rowsHashed, isLarge))) return false;
    if (this.layout.distinctInputs.some(({ repeats }) => repeats === 'tallied')) return false;
    return this.partials.sinkCount === 1 || !this.spec.aggregates.some(({ order }) => order);
  }
}

export const aggregateSinkFactory: OperatorFactory<AggregateSinkSpec> = {
  share({ slot, leading }, query, dop) {
    query.setSlot(slot, Partials.allocate(query.heap, query.arena, dop, maxPartitionsOf(query)));
    if (leading?.cutoffSlot !== undefined) shareCutoff(query, leading.cutoffSlot);
  },
  create: (spec, driver) => new AggregateSink(spec, driver),
};
