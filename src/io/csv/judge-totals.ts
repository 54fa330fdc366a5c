import { errorOf, quoted } from '../text/faults.js';
import type { Reject } from '../text/records.js';
import { type ColumnLook, looksOdd, type OddRecord } from './footer.js';
import { namesSubtotal } from './labels.js';
import type { DetectedLayout } from './layout.js';
import type { CsvFile } from './options.js';
import { type Labelled, MAX_LABELLED } from './totals.js';

/** Decides which of the labelled rows are totals. One that could be a row as well is an error, or else a reject. */
export function judgeTotals(
  file: CsvFile,
  layout: DetectedLayout,
  labelled: readonly Labelled[],
  footer: readonly OddRecord[],
  look: ColumnLook,
): Reject[] {
  const { rows, targets } = layout;
  const isLast = ({ line }: Labelled): boolean => footer.some((record) => record.line === line);
  const isFirst = ({ line }: Labelled): boolean => line === rows[0].line;
  const typed = layout.names.map((_, column) => look.isTyped(column));
  const plainRows = rows.filter(({ fields }) => !looksOdd(fields));
  const isFilledText = (column: number): boolean =>
    !typed[column] && plainRows.every(({ fields }) => fields[column]?.trim());
  const isMisplaced = ({ labelColumn }: Labelled): boolean => typed[labelColumn];
  const isUnlikeRows = (row: Labelled): boolean =>
    isMisplaced(row) || row.fields.some((field, column) => !field.trim() && isFilledText(column));
  const doubtful = (row: Labelled, problem: string): Reject => {
    const place = { path: file.path, line: row.line };
    const advice =
      'Give ignore_errors = true to leave such rows out, or null_padding = true to keep every line as a row';
    if (!file.options.ignoresErrors)
      throw errorOf({ code: 'IO', place, problem: `${quoted(row.text)} ${problem}`, advice });
    return { line: row.line, text: row.text, reason: `it ${problem}` };
  };
  if (labelled.some((row) => (isFirst(row) || isLast(row)) && look.isVouchedFor(row, row.labelColumn))) return [];
  const sums = labelled.filter(({ addsUp }) => addsUp);
  const hasGrandTotal = sums.some((row) => row.addsUp === 'all' && (isLast(row) || isFirst(row)));
  const areGroups = sums.length > 1 && sums.length === labelled.length;
  // Some of them may have been forgotten.
  if (labelled.length >= MAX_LABELLED && (hasGrandTotal || areGroups))
    throw errorOf({
      code: 'LIMIT',
      place: { path: file.path, line: sums[0].line },
      problem: `the file has over ${MAX_LABELLED} totals`,
      advice: 'Give null_padding = true to keep them as rows',
    });
  return labelled.flatMap((row) => {
    if (!row.addsUp) {
      const hasNumbers = row.fields.some((field, column) => column > row.labelColumn && /\d/.test(field));
      const isSuspect =
        isLast(row) && hasNumbers && isUnlikeRows(row) && /^\W*(grand )?\p{L}+\W*$/iu.test(row.fields[row.labelColumn]);
      return isSuspect ? doubtful(row, 'looks like a total, but is not the sum of the rows above') : [];
    }
    const isSure = hasGrandTotal || namesSubtotal(row.fields[row.labelColumn]) || (areGroups && isUnlikeRows(row));
    if (!isSure && !areGroups) return [];
    // A table that a program wrote is loaded whole, so a total that fits it is not passed over unasked.
    if (!isSure || (targets && !isMisplaced(row)))
      return doubtful(row, 'is the total of other rows, and would double their sum');
    return { line: row.line, text: row.text, reason: 'it is the total of other rows' };
  });
}
