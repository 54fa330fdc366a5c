import type { FileSet } from '../io/files/file-set.js';
import type { FileReference } from '../sql/ast.js';
import type { MorselError } from '../types/errors.js';

/** By `fileKey`: the files that a statement reads, or why one could not be opened. */
export type OpenedFiles = ReadonlyMap<string, FileSet | MorselError>;

export function isComputed({ computedPaths, options }: FileReference): boolean {
  return computedPaths !== undefined || options.some(({ computed }) => computed);
}

/** Syntax that the planner makes is made anew in each attempt, so a file is known by what it says. */
export function fileKey({ paths, reader, format, options, at }: FileReference): string {
  return JSON.stringify([at, paths, reader?.text, format, options.map(({ name, value }) => [name.text, value])]);
}
