// An owner's view may read what a confined connection cannot. To that connection's statement it is then a source of rows
// about which nothing is known. It is optimised by itself, so no expression of the reader's meets a row that it drops,
// and no statistic of such rows shapes the reader's plan. It still runs in the reader's pipelines, on all threads.

import type { OperatorSpec, Seal } from '../../pipeline/operator.js';
import type { PipelineSpec } from '../../pipeline/pipeline-spec.js';
import { partsOf } from '../../storage/names.js';
import type { Rights } from '../../storage/rights.js';
import type { View } from '../../storage/view.js';
import { withoutDetails } from '../../types/errors.js';
import { inZone } from '../../types/time-zone.js';
import type { Relation } from '../bind/scope.js';
import type { Branch, ColumnId } from '../logical.js';
import type { Flow, SpecBuilder } from '../lower/flow.js';
import { sealedViews } from '../lower/lower-scan.js';
import { Lowering } from '../lower/lowering.js';
import type { Need } from '../need.js';
import { optimize } from '../passes/passes.js';
import type { PlanContext } from '../plan-context.js';
import type { PlanRequest } from '../plan-request.js';
import { checkPlanSize } from '../size-limits.js';

/** Any true estimate would tell of the hidden rows. This one has a join build on a small table, and not on the view. */
const ASSUMED_ROWS = 100_000;

function sealed<Spec extends OperatorSpec>(spec: Spec, seal: Seal): Spec {
  return { ...spec, title: `View ${seal.view}`, seal };
}

function sealedPipeline<Spec extends PipelineSpec>(pipeline: Spec, seal: Seal): Spec {
  const { operators, tail } = pipeline;
  return {
    ...pipeline,
    operators: operators.map((operator) => sealed(operator, seal)),
    tail: tail && { ...tail, operators: tail.operators.map((operator) => sealed(operator, seal)) },
  };
}

function planUnderSeal<Result>(context: PlanContext, request: PlanRequest, seal: Seal, plan: () => Result): Result {
  const earlierNeed = context.need;
  try {
    return context.under(request, () => inZone(seal.timezone, plan));
  } catch (error) {
    throw withoutDetails(error, seal.view);
  } finally {
    context.need = earlierNeed ?? sealedNeed(context.need, seal);
  }
}

/** A query that the view's `PIVOT` asks for is a part of the view. */
function sealedNeed(need: Need | undefined, seal: Seal): Need | undefined {
  if (need?.kind !== 'rows') return need;
  const { query } = need;
  const pipelines = query.spec.pipelines.map((pipeline) => sealedPipeline(pipeline, seal));
  return { kind: 'rows', query: { ...query, spec: { ...query.spec, pipelines } } };
}

/** The request with which the view is bound: its maker's rights, and each name where it was when the view was made. */
function requestOfView({ request, catalog }: PlanContext, view: View, namesUsed: Set<string>): PlanRequest {
  const { isReadOnly, trusted } = request.permissions ?? {};
  const schemas = new Map(view.schemasOfNames);
  const schemaOf = (key: string): string => schemas.get(key) ?? partsOf(view.name).schema;
  // The reader could replace its own macro with one that widens the view's filter, or that names another file.
  const trusts =
    catalog.permissions.seal?.trusts ??
    (({ schema, files }: Rights): boolean => !schema && (files || !!catalog.confinement));
  const permissions = { isReadOnly, trusted, rights: view.madeBy, seal: { schemaOf, trusts, namesUsed } };
  return { ...request, ...trusted?.(), permissions };
}

/** Binds a view that no confined connection has made, for a reader with fewer rights than its maker. */
export function bindSealedView(
  context: PlanContext,
  view: View,
  bind: () => Relation | undefined,
): Relation | undefined {
  const { catalog, inputs, readsCatalog } = context;
  const outerNames = catalog.permissions.seal?.namesUsed;
  const names = outerNames ?? new Set<string>();
  const request = requestOfView(context, view, names);
  if (outerNames) return context.under(request, bind);
  const seal = { view: view.name, timezone: request.settings.timezone };
  const inputCount = inputs.length;
  context.readsCatalog = false;
  const inner = planUnderSeal(context, request, seal, bind);
  const hidesNothing =
    !context.readsCatalog && inputs.length === inputCount && [...names].every((name) => catalog.shows(name));
  context.readsCatalog ||= readsCatalog;
  if (!inner || hidesNothing) return inner;
  const qualifier = partsOf(view.name).name;
  const columns = inner.columns.map(({ name, id }) => ({
    name,
    id: context.addColumn({ name: `${qualifier}.${name}`, type: context.columns[id].type }),
  }));
  const ids = columns.map(({ id }) => id);
  const rows = { node: inner.node, ids: inner.columns.map(({ id }) => id) };
  context.hasSealedView = true;
  sealedViews.set(seal, (builder, given, needed) => lowerSealedView(builder, { rows, seal, request }, given, needed));
  // No input has a negative position, and passes tell two inputs apart by theirs.
  const input = -1 - ids[0];
  return { node: { kind: 'input', name: view.name, input, rowCount: ASSUMED_ROWS, ids, sealed: seal }, columns };
}

/** `ids[i]` is what the reader knows `rows.ids[i]` by. */
function lowerSealedView(
  builder: SpecBuilder,
  { rows, seal, request }: { rows: Branch; seal: Seal; request: PlanRequest },
  ids: readonly ColumnId[],
  needed: ReadonlySet<ColumnId>,
): Flow {
  const { context, pipelines } = builder;
  const output = ids.filter((id) => needed.has(id));
  const wanted = output.map((id) => rows.ids[ids.indexOf(id)]);
  const sealingNew = <Result>(lower: () => Result): Result => {
    const first = pipelines.length;
    const result = planUnderSeal(context, request, seal, lower);
    for (let position = first; position < pipelines.length; position++)
      pipelines[position] = sealedPipeline(pipelines[position], seal);
    return result;
  };
  const flow = sealingNew(() => {
    checkPlanSize(rows.node);
    const lowering = new Lowering(builder);
    const root = optimize(context, rows.node, wanted);
    const lowered = lowering.lower(root, new Set(wanted)).project(wanted);
    lowering.lowerSharedPlans(root);
    return lowered;
  });
  flow.add({ kind: 'flatten', title: 'Flatten' }, output);
  return flow.mapOperators((make) => sealed(sealingNew(make), seal));
}
