import { NOTHING } from '../plan/plan.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { NULL_TYPE } from '../types/sql-type.js';
import type { Connection } from './connection.js';
import { closedError } from './engine.js';
import { planAhead, planParsed } from './plan-parsed.js';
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

/** Finds unknown names now. A longer script cannot be checked, since its first statements may make what the others use. */
export async function checkNames(connection: Connection, script: Script): Promise<void> {
  const { statements, parameterCount } = script;
  if (statements.length !== 1 || !isReusable(statements[0])) return;
  await planAhead(
    () => requestWithNulls(connection, script),
    (context) => {
      try {
        return planParsed(context, statements[0]);
      } catch (error) {
        // The parameters here only stand in for those that will come.
        if (context.readsValues && parameterCount > 0) return NOTHING;
        throw error;
      }
    },
  );
}
