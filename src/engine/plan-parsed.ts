import { isLibraryLoaded, lacksFunctions, loadLibrary } from '../functions/built-ins.js';
import { fileKey, isComputed } from '../plan/opened-files.js';
import { type Need, Pending } from '../plan/pending.js';
import type { Plan } from '../plan/plan.js';
import { PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { installRarePart } from '../plan/rare.js';
import { planStatement } from '../plan/statements/plan-statement.js';
import type { ParsedStatement, Statement } from '../sql/ast.js';
import { holdsJson } from '../types/nested-type.js';
import type { SqlType } from '../types/sql-type.js';
import { inZone } from '../types/time-zone.js';
import { guestRules, loadGuestRules } from './load-guest-rules.js';

export type Planner<Made> = (context: PlanContext) => Made | Pending;

/** The casts and subscripts of JSON come with the library. */
function admit(type: SqlType): SqlType {
  if (!isLibraryLoaded() && holdsJson(type)) throw new Pending({ kind: 'library' });
  return type;
}

/** The planner's outcome, unless files that are still unopened may change that. */
function outcomeOf<Made>(context: PlanContext, planner: Planner<Made>): Made | Pending {
  const { request } = context;
  const moreFilesFor = (outcome: unknown): Pending | undefined => {
    const open = request.files?.openerFor(outcome, { ...request, arena: context.arena });
    return open && new Pending({ kind: 'more files', open });
  };
  let outcome: Made | Pending;
  try {
    outcome = planner(context);
  } catch (error) {
    const pending = error instanceof Pending ? error : moreFilesFor(error);
    if (!pending) throw error;
    outcome = pending;
  }
  return moreFilesFor(outcome) ?? outcome;
}

/** One attempt at a plan, in the session's time zone. */
export function tryPlanning<Made>(request: PlanRequest, planner: Planner<Made>): Made | Pending {
  const context = new PlanContext(request, admit);
  const plan = (): Made | Pending => inZone(request.settings.timezone, () => outcomeOf(context, planner));
  try {
    return request.permissions?.rights ? guestRules().planWithinLimit(context, plan) : plan();
  } catch (error) {
    // The rules for guests may have yet to load.
    if (error instanceof Pending) return error;
    throw error;
  }
}

/** The statement that an `EXPLAIN` is about, or else the statement itself. */
export function subjectOf({ statement }: ParsedStatement): Statement {
  return statement.kind === 'explain' ? statement.statement : statement;
}

export function planParsed(context: PlanContext, parsed: ParsedStatement): Plan | Pending {
  const { functions, files: opened } = context.request;
  if (lacksFunctions(parsed.functionNames, functions)) return new Pending({ kind: 'library' });
  const statement = subjectOf(parsed);
  const files = parsed.files.filter((file) => !isComputed(file));
  if (statement.kind === 'copyFrom') files.push(statement.file);
  if (files.length > 0 || statement.kind === 'copyTo') context.admitFiles();
  if (files.some((file) => !opened?.sets.has(fileKey(file)))) return new Pending({ kind: 'files', files, isOwn: true });
  context.isExplained = statement !== parsed.statement;
  return planStatement(context, statement);
}

/** Loads the part of morseldb that planning lacks. Gives nothing if it lacks something else. */
export function loadPart(need: Need): Promise<void> | undefined {
  const { kind } = need;
  if (kind === 'user functions') return need.load();
  if (kind === 'library') return loadLibrary();
  if (kind === 'guest rules') return loadGuestRules();
  if (kind !== 'listings' && kind !== 'rare part') return undefined;
  const parts = [import('../plan/rare/index.js'), kind === 'rare part' && loadLibrary()] as const;
  return Promise.all(parts).then(([part]) => installRarePart(part));
}

/** Plans only to find errors. It stops where the columns depend on a file or on rows, which are left for the run. */
export async function planAhead(requestOf: () => PlanRequest, planner: Planner<unknown>): Promise<void> {
  for (;;) {
    const outcome = tryPlanning(requestOf(), planner);
    const loading = outcome instanceof Pending && loadPart(outcome.need);
    if (!loading) return;
    await loading;
  }
}
