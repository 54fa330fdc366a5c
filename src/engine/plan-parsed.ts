import { loadFunctions } from '../functions/built-ins.js';
import type { Plan } from '../plan/plan.js';
import type { OpenedFiles } from '../plan/plan-context.js';
import { PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { planStatement } from '../plan/statements/plan-statement.js';
import type { ParsedStatement } from '../sql/ast.js';
import { inZone } from '../types/time-zone.js';
import type { Cancellation } from './cancellation.js';
import type { Engine } from './engine.js';
import type { Script } from './script.js';
import { filesOfViews } from './view-files.js';

/** Plans a statement, and lets its script keep the plan. Gives a promise only if files must be opened or functions loaded. */
export function planParsed(
  script: Script,
  parsed: ParsedStatement,
  request: PlanRequest,
  engine: Engine,
  cancellation: Cancellation,
): Plan | Promise<Plan> {
  const loading = loadFunctions(parsed.functionNames, request.functions);
  if (loading) return loading.then(() => planParsed(script, parsed, request, engine, cancellation));
  const outer = parsed.statement;
  const statement = outer.kind === 'explain' ? outer.statement : outer;
  const planWith = (files?: OpenedFiles): Plan => {
    const context = new PlanContext(request, files);
    context.isExplained = outer.kind === 'explain';
    const plan = inZone(request.settings.timezone, () => planStatement(context, statement));
    if (plan.kind === 'pipelines' && !context.readsCatalog) script.keep(parsed, request, plan);
    return plan;
  };
  const viewFiles = [...filesOfViews(request, statement, parsed.tableNames), ...(request.laterFiles ?? [])];
  if (parsed.files.length + viewFiles.length === 0 && statement.kind !== 'copyFrom') return planWith();
  return import('./files.js')
    .then(({ openFiles }) => openFiles(request, statement, parsed.files, viewFiles, engine, cancellation))
    .then(planWith);
}
