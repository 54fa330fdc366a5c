import { NOTHING, type Plan } from '../plan/plan.js';
import type { PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import type { ParsedStatement } from '../sql/ast.js';
import { MorselError, UnknownName } from '../types/errors.js';
import { NULL_TYPE } from '../types/sql-type.js';
import type { Connection } from './connection.js';
import { closedError } from './engine.js';
import { loadPart, Pending, type Planner, planParsed, tryPlanning } from './plan-parsed.js';
import { isReusable, type Script } from './script.js';

export function requestWithNulls(
  { engine, session, permissions }: Connection,
  { sql, parameterCount }: Pick<Script, 'sql' | 'parameterCount'>,
): PlanRequest {
  if (engine.isClosed) throw closedError();
  return {
    sql,
    heap: engine.heap,
    manifest: session.head,
    functions: engine.functions,
    settings: session.settings,
    variables: session.names.variables,
    permissions,
    parameterTypes: new Array(parameterCount).fill(NULL_TYPE),
    parameters: [...new Array(parameterCount).fill(null), BigInt(Date.now()) * 1000n],
  };
}

/**
 * Whether the error may be caused by the NULLs that stand in for the parameters. An error about types always may. An
 * unknown name may only if a name could have been computed from a parameter, as in `query_table($1)`.
 */
function mayBeOfNulls(error: unknown, { readsParameters }: PlanContext): boolean {
  if (!(error instanceof MorselError) || !['BINDER', 'CONVERSION', 'IO'].includes(error.code)) return false;
  return readsParameters || !(error instanceof UnknownName);
}

/**
 * Finds unknown names before there are parameters, for which the request has NULLs. It stops where the columns depend
 * on a file or on rows, which are left for the run.
 */
export async function checkNames(requestOf: () => PlanRequest, parsed: ParsedStatement): Promise<void> {
  const planner: Planner<Plan> = (context) => {
    try {
      return planParsed(context, parsed);
    } catch (error) {
      if (parsed.parameterCount > 0 && mayBeOfNulls(error, context)) return NOTHING;
      throw error;
    }
  };
  for (;;) {
    const outcome = tryPlanning(requestOf(), planner);
    const loading = outcome instanceof Pending && loadPart(outcome.need);
    if (!loading) return;
    await loading;
  }
}

/** A longer script cannot be checked, since its first statements may make what the others use. */
export async function checkScript(connection: Connection, script: Script): Promise<void> {
  const { statements } = script;
  if (statements.length === 1 && isReusable(statements[0]))
    await checkNames(() => requestWithNulls(connection, script), statements[0]);
}
