import type { AnySpec } from '../operators/registry.js';
import type { QuerySpec } from '../pipeline/pipeline-spec.js';
import type { Relation } from './bind/scope.js';
import type { ColumnId, LogicalNode } from './logical.js';
import { SpecBuilder } from './lower/flow.js';
import { Lowering } from './lower/lowering.js';
import { optimize } from './passes/passes.js';
import type { PipelinePlan } from './plan.js';
import type { PlanContext } from './plan-context.js';
import { checkPlanSize } from './size-limits.js';

/** Optimises the node, and sends these of its columns, in the order of its rows, to a sink on the calling thread. */
export function planInto(
  context: PlanContext,
  node: LogicalNode,
  ids: readonly ColumnId[],
  sink: AnySpec,
): PipelinePlan {
  checkPlanSize(node);
  const root = optimize(context, node, ids);
  const specOf = (builder: SpecBuilder): QuerySpec => {
    const lowering = new Lowering(builder);
    const flow = lowering.lower(root, new Set(ids));
    const final = (sink.kind === 'noopSink' ? flow : flow.project(ids)).gather().end(sink);
    lowering.lowerSharedPlans(root);
    return { ...builder.build(), final };
  };
  return {
    kind: 'pipelines',
    spec: specOf(new SpecBuilder(context)),
    outline: context.isExplained && context.hasSealedView ? specOf(new SpecBuilder(context, true)) : undefined,
    columns: [],
    tables: context.tables,
    views: [...context.views],
    missedNames: [...context.missedNames],
    inputs: context.inputs,
    sizeGuards: context.sizeGuards,
    drawsNumbers: context.drawsNumbers,
    isProvisional: context.lacksSample,
  };
}

export function planResult(context: PlanContext, { node, columns }: Relation): PipelinePlan {
  const ids = columns.map(({ id }) => id);
  const plan = planInto(context, node, ids, { kind: 'resultSink', title: 'Result' });
  return { ...plan, columns: columns.map(({ name, id }) => ({ name, type: context.columns[id].type })) };
}
