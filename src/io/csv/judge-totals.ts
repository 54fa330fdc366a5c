import { isFault, quoted, type TextFault } from '../text/faults.js';
import type { Reject } from '../text/records.js';
import type { OddRecord } from './footer.js';
import { isOnlyTotal, namesSubtotal } from './labels.js';
import type { DetectedLayout } from './layout.js';
import type { Look } from './look.js';
import type { CsvFile } from './options.js';
import { type Labelled, MAX_LABELLED } from './totals.js';

const ADVICE = 'Give ignore_errors = true to leave such rows out, or null_padding = true to keep every line as a row';

/**
 * Decides which of the labelled rows are totals. One that could be a row as well is a fault, or else a reject. `isReport`
 * says that the file is no stored table.
 */
export function judgeTotals(
  file: CsvFile,
  { rows, targets }: DetectedLayout,
  labelled: readonly Labelled[],
  footer: readonly OddRecord[],
  look: Look,
  isReport: boolean,
): Reject[] | TextFault {
  const isLast = ({ line }: Labelled): boolean => footer.some((record) => record.line === line);
  const isMisplaced = ({ fields, labelColumn }: Labelled): boolean =>
    fields[labelColumn] !== '' && look.isTyped(labelColumn);
  const isUnlikeRows = (row: Labelled): boolean => isMisplaced(row) || look.missingKey(row.fields) >= 0;
  const doubtful = ({ line, text }: Labelled, problem: string): Reject | TextFault =>
    file.options.ignoresErrors
      ? { line, text, reason: `it ${problem}` }
      : { code: 'IO', place: { path: file.path, line }, problem: `${quoted(text)} ${problem}`, advice: ADVICE };
  const sums = labelled.filter(({ addsUp }) => addsUp);
  const hasGrandTotal = sums.some((row) => row.addsUp === 'all' && (isLast(row) || row.line === rows[0].line));
  const areGroups = sums.length > 1 && sums.length === labelled.length;
  // Beyond this number, some of the labelled rows may have been forgotten.
  if (labelled.length >= MAX_LABELLED && (hasGrandTotal || areGroups))
    return {
      code: 'LIMIT',
      place: { path: file.path, line: sums[0].line },
      problem: `the file has over ${MAX_LABELLED} totals`,
      advice: 'Give null_padding = true to keep them as rows',
    };
  const verdicts = labelled.flatMap((row) => {
    const label = row.fields[row.labelColumn];
    if (!row.addsUp) {
      const hasNumbers = row.fields.some((field, column) => column > row.labelColumn && /\d/.test(field));
      const isSuspect = isLast(row) && hasNumbers && isUnlikeRows(row) && isOnlyTotal(label);
      return isReport && isSuspect ? doubtful(row, 'looks like a total, but is not the sum of the rows above') : [];
    }
    const isSure = hasGrandTotal || namesSubtotal(label) || (areGroups && isUnlikeRows(row));
    if (!isSure && !areGroups) return [];
    // A table is loaded whole, so a total that could be one of its rows is not passed over unasked.
    const mayBeRow = targets ? !isMisplaced(row) : !isReport;
    if (!isSure || mayBeRow) return doubtful(row, 'is the total of other rows, and would double their sum');
    return { line: row.line, text: row.text, reason: 'it is the total of other rows' };
  });
  return verdicts.find(isFault) ?? (verdicts as Reject[]);
}
