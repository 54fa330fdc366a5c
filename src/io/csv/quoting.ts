import { isFault, type TextFault } from '../text/faults.js';
import type { CsvOptions } from './options.js';
import type { Table } from './table.js';

/**
 * Quotes are doubled, unless the file splits into a table only if they follow backslashes or, between tabs, have no
 * meaning. Each way is tried on all that is surveyed, since the first quote may come late.
 */
export async function withQuoting(
  given: CsvOptions,
  survey: (options: CsvOptions, leastWidth?: number) => Promise<Table | TextFault>,
): Promise<Table | TextFault> {
  if (given.quote !== undefined || given.escape !== undefined) return survey(given);
  const strict = { ...given, ignoresErrors: false };
  const doubled = await survey(strict);
  const quoted = isFault(doubled) ? await survey({ ...strict, escape: '\\' }) : doubled;
  let table = isFault(quoted) ? undefined : quoted;
  const mayHaveStrays = table
    ? table.layout.delimiter === '\t' && table.spansLines
    : (given.delimiter ?? '\t') === '\t';
  if (mayHaveStrays) {
    // Two stray quotes can pair up, and swallow the rows between them.
    const plain = await survey({ ...strict, quote: '', delimiter: '\t' }, 2);
    const isTable = !isFault(plain) && plain.layout.leftOut.size <= (table?.layout.leftOut.size ?? Infinity);
    if (isTable && (plain.survey.rowCount ?? 0) > (table?.survey.rowCount ?? -1)) table = plain;
  }
  if (!table) return given.ignoresErrors ? survey(given) : doubled;
  return { ...table, file: { ...table.file, options: { ...table.file.options, ignoresErrors: given.ignoresErrors } } };
}
