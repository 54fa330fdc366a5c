import type { ColumnId, LogicalNode, SharedNode, SharedPlan } from '../logical.js';
import { countReaders } from '../passes/shared-plans.js';
import { Flow, type SpecBuilder } from './flow.js';
import type { Lower } from './lower-join.js';

interface Demand {
  readonly slot: number;
  /** The plan's columns that some reader needs, in the order in which they were asked for. */
  readonly kept: ColumnId[];
  readonly readers: Flow[];
}

/** Lowers the readers of shared plans as they come, and each plan once all its readers are known. */
export class SharedLowering {
  private readonly demands = new Map<SharedPlan, Demand>();

  constructor(private readonly builder: SpecBuilder) {}

  lowerReader({ plan, ids }: SharedNode, needed: ReadonlySet<ColumnId>): Flow {
    const { builder } = this;
    const demand = this.demands.get(plan) ?? { slot: builder.newSlot(), kept: [], readers: [] };
    this.demands.set(plan, demand);
    const { kept } = demand;
    const output = ids.filter((id) => needed.has(id));
    const columns = output
      .map((id) => plan.ids[ids.indexOf(id)])
      .map((id) => (kept.includes(id) ? kept.indexOf(id) : kept.push(id) - 1));
    const scan = {
      title: `Read ${plan.name}`,
      parcelsSlot: demand.slot,
      slot: builder.newSlot(),
      bufferSlot: builder.newSlot(),
      keptTypes: builder.typesOf(kept),
      types: builder.typesOf(output),
      columns,
    };
    const flow = new Flow(builder, (use) => ({ kind: 'sharedScan', ...scan, ...use }), output);
    demand.readers.push(flow);
    return flow;
  }

  /** Call this once the root has been lowered. */
  lowerPlans(root: LogicalNode, lower: Lower): void {
    if (this.demands.size === 0) return;
    for (const plan of [...countReaders(root).keys()].reverse()) {
      const demand = this.demands.get(plan);
      if (!demand) continue;
      const { slot, kept, readers } = demand;
      const title = `Keep ${plan.name} [${kept.map((id) => this.builder.context.columns[id].name).join(', ')}]`;
      const sink = lower(plan.node, new Set(kept)).project(kept).end({ kind: 'sharedSink', title, slot }, true);
      for (const reader of readers) reader.after.push(sink);
    }
  }
}
