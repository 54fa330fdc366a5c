// The limits that several layers keep. docs/limits.md lists them all.

import { MorselError } from './errors.js';

/** Of a table, a result or a file: as many as a spreadsheet has. */
export const MAX_COLUMNS = 16_384;

/** Half of the longest string that V8 can make. */
const MAX_VALUE_BYTES = 2 ** 28;

/** What is expanded in one piece lies in JavaScript's memory, where `memoryLimit` does not reach. */
const MAX_EXPANDED_BYTES = 2 ** 30;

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

export function checkExpandedSize(bytes: number): void {
  if (bytes > MAX_EXPANDED_BYTES)
    throw new MorselError('LIMIT', `Compressed data can expand to at most ${MAX_EXPANDED_BYTES / 2 ** 30} GiB at once`);
}
