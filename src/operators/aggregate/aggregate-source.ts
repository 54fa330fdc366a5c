import type { OperatorFactory, OperatorSpec } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { Scratch } from '../../wasm/scratch.js';
import { AggregateLayout, type Grouping } from './aggregate-layout.js';
import { Partials } from './partials.js';
import { PartitionSource } from './partition-source.js';
import { maxPartitionsOf } from './partitioned-table.js';
import { RangeSource } from './range-source.js';
import { SinkTables } from './sink-tables.js';

/** Gives each group's keys and then its aggregates, once all the sinks have finished. */
export interface AggregateSourceSpec extends OperatorSpec, Grouping {
  readonly kind: 'aggregateSource';
}

/** A quarter of a morsel's entries stay in the second-level cache, and take longer to read than a driver to start. */
const PARTS_PER_MORSEL = 4;
/** Finding a quantile reads all of a group's values, so even a few groups are worth sharing out. */
const PARTS_OF_FEW_GROUPS = 16;

interface SinkResults {
  readonly layout: AggregateLayout;
  readonly partials: Partials;
  readonly tables: SinkTables;
}

function resultsOf(spec: AggregateSourceSpec, query: QueryContext): SinkResults {
  const layout = AggregateLayout.of(spec);
  const partials = new Partials(query.heap, query.getSlot(spec.slot));
  return { layout, partials, tables: new SinkTables(layout, partials, query, new Scratch(query.heap, query.arena)) };
}

/** Tables that are still apart may be merged in this many partitions, so it is a power of two. */
function partitionCountOf({ partials, tables }: SinkResults, query: QueryContext): number {
  if (partials.hasPages) return maxPartitionsOf(query);
  const parts = Math.max(1, (tables.entryCount * PARTS_PER_MORSEL) / query.settings.morsel_rows);
  return Math.min(2 ** Math.ceil(Math.log2(parts)), maxPartitionsOf(query));
}

/** A lone sink shows that the input was short, and so are the lists of values. */
function hasCostlyGroups({ layout, partials }: SinkResults): boolean {
  return layout.keepsValues && partials.sinkCount > 1;
}

export const aggregateSourceFactory: OperatorFactory<AggregateSourceSpec> = {
  parallelism(spec, query) {
    const results = resultsOf(spec, query);
    const { partials, tables } = results;
    if (partials.hasPages) return maxPartitionsOf(query);
    if (hasCostlyGroups(results)) return tables.groupCount;
    // The DISTINCT values of a lone table have been counted already.
    const entryCount = tables.aggregations.length === 1 ? tables.groupCount : tables.entryCount;
    return Math.ceil((entryCount * PARTS_PER_MORSEL) / query.settings.morsel_rows);
  },
  create(spec, driver) {
    const { query } = driver;
    const results = resultsOf(spec, query);
    const { layout, partials, tables } = results;
    const maxGroups = hasCostlyGroups(results) ? Math.ceil(tables.groupCount / PARTS_OF_FEW_GROUPS) : Infinity;
    const ranges = tables.ranges(Math.min(maxGroups, query.settings.chunk_rows));
    return ranges
      ? new RangeSource(layout, partials, ranges, driver)
      : new PartitionSource(layout, partials, partitionCountOf(results, query), driver);
  },
};
