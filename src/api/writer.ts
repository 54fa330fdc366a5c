import type { CallOptions, ExecResult, InsertOptions } from '../engine/call-options.js';
import { checkNames } from '../engine/check-names.js';
import { insertData } from '../engine/insert-data.js';
import { Script } from '../engine/script.js';
import { toMorselError } from '../types/errors.js';
import { checkOptions, type NoOptions } from './check-options.js';
import { INSERT_RULES } from './option-rules.js';
import type { Parameters } from './options.js';
import { Reader } from './reader.js';
import { Statement } from './statement.js';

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
      await checkNames(connection, script);
      return new Statement(this.runner, script);
    } catch (error) {
      throw toMorselError(error);
    }
  }
}
