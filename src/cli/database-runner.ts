import type { Database } from '../api/database.js';
import type { Output } from '../api/output.js';
import { Script } from '../api/script.js';
import { type RowOptions, RowsWriter } from '../io/rows/rows-writer.js';
import type { Column } from '../types/sql-type.js';
import type { ScriptRunner, StatementResult } from './script-runner.js';

const AS_TEXT: RowOptions = { rowMode: 'array', bigints: 'string', decimals: 'string', timestamps: 'string' };

/** The command shows the result of every statement, where the library's calls give only the last. */
export function runnerOf(database: Database): ScriptRunner {
  return {
    async *results(sql: string): AsyncGenerator<StatementResult> {
      for (const script of new Script(sql).split()) {
        const results: { columns: readonly Column[]; writer: RowsWriter }[] = [];
        const output: Output = {
          wantsEveryResult: true,
          open(heap, columns) {
            const writer = new RowsWriter(heap, columns, AS_TEXT);
            results.push({ columns, writer });
            return writer;
          },
        };
        await database.runner.run({ source: () => script }, output);
        for (const { columns, writer } of results) yield { columns, rows: writer.finish() as unknown[][] };
      }
    },
    close: () => database.close(),
  };
}
