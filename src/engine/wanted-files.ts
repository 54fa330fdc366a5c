// A glob of partitions is first planned by its first file alone. That plan shows which of the others its scans may read.
// Those are opened, and since they may widen its columns, the statement is planned again.

import type { EvaluationContext } from '../expr/evaluator.js';
import type { Expr } from '../expr/expr.js';
import type { FileSet } from '../io/files/file-set.js';
import type { AnySpec } from '../operators/registry.js';
import { constantTest } from '../operators/scan/input-scan.js';
import { operatorsOf } from '../pipeline/pipeline-spec.js';
import type { OpenedFiles } from '../plan/opened-files.js';
import type { PipelinePlan } from '../plan/plan.js';
import { MorselError } from '../types/errors.js';

/** A user's function can be called only by a query that runs. */
function callsUser(expr: Expr): boolean {
  return (expr.kind === 'call' && expr.definition !== undefined) || expr.args.some(callsUser);
}

/**
 * The positions of the set's unopened files that the plan needs. Wherever the set serves for more than a scan, as it
 * does without a plan, those are all.
 */
function wantedFiles(set: FileSet, plan: PipelinePlan | undefined, context: EvaluationContext): number[] {
  const all = set.unopened?.files.map(({ position }) => position) ?? [];
  if (!plan?.inputs.includes(set) || all.length === 0) return all;
  const scans = (plan.spec.pipelines.flatMap(operatorsOf) as AnySpec[])
    .filter((spec) => spec.kind === 'parquetScan')
    .filter(({ input }) => plan.inputs[input] === set);
  const isScanned = (position: number): boolean => scans.some(({ input }) => input === position);
  if (scans.some(({ seal }) => seal) || plan.inputs.some((input, position) => input === set && !isScanned(position)))
    return all;
  const { heap, parameters } = context;
  const arena = heap.createArena(context.arena);
  try {
    const wanted = scans.flatMap(({ columns, conjuncts }) => {
      const testable = conjuncts.filter((conjunct) => !callsUser(conjunct));
      const mayPass = constantTest({ conjuncts: testable }, { heap, arena, parameters });
      return set.unopenedFor({ heap, arena, columns, mayPass });
    });
    return [...new Set(wanted)].sort((left, right) => left - right);
  } finally {
    heap.free(arena);
  }
}

function isPipelinePlan(made: unknown): made is PipelinePlan {
  return (made as Partial<PipelinePlan> | undefined)?.kind === 'pipelines';
}

/** A name or a type that has failed to bind may be found in the files that are still unopened. */
function mayDependOnFiles(outcome: unknown): boolean {
  return outcome instanceof MorselError ? outcome.code !== 'OUT_OF_MEMORY' : !(outcome instanceof Error);
}

/** `settle` gives the failure of an opening that is to be left for binding. */
export function openedFiles(
  sets: OpenedFiles['sets'],
  settle: (opening: Promise<FileSet>) => Promise<FileSet | MorselError>,
): OpenedFiles {
  const openerFor: OpenedFiles['openerFor'] = (outcome, context) => {
    if (!mayDependOnFiles(outcome)) return undefined;
    const openings = [...sets].flatMap(([key, set]) => {
      if (set instanceof MorselError || !set.unopened) return [];
      const positions = wantedFiles(set, isPipelinePlan(outcome) ? outcome : undefined, context);
      return positions.length > 0 ? { key, unopened: set.unopened, positions } : [];
    });
    if (openings.length === 0) return undefined;
    return async () => {
      const next = new Map(sets);
      for (const { key, unopened, positions } of openings) next.set(key, await settle(unopened.open(positions)));
      return openedFiles(next, settle);
    };
  };
  return { sets, openerFor };
}
