import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import { Scratch } from '../../wasm/scratch.js';
import { AggregateLayout, type Grouping } from './aggregate-layout.js';
import { Aggregation } from './aggregation.js';
import { findGroupRanges, type GroupRange } from './group-ranges.js';
import { Partials } from './partials.js';
import { maxPartitionsOf, PartitionedTable } from './partitioned-table.js';
import { RangeSource } from './range-source.js';
import type { Records } from './records.js';

export interface AggregateSourceSpec extends OperatorSpec, Grouping {
  readonly kind: 'aggregateSource';
}

/** A partition has about a quarter of a morsel's entries, so its table stays in the second-level cache. */
const PARTITIONS_PER_MORSEL = 4;
/** Finding a quantile reads all of a group's values, so even a few groups are worth sharing out. */
const PARTITIONS_OF_FEW_GROUPS = 16;
/**
 * Reading ordered tables by range beats hashing only if ranges average a few hundred groups. This caps the switches
 * between tables for each morsel of groups.
 */
const MAX_TURNS_PER_MORSEL = 128;

function aggregationsOf(spec: AggregateSourceSpec, query: QueryContext, scratch: Scratch): Aggregation[] {
  const addresses = new Partials(query.heap, query.getSlot(spec.slot)).list('aggregation');
  return addresses.map((address) => new Aggregation(AggregateLayout.of(spec), address, scratch));
}

/**
 * How many partitions to merge in parallel. If the smaller tables total under half a morsel, they are added to the
 * largest, unless groups keep lists of values.
 */
function partitionCountOf(spec: AggregateSourceSpec, query: QueryContext): number {
  const maxCount = maxPartitionsOf(query);
  if (new Partials(query.heap, query.getSlot(spec.slot)).hasPages) return maxCount;
  const sizes = aggregationsOf(spec, query, new Scratch(query.heap, query.arena)).map(({ entryCount }) => entryCount);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const { morsel_rows } = query.settings;
  const inSmaller = total - Math.max(...sizes);
  if (spec.keys.length === 0 || inSmaller === 0) return 1;
  if (inSmaller < morsel_rows / 2)
    return AggregateLayout.of(spec).keepsValues ? Math.min(PARTITIONS_OF_FEW_GROUPS, maxCount) : 1;
  return Math.min(2 ** Math.ceil(Math.log2((total * PARTITIONS_PER_MORSEL) / morsel_rows)), maxCount);
}

function groupRangesOf(spec: AggregateSourceSpec, query: QueryContext): GroupRange[] | undefined {
  const tables = aggregationsOf(spec, query, new Scratch(query.heap, query.arena)).map(({ groups }) => groups);
  const { chunk_rows, morsel_rows } = query.settings;
  if (AggregateLayout.of(spec).distinctInputs.length > 0 || !tables.every((table) => table.isAscending))
    return undefined;
  const total = tables.reduce((sum, { groupCount }) => sum + groupCount, 0);
  return findGroupRanges(tables, chunk_rows, (total / morsel_rows) * MAX_TURNS_PER_MORSEL);
}

/**
 * Combines what the sinks have left, once all have finished. Gives each group's keys, then its aggregates.
 * Where there are many groups, its drivers split the sinks' own tables by hash, and then finish a partition at a time.
 */
class AggregateSource extends Operator {
  override readonly counters = { groups: 0, partitions: 0 };
  private readonly partials: Partials;
  private table?: PartitionedTable;
  private result?: { readonly aggregation: Aggregation; readonly batches: Iterator<Records, void> };
  private reading?: Steps<Chunk>;
  private groupsLeft = 0;
  private hasPartitionsLeft = false;

  constructor(
    private readonly spec: AggregateSourceSpec,
    driver: DriverContext,
  ) {
    super(driver);
    this.partials = new Partials(this.heap, this.query.getSlot(spec.slot));
  }

  override prepare(): void {
    const { spec, query, partials, scratch } = this;
    if (this.driver.dop === 1 && !partials.hasPages) {
      this.work = this.combineAll(aggregationsOf(spec, query, scratch));
      return;
    }
    this.table = new PartitionedTable(
      AggregateLayout.of(spec),
      partials,
      partitionCountOf(spec, query),
      query,
      scratch,
    );
    this.work = this.split(this.table);
  }

  override hasOutput(): boolean {
    return (
      this.groupsLeft > 0 || (this.hasPartitionsLeft && this.partials.count('splitsDone') === this.partials.sinkCount)
    );
  }

  override isFinished(): boolean {
    return this.groupsLeft === 0 && !this.hasPartitionsLeft;
  }

  override pullChunk(): Chunk | undefined {
    if (!this.reading) {
      const records = this.result?.batches.next().value;
      if (records) this.reading = this.result?.aggregation.read(records, this.query);
      else if (this.table) this.takePartition(this.table);
    }
    const step = this.reading?.next();
    if (!step?.done) return undefined;
    this.reading = undefined;
    this.groupsLeft -= step.value.rowCount;
    return step.value;
  }

  override close(): void {
    this.partials.leave(this.driver.dop);
  }

  private *combineAll(aggregations: Aggregation[]): Steps {
    const [largest, ...others] = aggregations.sort((left, right) => right.entryCount - left.entryCount);
    for (const other of others) other.seal();
    for (const other of others) yield* largest.absorb(other);
    this.offer(largest);
  }

  private *split(table: PartitionedTable): Steps {
    const { partials } = this;
    this.hasPartitionsLeft = true;
    for (
      let sink = partials.increment('splitsTaken');
      sink < partials.sinkCount;
      sink = partials.increment('splitsTaken')
    ) {
      if (partials.get('split', sink) === 0) yield* table.split(sink);
      partials.increment('splitsDone');
      this.query.wake();
    }
  }

  private takePartition(table: PartitionedTable): void {
    if (this.result && this.morsel !== undefined) table.release(this.morsel);
    this.result = undefined;
    const partition = this.partials.increment('morselsTaken');
    this.hasPartitionsLeft = partition < table.partitionCount;
    if (!this.hasPartitionsLeft) return;
    this.morsel = partition;
    this.counters.partitions++;
    this.work = this.finishPartition(table, partition);
  }

  private *finishPartition(table: PartitionedTable, partition: number): Steps {
    this.offer(yield* table.finish(partition));
  }

  private offer(aggregation: Aggregation): void {
    aggregation.seal();
    this.result = { aggregation, batches: aggregation.groups.scan(this.query.settings.chunk_rows) };
    this.groupsLeft = aggregation.groups.groupCount;
    this.counters.groups += this.groupsLeft;
  }
}

export const aggregateSourceFactory: OperatorFactory<AggregateSourceSpec> = {
  parallelism: partitionCountOf,
  create(spec, driver) {
    const { query, dop } = driver;
    const ranges = dop > 1 && groupRangesOf(spec, query);
    if (!ranges) return new AggregateSource(spec, driver);
    return new RangeSource(
      AggregateLayout.of(spec),
      new Partials(query.heap, query.getSlot(spec.slot)),
      ranges,
      driver,
    );
  },
};
