import { lacksFunctions, loadLibrary } from '../functions/built-ins.js';
import type { Need } from '../plan/need.js';
import { fileKey, isComputed } from '../plan/opened-files.js';
import type { Plan } from '../plan/plan.js';
import { PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { installListings, installRarePart } from '../plan/rare.js';
import { planStatement } from '../plan/statements/plan-statement.js';
import type { ParsedStatement, Statement } from '../sql/ast.js';
import { MorselError } from '../types/errors.js';
import { inZone } from '../types/time-zone.js';
import { guestRules, hasGuestRules, loadGuestRules } from './load-guest-rules.js';

/** A planner gives nothing only if it has noted a need. */
export type Planner<Made> = (context: PlanContext) => Made | undefined;

/** What an attempt at planning gives in place of its result. */
export class Pending {
  constructor(readonly need: Need) {}
}

/** What the attempt lacks, now that it has made something or failed. Files that are still unopened may change either. */
function needAfter(context: PlanContext, outcome: unknown): Need | undefined {
  const { request, need, arena } = context;
  // A query that planning waits for runs at once, and so must have all its files.
  if (need && need.kind !== 'rows') return need;
  const open = request.files?.openerFor(need ? undefined : outcome, { ...request, arena });
  return open ? { kind: 'more files', open } : need;
}

function outcomeOf<Made>(context: PlanContext, planner: Planner<Made>): Made | Pending {
  try {
    const made = planner(context);
    const need = needAfter(context, made);
    return need ? new Pending(need) : (made as Made);
  } catch (error) {
    // The fault may be a stand-in's, or a column that only other files have. A real one comes again in the next attempt.
    const need = error instanceof MorselError && needAfter(context, error);
    if (!need) throw error;
    return new Pending(need);
  }
}

/** One attempt at a plan, in the session's time zone. */
export function tryPlanning<Made>(request: PlanRequest, planner: Planner<Made>): Made | Pending {
  const isGuest = request.permissions?.rights !== undefined;
  if (isGuest && !hasGuestRules()) return new Pending({ kind: 'guest rules' });
  const context = new PlanContext(request);
  const plan = (): Made | Pending => inZone(request.settings.timezone, () => outcomeOf(context, planner));
  return isGuest ? guestRules().planWithinLimit(context, plan) : plan();
}

/** The statement that an `EXPLAIN` is about, or else the statement itself. */
export function subjectOf({ statement }: ParsedStatement): Statement {
  return statement.kind === 'explain' ? statement.statement : statement;
}

export function planParsed(context: PlanContext, parsed: ParsedStatement): Plan | undefined {
  const { functions, files: opened } = context.request;
  if (lacksFunctions(parsed.functionNames, functions)) return context.lack({ kind: 'library' });
  const statement = subjectOf(parsed);
  const files = parsed.files.filter((file) => !isComputed(file));
  if (statement.kind === 'copyFrom') files.push(statement.file);
  if (files.length > 0 || statement.kind === 'copyTo') context.admitFiles();
  if (files.some((file) => !opened?.sets.has(fileKey(file))))
    return context.lack({ kind: 'files', files, isOwn: true });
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
  const loading = import('../plan/rare/index.js');
  if (kind === 'listings') return loading.then(installListings);
  return Promise.all([loading, loadLibrary()]).then(([part]) => installRarePart(part));
}
