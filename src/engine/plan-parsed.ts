import { loadFunctions } from '../functions/built-ins.js';
import { isComputed, type OpenedFiles, UnopenedFile } from '../plan/opened-files.js';
import type { Plan } from '../plan/plan.js';
import { PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { planStatement } from '../plan/statements/plan-statement.js';
import type { FileReference, ParsedStatement } from '../sql/ast.js';
import { inZone } from '../types/time-zone.js';
import type { Cancellation } from './cancellation.js';
import type { Engine } from './engine.js';
import type { Script } from './script.js';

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
  const opened: OpenedFiles = new Map();
  const planAfter = async (files: readonly FileReference[], isOwn: boolean): Promise<Plan> => {
    const { openFiles } = await import('./files.js');
    await openFiles(request, statement, files, isOwn, opened, engine, cancellation);
    return plan();
  };
  const plan = (): Plan | Promise<Plan> => {
    const context = new PlanContext(request, opened);
    context.isExplained = outer.kind === 'explain';
    try {
      const made = inZone(request.settings.timezone, () => planStatement(context, statement));
      if (made.kind === 'pipelines' && !context.readsCatalog) script.keep(parsed, request, made);
      return made;
    } catch (error) {
      if (error instanceof UnopenedFile) return planAfter([error.file], false);
      throw error;
    }
  };
  const written = parsed.files.filter((file) => !isComputed(file));
  if (statement.kind === 'copyFrom') written.push(statement.file);
  return written.length > 0 ? planAfter(written, true) : plan();
}
