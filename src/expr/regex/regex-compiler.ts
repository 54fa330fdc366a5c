import { MorselError } from '../../types/errors.js';
import type { compileRegex } from './compile-regex.js';

/** This thread's copy, once it is loaded. */
export let regexCompiler: typeof compileRegex | undefined;

export function missingRegexCompiler(cause?: unknown): MorselError {
  return new MorselError('IO', 'The part of morseldb that compiles regular expressions could not be loaded', { cause });
}

/** A program without regular expressions never downloads it. */
export async function loadRegexCompiler(): Promise<void> {
  try {
    regexCompiler = (await import('./compile-regex.js')).compileRegex;
  } catch (cause) {
    throw missingRegexCompiler(cause);
  }
}
