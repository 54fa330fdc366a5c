import type { FileSet } from '../io/files/file-set.js';
import { openFileSet } from '../io/files/open-file-set.js';
import { Pacer } from '../io/files/pacer.js';
import { withTypesSpelledOut } from '../plan/named-types.js';
import type { OpenedFiles } from '../plan/plan-context.js';
import { PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { resolveTargets } from '../plan/statements/resolve-columns.js';
import type { FileReference, OptionValue, Statement } from '../sql/ast.js';
import { MorselError } from '../types/errors.js';
import type { Column } from '../types/sql-type.js';
import type { Cancellation } from './cancellation.js';
import type { Engine } from './engine.js';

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
  request: PlanRequest,
  statement: Statement,
  ownFiles: readonly FileReference[],
  viewFiles: readonly FileReference[],
  { files: store, heap, platform }: Engine,
  cancellation: Cancellation,
): Promise<OpenedFiles> {
  const context = new PlanContext(request);
  const pacer = new Pacer(cancellation.toSignal(), platform.yieldToHost);
  const opened = new Map<FileReference, FileSet | MorselError>();
  const open = async (file: FileReference, declared?: readonly Column[]): Promise<FileSet> => {
    const source = file.reader && context.tableFunction(file.reader).source;
    const { format, options = {} } = source?.kind === 'files' ? source : { format: file.format };
    return openFileSet({
      paths: pathsOf(context, file),
      format,
      options: [...Object.entries(options), ...optionsOf(file).map((option) => withTypesSpelledOut(context, option))],
      declared,
      store,
      heap,
      pacer,
    });
  };
  for (const file of ownFiles) opened.set(file, await open(file));
  // A view may turn out to be hidden, so a failure to open its file counts only once binding asks for that file.
  for (const file of viewFiles)
    opened.set(
      file,
      await open(file).catch((error) =>
        error instanceof MorselError && error.code === 'IO' ? error : Promise.reject(error),
      ),
    );
  if (statement.kind !== 'copyFrom') return opened;
  const { schema } = context.table(statement.table);
  const declared = resolveTargets(context, schema, statement.columns).map((position) => schema.columns[position]);
  return opened.set(statement.file, await open(statement.file, declared));
}
