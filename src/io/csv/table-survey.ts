// Surveys a table without the lines that are no rows of it: totals, notes and repeats of the header.

import { isText } from '../../types/sql-type.js';
import { Scratch } from '../../wasm/scratch.js';
import type { Pacer } from '../files/pacer.js';
import { columnsOf, type Survey } from '../text/column-types.js';
import type { RecordsRequest, Reject } from '../text/records.js';
import { type Habits, surveyColumns } from '../text/survey-columns.js';
import { CsvRecords } from './csv-records.js';
import { type ColumnLook, Footer, looksOdd, type OddRecord } from './footer.js';
import { isTyped, judgeHeader } from './header.js';
import { judgeTotals } from './judge-totals.js';
import { LABEL_COLUMNS, mayBeNote, namesStatistic, namesTotal, TOTAL_WORDS } from './labels.js';
import type { DetectedLayout } from './layout.js';
import { type CsvFile, quoteOf } from './options.js';
import type { SampleRecord } from './sample.js';
import { findTotals } from './totals.js';

export interface Table {
  readonly file: CsvFile;
  readonly layout: DetectedLayout;
  readonly survey: Survey;
  /** Whether the rows took more lines than one each. */
  readonly spansLines?: boolean;
  /** Surveys the whole of a stream that has declared columns, and fails if it has a total. */
  readonly checkEnd?: () => Promise<unknown>;
}

export interface SurveyRequest extends RecordsRequest {
  readonly pacer: Pacer;
}

/** Dates with points are day-first wherever they are in use. */
const LOCAL_DATES = [
  ...['%d.%m.%Y', '%d/%m/%Y', '%m/%d/%Y', '%d-%m-%Y', '%m-%d-%Y', '%Y.%m.%d', '%Y年%m月%d日'],
  ...['%d.%m.%y', '%d/%m/%y', '%m/%d/%y', '%d-%m-%y', '%m-%d-%y', '%y-%m-%d'],
];

const TAIL_BYTES = 4096;
const REPEAT = 'it repeats the header';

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

function lookOf({ options }: CsvFile, { rows, targets, delimiter }: DetectedLayout): ColumnLook {
  const quote = quoteOf(options);
  const isQuoted = ({ fields, text }: Pick<OddRecord, 'fields' | 'text'>, column: number): boolean =>
    quote !== '' && text.includes(quote + fields[column] + quote);
  const plainRows = (): SampleRecord[] => rows.filter(({ fields }) => fields.length > 1 && !looksOdd(fields));
  return {
    isTyped: (column) => isTyped(plainRows(), column, { nullTexts: options.nullTexts, declared: targets }),
    isVouchedFor: (record, column) =>
      isQuoted(record, column) &&
      !record.fields[column].includes(delimiter) &&
      plainRows().some((row) => row.fields[column] && !isQuoted(row, column)),
  };
}

/** Whether the first or the last line may be a total or a note. It is undefined for a stream whose first is not. */
export async function hasOddEnds(
  { source, options }: CsvFile,
  { rows, delimiter, names }: DetectedLayout,
): Promise<boolean | undefined> {
  if (options.padsRows || names.length < 2) return false;
  if (rows[0]?.fields.slice(0, LABEL_COLUMNS).some(namesTotal)) return true;
  const tail = await source.tail(TAIL_BYTES);
  if (!tail) return undefined;
  const lines = new TextDecoder(options.encoding).decode(tail).split(/[\r\n]+/);
  const last = lines.findLast((line) => line.replaceAll(delimiter, '').trim() !== '') ?? '';
  const fields = last.replaceAll('"', '').split(delimiter);
  return looksOdd(fields.slice(0, LABEL_COLUMNS)) || (fields.length < names.length && mayBeNote(last));
}

/** Reads the file once more if its first or last row is named as a total, or if its header may be repeated. */
async function findExtraRows(
  table: Table,
  footer: readonly OddRecord[],
  look: ColumnLook,
  request: SurveyRequest,
): Promise<Reject[]> {
  const { file, layout, survey } = table;
  const columns = columnsOf(survey);
  const ends = [...layout.rows.slice(0, 1), ...footer];
  const hasLabels = ends.some(({ fields }) => fields.slice(0, LABEL_COLUMNS).some(namesTotal));
  // A repeat of the header makes text of every column.
  const isAllText = !layout.targets && columns.every(({ type }) => isText(type));
  const header =
    isAllText && layout.header && judgeHeader(layout.header, layout.rows, file.options) === 'header'
      ? layout.header.fields
      : undefined;
  if (!hasLabels && !header) return [];
  const repeats: Reject[] = [];
  const statistics = footer.filter(({ fields }) => fields.some(namesStatistic));
  const skips = (line: number, fields: readonly string[], text: () => string): boolean => {
    const isRepeat = header?.every((name, column) => name.trim() === fields[column].replace('\ufeff', '').trim());
    if (isRepeat) repeats.push({ line, text: text(), reason: REPEAT });
    return isRepeat || statistics.some((record) => record.line === line);
  };
  const labels = [
    ...(header?.slice(0, LABEL_COLUMNS) ?? []),
    ...statistics.flatMap(({ fields }) => fields.filter(namesStatistic)),
  ];
  const firstWords = labels.flatMap(
    (label) => /[a-z\x80-\uffff]+/.exec(label.replace(/[A-Z]+/g, (run) => run.toLowerCase())) ?? [],
  );
  const search = { columns, words: [...TOTAL_WORDS, ...firstWords], skips };
  const storage = new Scratch(request.heap, request.arena);
  const labelled = await findTotals(new CsvRecords(file, layout, request), search, storage, request.pacer);
  // Totals can be checked only once the repeats are gone.
  if (repeats.length > 0 || !hasLabels) return repeats;
  const totals = judgeTotals(file, layout, labelled, footer, look);
  const summary = totals.some(({ line }) => line >= footer[0]?.line) ? statistics : [];
  return [...totals, ...summary.map(({ line, text }) => ({ line, text, reason: 'it sums up the rows above' }))];
}

export async function surveyTable(
  file: CsvFile,
  detected: DetectedLayout,
  readsThrough: boolean,
  request: SurveyRequest,
): Promise<Table> {
  const { heap, arena, pacer } = request;
  const { targets } = detected;
  const seeksExtras = !file.options.padsRows && detected.names.length > 1;
  const habits = { ...habitsOf(file, detected), readsThrough };
  const surveyOf = (records: CsvRecords): Promise<Survey> =>
    surveyColumns(file, records, habits, targets, heap, arena, pacer);
  const footer = seeksExtras ? new Footer(detected.line) : undefined;
  const records = new CsvRecords(file, detected, request, footer);
  const survey = await surveyOf(records);
  const spansLines = records.nextLine - detected.line > (survey.rowCount ?? Infinity);
  let table: Table = { file, layout: detected, survey, spansLines };
  if (!footer || !records.isDone) return table;

  const leaveOut = async (rejects: readonly Reject[]): Promise<void> => {
    if (rejects.length === 0) return;
    const leftOut = new Map([...table.layout.leftOut, ...rejects.map((reject) => [reject.line, reject] as const)]);
    const layout = { ...detected, leftOut };
    table = { ...table, layout, survey: await surveyOf(new CsvRecords(file, layout, request)) };
  };
  const look = lookOf(file, detected);
  await leaveOut(footer.notes(records, look, targets !== undefined));
  const lastRows = footer.records.filter(({ line, fault }) => !fault && !table.layout.leftOut.has(line));
  const extras = await findExtraRows(table, lastRows, look, request);
  await leaveOut(extras);
  if (extras[0]?.reason === REPEAT) await leaveOut(await findExtraRows(table, lastRows, look, request));
  return table;
}
