import type { ColumnId, LogicalNode, SharedNode, SharedPlan } from '../logical.js';
import { countReaders } from '../passes/shared-plans.js';
import { readsWorkingTable } from '../properties/rounds.js';
import { Flow, type Loop, type SpecBuilder } from './flow.js';
import type { Lower } from './lower-join.js';

interface Demand {
  readonly slot: number;
  /** The plan's columns that some reader needs, in the order in which they were asked for. */
  readonly kept: ColumnId[];
  readonly readers: Flow[];
  /** The plan is computed again in each round of this. */
  readonly loop?: Loop;
}

/** A scan of parcels with the columns `kept`. It puts out those at the positions `columns`, under the ids `output`. */
export function readParcels(
  builder: SpecBuilder,
  name: string,
  parcelsSlot: number,
  kept: readonly ColumnId[],
  output: readonly ColumnId[],
  columns: readonly number[],
): Flow {
  const scan = {
    title: `Read ${name}`,
    parcelsSlot,
    slot: builder.newSlot(),
    bufferSlot: builder.newSlot(),
    keptTypes: builder.typesOf(kept),
    types: builder.typesOf(output),
    columns,
  };
  return new Flow(builder, (use) => ({ kind: 'sharedScan', ...scan, ...use }), output);
}

/** Lowers the readers of shared plans as they come, and each plan once all its readers are known. */
export class SharedLowering {
  private readonly demands = new Map<SharedPlan, Demand>();

  constructor(private readonly builder: SpecBuilder) {}

  lowerReader({ plan, ids }: SharedNode, needed: ReadonlySet<ColumnId>): Flow {
    const { builder } = this;
    // All readers share one result, so it belongs to the innermost recursion whose rounds change it.
    let { loop } = builder;
    while (loop && !readsWorkingTable(plan.node, loop.table)) loop = loop.parent;
    const demand = this.demands.get(plan) ?? { slot: builder.newSlot(), kept: [], readers: [], loop };
    this.demands.set(plan, demand);
    const { kept } = demand;
    const output = ids.filter((id) => needed.has(id));
    const columns = output
      .map((id) => plan.ids[ids.indexOf(id)])
      .map((id) => (kept.includes(id) ? kept.indexOf(id) : kept.push(id) - 1));
    const flow = readParcels(builder, plan.name, demand.slot, kept, output, columns);
    demand.readers.push(flow);
    return flow;
  }

  /** Call this once the root has been lowered. */
  lowerPlans(root: LogicalNode, lower: Lower): void {
    if (this.demands.size === 0) return;
    for (const plan of [...countReaders(root).keys()].reverse()) {
      const demand = this.demands.get(plan);
      if (!demand) continue;
      const { slot, kept, readers, loop } = demand;
      const title = `Keep ${plan.name} [${kept.map((id) => this.builder.context.columns[id].name).join(', ')}]`;
      const sink = this.builder.within(loop, () =>
        lower(plan.node, new Set(kept)).project(kept).end({ kind: 'sharedSink', title, slot }, true),
      );
      for (const reader of readers) reader.after.push(sink);
    }
  }
}
