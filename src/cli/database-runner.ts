import type { Database } from '../api/database.js';
import { RowsOutput } from '../api/output.js';
import { Script } from '../api/script.js';
import type { ScriptRunner, StatementResult } from './script-runner.js';

/** The command shows the result of every statement, where the library's calls give only the last. */
export function runnerOf(database: Database): ScriptRunner {
  return {
    async *results(sql: string): AsyncGenerator<StatementResult> {
      for (const script of new Script(sql).split()) {
        const output = new RowsOutput({
          rowMode: 'array',
          bigints: 'string',
          decimals: 'string',
          timestamps: 'string',
        });
        await database.runner.run(() => script, [], {}, output);
        yield { columns: output.columns, rows: output.finish() as unknown[][] };
      }
    },
    close: () => database.close(),
  };
}
