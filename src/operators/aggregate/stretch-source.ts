import { type DriverContext, Operator } from '../../pipeline/operator.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { AggregateLayout } from './aggregate-layout.js';
import { Aggregation } from './aggregation.js';
import type { Partials } from './partials.js';
import type { Stretch } from './stretches.js';

/** The source for groups that were shuffled, or came in key order. It reads them where they lie, with each stretch as a morsel. */
export class StretchSource extends Operator {
  override readonly counters = { groups: 0, stretches: 0 };
  /** Any of them can merge and read the records of all. */
  private readonly aggregation: Aggregation;
  private reading?: Steps<Chunk>;
  private isDone = false;

  constructor(
    layout: AggregateLayout,
    private readonly partials: Partials,
    private readonly stretches: readonly Stretch[],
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
      this.isDone = this.morsel >= this.stretches.length;
      if (!this.isDone) this.reading = this.read(this.stretches[this.morsel]);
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

  private read({ records, twins }: Stretch): Steps<Chunk> {
    this.counters.stretches++;
    this.counters.groups += records.count;
    for (const twin of twins) this.aggregation.mergeRecord(records.first, twin);
    return this.aggregation.read(records, this.query);
  }
}
