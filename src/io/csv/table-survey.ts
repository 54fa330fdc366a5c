// Surveys a table without the lines that are no rows of it: totals, notes and repeats of the header.

import type { Survey } from '../text/column-types.js';
import { isFault, orThrow, type TextFault } from '../text/faults.js';
import type { Reject } from '../text/records.js';
import { type Habits, surveyColumns } from '../text/survey-columns.js';
import { CsvRecords } from './csv-records.js';
import { findRepeats, findSummaries } from './extra-rows.js';
import { Footer } from './footer.js';
import { LABEL_COLUMNS, looksOdd, mayBeNote, namesTotal } from './labels.js';
import type { DetectedLayout } from './layout.js';
import { Look } from './look.js';
import type { CsvFile } from './options.js';
import type { SurveyRequest, Table } from './table.js';

/** Dates with points are day-first wherever they are in use. */
const LOCAL_DATES = [
  ...['%d.%m.%Y', '%d/%m/%Y', '%m/%d/%Y', '%d-%m-%Y', '%m-%d-%Y', '%Y.%m.%d', '%Y年%m月%d日'],
  ...['%d. %m. %Y', '%Y. %m. %d.'],
  ...['%d.%m.%y', '%d/%m/%y', '%m/%d/%y', '%d-%m-%y', '%m-%d-%y', '%y-%m-%d'],
];

const TAIL_BYTES = 4096;

function habitsOf({ options }: CsvFile, { delimiter }: DetectedLayout): Habits {
  const { nullTexts, thousands, datePattern } = options;
  const notation = {
    hasPlaceholders: !nullTexts,
    hasFigures: thousands !== '',
    thousands,
    hasMonthNames: !datePattern,
  };
  return { localDates: LOCAL_DATES, delimiter, notation };
}

/** Whether the first or the last line may be a total or a note. It is undefined for a stream whose first is not. */
export async function hasOddEnds({ source, options }: CsvFile, layout: DetectedLayout): Promise<boolean | undefined> {
  const { rows, delimiter, names } = layout;
  if (options.padsRows || names.length < 2) return false;
  if (rows[0]?.fields.slice(0, LABEL_COLUMNS).some(namesTotal)) return true;
  const tail = await source.tail(TAIL_BYTES);
  if (!tail) return undefined;
  const lines = new TextDecoder(options.encoding).decode(tail).split(/[\r\n]+/);
  const last = lines.findLast((line) => line.replaceAll(delimiter, '').trim() !== '') ?? '';
  const fields = last.replaceAll('"', '').split(delimiter);
  if (looksOdd(fields) || (fields.length < names.length && mayBeNote(last))) return true;
  const look = new Look(options, layout);
  return look.isUnlabelled(fields) && look.isReport();
}

export async function surveyTable(
  file: CsvFile,
  detected: DetectedLayout,
  readsThrough: boolean,
  request: SurveyRequest,
): Promise<Table | TextFault> {
  const { heap, arena, pacer } = request;
  const { targets } = detected;
  const seeksExtras = !file.options.padsRows && detected.names.length > 1;
  const habits = { ...habitsOf(file, detected), readsThrough };
  const surveyOf = (records: CsvRecords): Promise<Survey | TextFault> =>
    surveyColumns(file, records, habits, targets, heap, arena, pacer);
  const look = new Look(file.options, detected);
  const footer = seeksExtras ? new Footer(detected.line, look) : undefined;
  const records = new CsvRecords(file, detected, request, footer);
  const survey = await surveyOf(records);
  if (isFault(survey)) return survey;
  const spansLines = records.nextLine - detected.line > (survey.rowCount ?? Infinity);
  let table: Table = { file, layout: detected, survey, spansLines };
  if (!footer || !records.isDone) return table;

  // By now the whole file has split well, so a fault in splitting it again means that it has changed.
  const leaveOut = async (rejects: readonly Reject[]): Promise<void> => {
    if (rejects.length === 0) return;
    const leftOut = new Map([...table.layout.leftOut, ...rejects.map((reject) => [reject.line, reject] as const)]);
    const layout = { ...detected, leftOut };
    table = { ...table, layout, survey: orThrow(await surveyOf(new CsvRecords(file, layout, request))) };
  };
  const notes = footer.notes(records, targets !== undefined);
  if (isFault(notes)) return notes;
  await leaveOut(notes);
  const lastRows = footer.records.filter(({ line, fault }) => !fault && !table.layout.leftOut.has(line));
  const oddEnds = [...detected.rows.slice(0, 1), ...lastRows].filter(({ fields }) => look.isOdd(fields));
  if (oddEnds.some((record) => looksOdd(record.fields) && look.isVouchedFor(record))) return table;
  // Totals can be checked only once the repeats are gone.
  await leaveOut(await findRepeats(table, request));
  if (oddEnds.length === 0) return table;
  const isReport = notes.length > 0 || lastRows.some(({ followsGap }) => followsGap) || look.isReport();
  const summaries = await findSummaries(table, lastRows, look, isReport, request);
  if (isFault(summaries)) return summaries;
  await leaveOut(summaries);
  return table;
}
