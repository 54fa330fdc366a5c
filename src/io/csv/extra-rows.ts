// Finds the lines that look like rows but are not: totals, other summaries, and repeats of the header.

import { isText } from '../../types/sql-type.js';
import { Scratch } from '../../wasm/scratch.js';
import { columnsOf } from '../text/column-types.js';
import { isFault, type TextFault } from '../text/faults.js';
import type { Reject } from '../text/records.js';
import { CsvRecords } from './csv-records.js';
import type { OddRecord } from './footer.js';
import { judgeHeader } from './header.js';
import { judgeTotals } from './judge-totals.js';
import { LABEL_COLUMNS, namesStatistic, namesTotal, TOTAL_WORDS } from './labels.js';
import type { Look } from './look.js';
import type { SurveyRequest, Table } from './table.js';
import { findTotals, type Labelled, type LabelSearch } from './totals.js';

/** Reads the file once more. */
function search(
  { file, layout, survey }: Table,
  wanted: Omit<LabelSearch, 'columns'>,
  request: SurveyRequest,
): Promise<Labelled[]> {
  const records = new CsvRecords(file, layout, request);
  const storage = new Scratch(request.heap, request.arena);
  return findTotals(records, { ...wanted, columns: columnsOf(survey) }, storage, request.pacer);
}

/** The label's first word as the kernels find it. They fold only the case of ASCII. */
function firstWordOf(label: string): string[] {
  return /[a-z\x80-\uffff]+/.exec(label.replace(/[A-Z]+/g, (run) => run.toLowerCase())) ?? [];
}

/** A repeat of the header makes text of every column, so only then are repeats looked for. */
export async function findRepeats(table: Table, request: SurveyRequest): Promise<Reject[]> {
  const { header, rows, targets } = table.layout;
  if (!header || targets || !columnsOf(table.survey).every(({ type }) => isText(type))) return [];
  if (judgeHeader(header, rows, table.file.options) !== 'header') return [];
  const repeats: Reject[] = [];
  const skips = (line: number, fields: readonly string[], text: () => string): boolean => {
    if (header.fields.every((name, column) => name.trim() === fields[column].replace('\ufeff', '').trim()))
      repeats.push({ line, text: text(), reason: 'it repeats the header' });
    return true;
  };
  await search(table, { words: header.fields.slice(0, LABEL_COLUMNS).flatMap(firstWordOf), skips }, request);
  return repeats;
}

/** `footer` has the last rows, if they are odd. The columns are added up only if one of those or the first may be a total. */
export async function findSummaries(
  table: Table,
  footer: readonly OddRecord[],
  look: Look,
  isReport: boolean,
  request: SurveyRequest,
): Promise<Reject[] | TextFault> {
  const { file, layout } = table;
  const ends = [...layout.rows.slice(0, 1), ...footer];
  const statistics = footer.filter(({ fields }) => fields.some(namesStatistic));
  // SQL writes the totals of a ROLLUP without a label, and such totals are rows.
  const last = footer.findLast((record) => !statistics.includes(record));
  const unlabelled =
    isReport && last && look.isUnlabelled(last.fields)
      ? { line: last.line, labelColumn: look.missingKey(last.fields) }
      : undefined;
  let totals: Reject[] = [];
  if (unlabelled || ends.some(({ fields }) => fields.slice(0, LABEL_COLUMNS).some(namesTotal))) {
    const words = statistics.flatMap(({ fields }) => fields.filter(namesStatistic).flatMap(firstWordOf));
    const skips = (line: number): boolean => statistics.some((record) => record.line === line);
    const labelled = await search(table, { words: [...TOTAL_WORDS, ...words], unlabelled, skips }, request);
    const judged = judgeTotals(file, layout, labelled, footer, look, isReport);
    if (isFault(judged)) return judged;
    totals = judged;
  }
  const isBesideTotal = totals.some(({ line }) => line >= footer[0]?.line);
  const isMisplaced = ({ fields }: OddRecord): boolean => isReport && look.isTyped(fields.findIndex(namesStatistic));
  const summaries = statistics.filter((record) => isBesideTotal || isMisplaced(record));
  return [...totals, ...summaries.map(({ line, text }) => ({ line, text, reason: 'it sums up the rows above' }))];
}
