import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import { AggregateLayout, type Grouping } from './aggregate-layout.js';
import { Aggregation } from './aggregation.js';
import { listPartials } from './partials.js';
import type { Records } from './records.js';

export interface AggregateSourceSpec extends OperatorSpec, Grouping {
  readonly kind: 'aggregateSource';
}

/** Combines what the sinks have left, once all have finished. Gives each group's keys, then its aggregates. */
class AggregateSource extends Operator {
  private result?: { readonly aggregation: Aggregation; readonly batches: Iterator<Records, void> };
  private groupsLeft = 0;

  constructor(
    private readonly spec: AggregateSourceSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    this.work = this.combine();
  }

  override hasOutput(): boolean {
    return this.groupsLeft > 0;
  }

  override isFinished(): boolean {
    return !this.hasOutput();
  }

  override pullChunk(): Chunk | undefined {
    const records = this.result?.batches.next().value;
    if (!records) return undefined;
    this.groupsLeft -= records.count;
    return this.result?.aggregation.read(records);
  }

  /** The rest of the query may run for long, and can use the memory. */
  override close(): void {
    if (this.result) this.heap.free(this.query.getSlot(this.spec.slot));
  }

  private *combine(): Steps {
    const layout = AggregateLayout.of(this.spec);
    const [largest, ...others] = listPartials(this.heap, this.query.getSlot(this.spec.slot))
      .map((address) => new Aggregation(layout, address, this.scratch))
      .sort((left, right) => right.entryCount - left.entryCount);
    for (const other of others) other.seal();
    for (const other of others) yield* largest.absorb(other);
    largest.seal();
    this.result = { aggregation: largest, batches: largest.groups.scan(this.query.settings.chunk_rows) };
    this.groupsLeft = this.counters.groups = largest.groups.groupCount;
  }
}

export const aggregateSourceFactory: OperatorFactory<AggregateSourceSpec> = {
  create: (spec, driver) => new AggregateSource(spec, driver),
};
