import { openFileSet } from '../io/files/open-file-set.js';
import { Pacer } from '../io/files/pacer.js';
import type { PlanContext } from '../plan/plan-context.js';
import { resolveTargets } from '../plan/statements/resolve-columns.js';
import type { FileReference, OptionValue, Statement } from '../sql/ast.js';
import type { Column } from '../types/sql-type.js';
import type { Cancellation } from './cancellation.js';
import type { Engine } from './engine.js';

export function readsFiles(statement: Statement, files: readonly FileReference[]): boolean {
  return files.length > 0 || statement.kind === 'copyFrom';
}

export function pathsOf(context: PlanContext, { paths, at }: FileReference): string[] {
  return paths.map((path) => {
    const value = typeof path === 'string' ? path : context.request.parameters[path.parameter];
    if (typeof value !== 'string') throw context.error('BINDER', 'The path of a file must be a string', at);
    return value;
  });
}

export function optionsOf({ options }: FileReference): [string, OptionValue][] {
  return options.map(({ name, value }) => [name.text, value]);
}

/** A file's columns must be known before its statement is bound, and finding them out is asynchronous. */
export async function openFiles(
  context: PlanContext,
  statement: Statement,
  files: readonly FileReference[],
  { files: store, heap, platform }: Engine,
  cancellation: Cancellation,
): Promise<void> {
  const pacer = new Pacer(cancellation.toSignal(), platform.yieldToHost);
  const open = async (file: FileReference, declared?: readonly Column[]): Promise<void> => {
    const request = { paths: pathsOf(context, file), format: file.format, options: optionsOf(file) };
    context.files.set(file, await openFileSet({ ...request, declared, store, heap, pacer }));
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
