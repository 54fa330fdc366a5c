import { MorselError } from '../../types/errors.js';
import type { CsvOptions } from './options.js';
import type { Table } from './table.js';

/** A fault in how the lines are split, which another way of quoting could mend. */
export function isSplitFault(error: unknown): error is MorselError & { line: number } {
  return error instanceof MorselError && error.line !== undefined && (error.code === 'IO' || error.code === 'LIMIT');
}

/**
 * Quotes are doubled, unless the file splits into a table only if they follow backslashes or, between tabs, have no
 * meaning. Each way is tried on all that is surveyed, since the first quote may come late.
 */
export async function withQuoting(
  given: CsvOptions,
  survey: (options: CsvOptions, leastWidth?: number) => Promise<Table>,
): Promise<Table> {
  if (given.quote !== undefined || given.escape !== undefined) return survey(given);
  const faults: unknown[] = [];
  const attempt = (options: CsvOptions, leastWidth?: number): Promise<Table | undefined> =>
    survey({ ...given, ...options, ignoresErrors: false }, leastWidth).catch((error: unknown) => {
      if (!isSplitFault(error)) throw error;
      return void faults.push(error);
    });
  let table = (await attempt({})) ?? (await attempt({ escape: '\\' }));
  const mayHaveStrays = table
    ? table.layout.delimiter === '\t' && table.spansLines
    : (given.delimiter ?? '\t') === '\t';
  if (mayHaveStrays) {
    // Two stray quotes can pair up, and swallow the rows between them.
    const plain = await attempt({ quote: '', delimiter: '\t' }, 2);
    const isTable = plain && plain.layout.leftOut.size <= (table?.layout.leftOut.size ?? Infinity);
    if (isTable && (plain.survey.rowCount ?? 0) > (table?.survey.rowCount ?? -1)) table = plain;
  }
  if (!table && !given.ignoresErrors) throw faults[0];
  if (!table) return survey(given);
  return { ...table, file: { ...table.file, options: { ...table.file.options, ignoresErrors: given.ignoresErrors } } };
}
