import { loadFunctions } from '../functions/built-ins.js';
import { UnopenedFile } from '../plan/opened-files.js';
import { Pending } from '../plan/pending.js';
import { PlanContext } from '../plan/plan-context.js';
import { planStatement } from '../plan/statements/plan-statement.js';
import { NULL_TYPE } from '../types/sql-type.js';
import type { Connection } from './connection.js';
import { closedError } from './engine.js';
import { loadRarePart } from './load-rare-part.js';
import type { Script } from './script.js';
import { isReusable } from './script.js';

/** Finds unknown names now. A longer script cannot be checked, since its first statements may make what the others use. */
export async function checkNames(connection: Connection, script: Script): Promise<void> {
  const { engine, session } = connection;
  const { sql, statements, parameterCount } = script;
  if (statements.length !== 1 || !isReusable(statements[0])) return;
  const [{ statement, functionNames }] = statements;
  const { heap, functions } = engine;
  const loading = loadFunctions(functionNames, functions);
  if (loading) await loading;
  if (engine.isClosed) throw closedError();
  const { head, settings, names } = session;
  const parameterTypes = new Array(parameterCount).fill(NULL_TYPE);
  const parameters = [...new Array(parameterCount).fill(null), BigInt(Date.now()) * 1000n];
  const request = {
    sql,
    heap,
    manifest: head,
    functions,
    settings,
    variables: names.variables,
    parameterTypes,
    parameters,
  };
  const context = new PlanContext(request);
  try {
    planStatement(context, statement);
  } catch (error) {
    // The parameters here only stand in for those that will come.
    if (context.readsValues && parameterCount > 0) return;
    if (error instanceof UnopenedFile) return;
    if (!(error instanceof Pending)) throw error;
    // A statement whose columns depend on rows is checked when it runs, as one that reads a file is.
    if (error.need === 'rare part') await loadRarePart().then(() => checkNames(connection, script));
  }
}
