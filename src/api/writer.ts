import type { CallOptions, ExecResult, InsertOptions, TableName } from '../engine/call-options.js';
import { checkScript } from '../engine/check-names.js';
import { insertData } from '../engine/insert-data.js';
import { Script } from '../engine/script.js';
import { MorselError, toMorselError } from '../types/errors.js';
import { checkOptions, type NoOptions } from './check-options.js';
import { INSERT_RULES, TABLE_RULES } from './option-rules.js';
import type { Parameters } from './options.js';
import { Reader } from './reader.js';
import { Statement } from './statement.js';

/** What a database and a transaction have in common. */
export abstract class Writer extends Reader {
  exec(sql: string, parameters?: Parameters, options?: CallOptions): Promise<ExecResult> {
    return this.runner.exec(sql, parameters, options);
  }

  /** Takes a row, an array of rows, an object of columns, Arrow data, or an iterable of these, which may be async. */
  async insert(table: TableName, data: object, options?: InsertOptions): Promise<ExecResult> {
    checkOptions('insert', options, INSERT_RULES);
    const named = typeof table === 'object' && table !== null ? table : { name: table };
    checkOptions('the table of insert', named, TABLE_RULES);
    const { schema, name } = named;
    if (!name) throw new MorselError('BINDER', 'insert needs the name of a table');
    return insertData(this.runner.connect(), { text: name, schema }, data, options ?? {});
  }

  async prepare(sql: string, options?: NoOptions): Promise<Statement> {
    checkOptions('prepare', options);
    try {
      const connection = this.runner.connect();
      const script = new Script(sql);
      await checkScript(connection, script);
      return new Statement(this.runner, script);
    } catch (error) {
      throw toMorselError(error);
    }
  }
}
