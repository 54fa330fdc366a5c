import type { EvaluationContext } from '../expr/evaluator.js';
import type { FileSet } from '../io/files/file-set.js';
import type { FileReference } from '../sql/ast.js';
import type { MorselError } from '../types/errors.js';

export interface OpenedFiles {
  /** By `fileKey`: the files that a statement reads, or why one could not be opened. */
  readonly sets: ReadonlyMap<string, FileSet | MorselError>;
  /**
   * Where files that are still unopened may change an outcome of planning, this gives what opens them. The outcome is what
   * was made, or an error. Without one, any of the files may matter.
   */
  openerFor(outcome: unknown, context: EvaluationContext): (() => Promise<OpenedFiles>) | undefined;
}

export function isComputed({ computedPaths, options }: FileReference): boolean {
  return computedPaths !== undefined || options.some(({ computed }) => computed);
}

/** Syntax that the planner makes is made anew in each attempt, so a file is known by what it says. */
export function fileKey({ paths, reader, format, options, at }: FileReference): string {
  return JSON.stringify([at, paths, reader?.text, format, options.map(({ name, value }) => [name.text, value])]);
}
