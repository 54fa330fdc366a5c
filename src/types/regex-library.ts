import type { RE2JS } from 're2js';
import { MorselError } from './errors.js';

/** This thread's copy, once it is loaded. */
export let regexLibrary: typeof RE2JS | undefined;

export function missingRegexLibrary(cause?: unknown): MorselError {
  return new MorselError('IO', 'The part of morseldb that runs regular expressions could not be loaded', { cause });
}

/** It is about 45 KB to download, which a program without regular expressions never pays. */
export async function loadRegexLibrary(): Promise<void> {
  try {
    regexLibrary = (await import('re2js')).RE2JS;
  } catch (cause) {
    throw missingRegexLibrary(cause);
  }
}
