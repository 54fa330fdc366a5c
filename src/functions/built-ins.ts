// Fills `BUILT_INS`: at once with the functions that most programs use, and with the library when a statement needs it.

import { installJsonRoutines } from '../expr/json/json-routines.js';
import { MorselError } from '../types/errors.js';
import { AGGREGATE_FUNCTIONS } from './aggregate/aggregate-functions.js';
import type { FunctionEntry } from './catalog.js';
import { BUILT_INS, FunctionCatalog } from './catalog.js';
import { setMissingNames } from './missing.js';
import { SCALAR_FUNCTIONS } from './scalar/scalar-functions.js';
import { SELECT_STEPS } from './select-steps.js';
import { TABLE_FUNCTIONS } from './table/table-functions.js';
import { WINDOW_FUNCTIONS } from './window/window-functions.js';

export const CORE_FUNCTIONS: readonly FunctionEntry[] = [
  ...SCALAR_FUNCTIONS,
  ...AGGREGATE_FUNCTIONS,
  ...WINDOW_FUNCTIONS,
  ...TABLE_FUNCTIONS,
  ...SELECT_STEPS,
];

BUILT_INS.add(CORE_FUNCTIONS);

let isLoaded = false;

export function createCatalog(): FunctionCatalog {
  return new FunctionCatalog(BUILT_INS);
}

export function isLibraryLoaded(): boolean {
  return isLoaded;
}

export async function loadLibrary(): Promise<void> {
  const { JSON_ROUTINES, LIBRARY, MISSING_NAMES } = await import('./library.js').catch((cause: unknown) => {
    throw new MorselError('IO', 'The part of morseldb that has its rarer functions could not be loaded', { cause });
  });
  if (!isLoaded) BUILT_INS.add(LIBRARY);
  installJsonRoutines(JSON_ROUTINES);
  setMissingNames(MISSING_NAMES);
  isLoaded = true;
}

/** Whether the library has yet to load, and may have one of the names. */
export function lacksFunctions(names: readonly string[], catalog: FunctionCatalog): boolean {
  return !isLoaded && !names.every((name) => catalog.has(name));
}
