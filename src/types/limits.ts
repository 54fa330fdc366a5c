// The limits that several layers keep. docs/limits.md lists them all.

import { MorselError } from './errors.js';

/** The most columns of a table, a result or a file. A spreadsheet has as many. */
export const MAX_COLUMNS = 16_384;

/** Half of the longest string that V8 can make. */
const MAX_VALUE_BYTES = 2 ** 28;

/** What is expanded in one piece lies in JavaScript's memory, where `memoryLimit` does not reach. */
export const MAX_EXPANDED_BYTES = 2 ** 30;

export function checkColumnCount(count: number): void {
  if (count > MAX_COLUMNS) throw new MorselError('LIMIT', `A table or a query can have at most ${MAX_COLUMNS} columns`);
}

export function checkValueLength(bytes: number): void {
  if (bytes > MAX_VALUE_BYTES)
    throw new MorselError(
      'LIMIT',
      `A value that JavaScript reads can be at most ${MAX_VALUE_BYTES / 2 ** 20} MiB long`,
    );
}

/** The reader of a file adds its name. */
export class ExpansionError extends MorselError {
  constructor() {
    super('LIMIT', `compressed data can expand to at most ${MAX_EXPANDED_BYTES / 2 ** 30} GiB at once`);
  }
}

/** `possibleBytes` is the most that the data could expand to. A size beyond that is damage, and no real size. */
export function checkExpandedSize(bytes: number, possibleBytes: number = Infinity): void {
  if (bytes > possibleBytes) throw new Error('its compressed data is damaged');
  if (bytes > MAX_EXPANDED_BYTES) throw new ExpansionError();
}
