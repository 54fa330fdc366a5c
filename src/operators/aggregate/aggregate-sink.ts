import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import { AggregateLayout, type Grouping } from './aggregate-layout.js';
import { Aggregation } from './aggregation.js';
import { GroupFinder } from './group-finder.js';
import { Partials } from './partials.js';

export interface AggregateSinkSpec extends OperatorSpec, Grouping {
  readonly kind: 'aggregateSink';
}

/** Aggregates one driver's rows into tables of its own, so that drivers never wait for each other. */
class AggregateSink extends Operator {
  override readonly counters = { groups: 0, rowsHashed: 0 };
  private state?: { readonly aggregation: Aggregation; readonly finder: GroupFinder };

  constructor(
    private readonly spec: AggregateSinkSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    const partials = new Partials(this.heap, this.query.getSlot(this.spec.slot));
    const aggregation = Aggregation.create(AggregateLayout.of(this.spec), partials.address, this.scratch);
    partials.set('aggregation', this.driver.index, aggregation.address);
    const finder = new GroupFinder(aggregation.groups, this.scratch, this.counters, this.query.settings.chunk_rows);
    this.state = { aggregation, finder };
    this.counters.groups = aggregation.groups.groupCount;
  }

  override beginMorsel(morsel: number): void {
    if (this.state) this.state.aggregation.morsel = morsel;
  }

  override pushChunk(chunk: Chunk): void {
    this.work = this.add(chunk);
  }

  private *add({ columns, rowCount }: Chunk): Steps {
    if (!this.state) return;
    const { aggregation, finder } = this.state;
    this.scratch.reset();
    const keys = AggregateLayout.of(this.spec).keyColumns.map((column) => columns[column]);
    yield* aggregation.add(columns, yield* finder.find(keys, rowCount));
    this.counters.groups = aggregation.groups.groupCount;
  }
}

export const aggregateSinkFactory: OperatorFactory<AggregateSinkSpec> = {
  share: (spec, query, dop) => query.setSlot(spec.slot, Partials.allocate(query.heap, query.arena, dop)),
  create: (spec, driver) => new AggregateSink(spec, driver),
};
