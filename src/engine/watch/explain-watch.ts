import { FIRST_DEPTH, topRowsAt } from '../../operators/watch/depth.js';
import { explain, explainAsJson } from '../../plan/explain.js';
import type { PipelinePlan, Plan } from '../../plan/plan.js';
import type { PlanRequest } from '../../plan/plan-request.js';
import { type ChangeStep, planWatch, type StatePlan, type WatchPlan } from '../../plan/watch/plan-watch.js';
import type { Statement } from '../../sql/ast.js';
import { errorAt } from '../../sql/source-error.js';
import type { Connection } from '../connection.js';
import type { Planner } from '../plan-parsed.js';

/** What this needs of the call that has the statement. */
interface Planning {
  readonly connection: Connection;
  plan<Made>(request: PlanRequest, planner: Planner<Made>, statement?: Statement): Made | Promise<Made>;
}

function describeState(state: StatePlan): string {
  const { shape } = state;
  if (shape.kind === 'groups') return shape.layout.keyCount > 0 ? 'groups' : 'totals';
  if (shape.kind === 'matches') return 'the number of matches for each key of a join';
  if (shape.kind !== 'top') return `rows, while they are at most ${state.maxRows}`;
  return `the first ${topRowsAt(FIRST_DEPTH, shape.wanted)} rows`;
}

function nameOf(source: ChangeStep['source']): string {
  return typeof source === 'number' ? `state ${source + 1}` : source.name;
}

function headingOf({ result, obstacle }: WatchPlan): string {
  if (!result) return `The watch runs whole, because of ${obstacle}`;
  return `The watch is incremental${obstacle ? `, but its result reads tables again because of ${obstacle}` : ''}`;
}

function asText(watch: WatchPlan, result: PipelinePlan): string {
  const section = (title: string, { spec, outline = spec }: PipelinePlan): string =>
    `${title}\n${explain(outline).replace(/^/gm, '  ')}`;
  const states = watch.states.flatMap((state, position) => [
    `State ${position + 1}: ${describeState(state)}`,
    ...state.steps.map(({ source, plan }) => section(`When ${nameOf(source)} changes`, plan).replace(/^/gm, '  ')),
  ]);
  return [headingOf(watch), ...states, section('Result', result)].join('\n');
}

function asJson({ states, obstacle }: WatchPlan, result: PipelinePlan): string {
  const dataOf = ({ spec, outline = spec }: PipelinePlan): object => JSON.parse(explainAsJson(outline));
  return JSON.stringify({
    isIncremental: states.length > 0,
    obstacle,
    states: states.map((state) => ({
      keeps: describeState(state),
      changes: state.steps.map(({ source, plan }) => ({ of: nameOf(source), ...dataOf(plan) })),
    })),
    ...dataOf(result),
  });
}

/** The text of `EXPLAIN (WATCH)`. `whole` is the query's own plan. */
export async function explainWatch(
  call: Planning,
  request: PlanRequest,
  { statement, analyze, isJson }: Statement & { kind: 'explain' },
  whole: Plan,
): Promise<string> {
  if (statement.kind !== 'query' || whole.kind !== 'pipelines' || analyze)
    throw errorAt('BINDER', 'EXPLAIN (WATCH) takes a query, and no ANALYZE', request.sql, statement.at);
  const { query } = statement;
  const planned = await call.plan(request, (context) => planWatch(context, query, FIRST_DEPTH), statement);
  const isLimited = call.connection.guest?.limits.memoryLimit !== undefined;
  const watch = isLimited
    ? { ...planned, states: [], result: undefined, obstacle: "its connection's memoryLimit" }
    : planned;
  return (isJson ? asJson : asText)(watch, watch.result ?? whole);
}
