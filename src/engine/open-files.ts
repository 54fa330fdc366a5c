import type { FileSet } from '../io/files/file-set.js';
import { openFileSet } from '../io/files/open-file-set.js';
import { Pacer } from '../io/files/pacer.js';
import type { UrlAccess } from '../io/http/url-sources.js';
import { withTypesSpelledOut } from '../plan/named-types.js';
import type { Need } from '../plan/need.js';
import { fileKey, type OpenedFiles } from '../plan/opened-files.js';
import { PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { resolveTargets } from '../plan/statements/resolve-columns.js';
import type { FileReference, OptionValue, Statement } from '../sql/ast.js';
import { MorselError } from '../types/errors.js';
import type { Column } from '../types/sql-type.js';
import type { Cancellation } from './cancellation.js';
import type { Engine } from './engine.js';
import { openedFiles } from './wanted-files.js';

/** How much of the texts at URLs a statement keeps between two readings. Most fit, and are then fetched only once. */
const MAX_KEPT_BYTES = 2 ** 26;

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

/** The columns that a `COPY FROM` fills from this file. */
function declaredFor(
  context: PlanContext,
  statement: Statement | undefined,
  file: FileReference,
): Column[] | undefined {
  if (statement?.kind !== 'copyFrom' || statement.file !== file) return undefined;
  const { schema } = context.table(statement.table);
  return resolveTargets(context, schema, statement.columns).map((position) => schema.columns[position]);
}

/**
 * Gives the request's files together with the needed ones. Unless those are written in the statement itself, a failure
 * is left for binding to raise, which knows the view that it is in.
 */
export async function openFiles(
  request: PlanRequest,
  statement: Statement | undefined,
  { files, isOwn }: Need & { kind: 'files' },
  { files: store, heap, platform }: Engine,
  cancellation: Cancellation,
): Promise<OpenedFiles> {
  const opened = new Map(request.files?.sets);
  const context = new PlanContext(request);
  const pacer = new Pacer(cancellation.toSignal(), platform.yieldToHost);
  const access: UrlAccess = {
    signal: cancellation.untilEnd(),
    timeoutSeconds: request.settings.http_timeout,
    retries: request.settings.http_retries,
    yieldToHost: platform.yieldToHost,
    allowance: { bytes: Math.min(MAX_KEPT_BYTES, heap.limit / 8) },
  };
  const orFailure = (opening: Promise<FileSet>): Promise<FileSet | MorselError> =>
    opening.catch((error: unknown) => {
      if (error instanceof MorselError && error.code !== 'OUT_OF_MEMORY' && !cancellation.cancelled) return error;
      throw error;
    });
  for (const file of files) {
    const source = file.reader && context.tableFunction(file.reader).source;
    const { format, options = {} } = source?.kind === 'files' ? source : { format: file.format };
    const opening = openFileSet({
      paths: pathsOf(context, file),
      format,
      options: [...Object.entries(options), ...optionsOf(file).map((option) => withTypesSpelledOut(context, option))],
      declared: declaredFor(context, statement, file),
      store,
      access,
      heap,
      pacer,
    });
    opened.set(fileKey(file), await (isOwn ? opening : orFailure(opening)));
  }
  return openedFiles(opened, orFailure);
}
