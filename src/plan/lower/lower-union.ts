import type { AnySpec } from '../../operators/registry.js';
import type { ScanUse } from '../../operators/scan/scan-operator.js';
import type { ColumnId, UnionNode } from '../logical.js';
import { estimateRows } from '../optimize/estimates.js';
import { Flow, type SpecBuilder } from './flow.js';
import type { Lower } from './lower-join.js';

/** The branches run one after another, beside the pipeline that reads them. */
export function lowerUnion(builder: SpecBuilder, union: UnionNode, needed: ReadonlySet<ColumnId>, lower: Lower): Flow {
  const { context } = builder;
  const output = union.ids.filter((id) => needed.has(id));
  const columns = output.map((id) => union.ids.indexOf(id));
  const flows = union.branches.map(({ node, ids }) => {
    const wanted = columns.map((column) => ids[column]);
    return lower(node, new Set(wanted)).project(wanted);
  });
  const source = ({ mayReorder }: ScanUse): AnySpec => {
    const { shared_scan, morsel_rows } = context.request.settings;
    const isWorthDealing = shared_scan === 'auto' ? estimateRows(context, union) > morsel_rows : shared_scan === 'on';
    const channel = {
      slot: builder.newSlot(),
      types: builder.typesOf(output),
      branchCount: flows.length,
      isDealt: mayReorder && isWorthDealing,
    };
    const sinks: number[] = [];
    for (const flow of flows) {
      flow.after.push(...sinks.slice(-1));
      sinks.push((mayReorder ? flow : flow.gather()).end({ kind: 'unionSink', title: 'UnionSink', ...channel }));
    }
    return { kind: 'unionSource', title: `Union of pipelines ${sinks.map((sink) => sink + 1).join(', ')}`, ...channel };
  };
  return new Flow(builder, source, output);
}
