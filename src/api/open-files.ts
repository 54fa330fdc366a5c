import { openCsv } from '../io/csv/csv-input.js';
import type { PlanContext } from '../plan/plan-context.js';
import { resolveTargets } from '../plan/resolve-columns.js';
import type { FileReference, Statement } from '../sql/ast.js';
import type { Platform } from '../types/platform.js';
import type { Column } from '../types/sql-type.js';
import type { Cancellation } from './cancellation.js';

/** Formats that DuckDB knows by their extension. A file with any other is taken for CSV. */
const OTHER_FORMAT = /\.(parquet|json|jsonl|ndjson|arrow|arrows|feather|xlsx|gz|zst)$/i;

export function readsFiles(statement: Statement, files: readonly FileReference[]): boolean {
  return files.length > 0 || statement.kind === 'copyFrom';
}

/** A file's columns must be known before its statement is bound, and finding them out is asynchronous. */
export async function openFiles(
  context: PlanContext,
  statement: Statement,
  files: readonly FileReference[],
  platform: Platform,
  cancellation: Cancellation,
): Promise<void> {
  const open = async (file: FileReference, declared?: readonly Column[]): Promise<void> => {
    const { path, at } = file;
    const format = OTHER_FORMAT.exec(path)?.[1] ?? file.format ?? 'csv';
    if (format !== 'csv') throw context.error('UNSUPPORTED', `Reading ${format} files is not supported yet`, at);
    const options = new Map(file.options.map(({ name, value }) => [name.text, value]));
    const { heap } = context.request;
    context.files.set(
      file,
      await openCsv({ path, options, declared, platform, heap, signal: cancellation.toSignal() }),
    );
  };
  for (const file of files) if (!context.files.has(file)) await open(file);
  if (statement.kind !== 'copyFrom') return;
  const { schema } = context.table(statement.table);
  const targets = resolveTargets(context, schema, statement.columns);
  await open(
    statement.file,
    targets.map((position) => schema.columns[position]),
  );
}
