import { type DriverContext, Operator } from '../../pipeline/operator.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { AggregateLayout } from './aggregate-layout.js';
import type { Aggregation } from './aggregation.js';
import type { Partials } from './partials.js';
import { PartitionedTable } from './partitioned-table.js';
import type { Records } from './records.js';

/** Gives very many groups. Its drivers split the sinks' own tables by hash, and then finish a partition at a time. */
export class PartitionSource extends Operator {
  override readonly counters = { groups: 0, partitions: 0 };
  private readonly table: PartitionedTable;
  private result?: { readonly aggregation: Aggregation; readonly batches: Iterator<Records, void> };
  private reading?: Steps<Chunk>;
  private groupsLeft = 0;
  private hasPartitionsLeft = false;

  constructor(
    layout: AggregateLayout,
    private readonly partials: Partials,
    partitionCount: number,
    driver: DriverContext,
  ) {
    super(driver);
    this.table = new PartitionedTable(layout, partials, partitionCount, this.query, this.scratch);
  }

  override prepare(): void {
    this.work = this.split();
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
      else this.takePartition();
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

  private *split(): Steps {
    const { partials, table } = this;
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

  private takePartition(): void {
    const { table } = this;
    if (this.result && this.morsel !== undefined) table.release(this.morsel);
    this.result = undefined;
    const partition = this.partials.increment('morselsTaken');
    this.hasPartitionsLeft = partition < table.partitionCount;
    if (!this.hasPartitionsLeft) return;
    this.morsel = partition;
    this.counters.partitions++;
    this.work = this.finishPartition(partition);
  }

  private *finishPartition(partition: number): Steps {
    const aggregation = yield* this.table.finish(partition);
    aggregation.seal();
    this.result = { aggregation, batches: aggregation.groups.scan(this.query.settings.chunk_rows) };
    this.groupsLeft = aggregation.groups.groupCount;
    this.counters.groups += this.groupsLeft;
  }
}
