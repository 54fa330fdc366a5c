import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { Chunk } from '../../wasm/chunk.js';
import { AggregateLayout, type Grouping } from './aggregate-layout.js';
import { Aggregation } from './aggregation.js';
import { allocatePartials, setPartial } from './partials.js';

export interface AggregateSinkSpec extends OperatorSpec, Grouping {
  readonly kind: 'aggregateSink';
}

/** Aggregates one driver's rows into tables of its own, so that drivers never wait for each other. */
class AggregateSink extends Operator {
  private aggregation?: Aggregation;

  constructor(
    private readonly spec: AggregateSinkSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    const partials = this.query.getSlot(this.spec.slot);
    this.aggregation = Aggregation.create(AggregateLayout.of(this.spec), partials, this.scratch);
    setPartial(this.heap, partials, this.driver.index, this.aggregation.address);
    this.counters.groups = this.aggregation.groups.groupCount;
  }

  override pushChunk(chunk: Chunk): void {
    if (!this.aggregation) return;
    this.work = this.aggregation.add(chunk);
    this.counters.groups = this.aggregation.groups.groupCount;
  }
}

export const aggregateSinkFactory: OperatorFactory<AggregateSinkSpec> = {
  share: (spec, query, dop) => query.setSlot(spec.slot, allocatePartials(query.heap, query.arena, dop)),
  create: (spec, driver) => new AggregateSink(spec, driver),
};
