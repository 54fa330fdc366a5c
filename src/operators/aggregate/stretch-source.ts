import { type DriverContext, Operator } from '../../pipeline/operator.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { AggregateLayout } from './aggregate-layout.js';
import { Aggregation } from './aggregation.js';
import type { Partials } from './partials.js';
import type { Stretch } from './stretches.js';

/** The source for groups that came in key order. It reads them where they lie, with each stretch as a morsel. */
export class StretchSource extends Operator {
  override readonly counters = { groups: 0, stretches: 0 };
  /** Any of them can merge and read the records of all. */
  private readonly aggregation: Aggregation;
  private taken?: Stretch;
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
    if (!this.taken) {
      this.morsel = this.partials.increment('morselsTaken');
      this.taken = this.stretches[this.morsel];
      this.isDone = !this.taken;
      return undefined;
    }
    const { records, twins } = this.taken;
    this.taken = undefined;
    this.counters.stretches++;
    this.counters.groups += records.count;
    for (const twin of twins) this.aggregation.mergeRecord(records.first, twin);
    return this.aggregation.read(records);
  }

  override close(): void {
    this.partials.leave(this.driver.dop);
  }
}
