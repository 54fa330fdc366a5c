import type { AnySpec } from '../../operators/registry.js';
import type { ScanUse } from '../../operators/scan/scan-operator.js';
import type { ColumnId, UnionNode } from '../logical.js';
import { Flow, type SpecBuilder } from './flow.js';
import type { Lower } from './lower-join.js';

/** The branches run one after another, with their sorts and hash tables, beside the pipeline that reads them. */
export function lowerUnion(builder: SpecBuilder, union: UnionNode, needed: ReadonlySet<ColumnId>, lower: Lower): Flow {
  const { pipelines } = builder;
  const output = union.ids.filter((id) => needed.has(id));
  const columns = output.map((id) => union.ids.indexOf(id));
  const branches = union.branches.map(({ node, ids }) => {
    const wanted = columns.map((column) => ids[column]);
    const first = pipelines.length;
    const flow = lower(node, new Set(wanted)).project(wanted);
    return { flow, earlier: pipelines.slice(first) };
  });
  const source = ({ mayReorder }: ScanUse): AnySpec => {
    const channel = {
      slot: builder.newSlot(),
      types: builder.typesOf(output),
      branchCount: branches.length,
      isDealt: mayReorder && union.isDealt === true,
    };
    const sinks: number[] = [];
    for (const { flow, earlier } of branches) {
      const first = pipelines.length;
      const sink = (mayReorder ? flow : flow.gather()).end({ kind: 'unionSink', title: 'UnionSink', ...channel });
      const starters = [...earlier, ...pipelines.slice(first, sink)].filter(({ after }) => after.length === 0);
      for (const { after } of [...starters, pipelines[sink]]) after.push(...sinks.slice(-1));
      sinks.push(sink);
    }
    return { kind: 'unionSource', title: `Union of pipelines ${sinks.map((sink) => sink + 1).join(', ')}`, ...channel };
  };
  return new Flow(builder, source, output);
}
