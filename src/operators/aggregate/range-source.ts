import { type DriverContext, Operator } from '../../pipeline/operator.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { AggregateLayout } from './aggregate-layout.js';
import { Aggregation } from './aggregation.js';
import type { GroupRange } from './group-ranges.js';
import type { Partials } from './partials.js';

/**
 * Reads groups where they lie, and each range is a morsel. They are in one table, or in those of several sinks that have
 * almost none in common, because their rows came in key order.
 */
export class RangeSource extends Operator {
  override readonly counters = { groups: 0, ranges: 0 };
  /** Any sink's aggregation can merge and read the records of all the sinks. */
  private readonly aggregation: Aggregation;
  private reading?: Steps<Chunk>;
  private isDone = false;

  constructor(
    layout: AggregateLayout,
    private readonly partials: Partials,
    private readonly ranges: readonly GroupRange[],
    driver: DriverContext,
  ) {
    super(driver);
    this.aggregation = new Aggregation(layout, partials.list('aggregation')[0], this.scratch);
  }

  override hasOutput(): boolean {
    return !this.isDone;
  }

  override isFinished(): boolean {
    return this.isDone;
  }

  override pullChunk(): Chunk | undefined {
    if (!this.reading) {
      this.morsel = this.partials.increment('morselsTaken');
      this.isDone = this.morsel >= this.ranges.length;
      if (!this.isDone) this.reading = this.read(this.ranges[this.morsel]);
      return undefined;
    }
    const step = this.reading.next();
    if (!step.done) return undefined;
    this.reading = undefined;
    return step.value;
  }

  override close(): void {
    this.partials.leave(this.driver.dop);
  }

  private read({ records, duplicates }: GroupRange): Steps<Chunk> {
    this.counters.ranges++;
    this.counters.groups += records.count;
    for (const duplicate of duplicates) this.aggregation.mergeRecord(records.first, duplicate);
    return this.aggregation.read(records, this.query);
  }
}
