import { PlanContext, UnopenedFile } from '../plan/plan-context.js';
import { planStatement } from '../plan/statements/plan-statement.js';
import { toMorselError } from '../types/errors.js';
import { RegexLibraryNeeded } from '../types/regex-library.js';
import { NULL_TYPE } from '../types/sql-type.js';
import { checkOptions, type NoOptions } from './check-options.js';
import type { Connection } from './connection.js';
import { insertData } from './insert-data.js';
import { INSERT_RULES } from './option-rules.js';
import type { CallOptions, ExecResult, InsertOptions, Parameters } from './options.js';
import { Reader } from './reader.js';
import { isReusable, Script } from './script.js';
import { Statement } from './statement.js';

/** Finds unknown names now. A longer script cannot be checked, since its first statements may make what the others use. */
function checkNames(
  { engine: { heap, functions }, session: { head, settings } }: Connection,
  { sql, statements, parameterCount }: Script,
): void {
  if (statements.length !== 1 || !isReusable(statements[0])) return;
  const parameterTypes = new Array(parameterCount).fill(NULL_TYPE);
  const parameters = [...new Array(parameterCount).fill(null), BigInt(Date.now()) * 1000n];
  const context = new PlanContext({
    sql,
    heap,
    manifest: head,
    functions,
    settings,
    parameterTypes,
    parameters,
  });
  try {
    planStatement(context, statements[0].statement);
  } catch (error) {
    // A view over a file is checked when it runs, as a file is. So is the first regular expression.
    if (!(error instanceof UnopenedFile || error instanceof RegexLibraryNeeded)) throw error;
  }
}

/** What a database and a transaction have in common. */
export abstract class Writer extends Reader {
  exec(sql: string, parameters?: Parameters, options?: CallOptions): Promise<ExecResult> {
    return this.runner.exec(sql, parameters, options);
  }

  /** Takes an Arrow Table or RecordBatch, IPC bytes, an array of objects or an object of columns. Columns match by name. */
  async insert(table: string, data: object, options?: InsertOptions): Promise<ExecResult> {
    checkOptions('insert', options, INSERT_RULES);
    return insertData(this.runner.connect(), table, data, options ?? {});
  }

  async prepare(sql: string, options?: NoOptions): Promise<Statement> {
    checkOptions('prepare', options);
    try {
      const connection = this.runner.connect();
      const script = new Script(sql);
      checkNames(connection, script);
      return new Statement(this.runner, script);
    } catch (error) {
      throw toMorselError(error);
    }
  }
}
