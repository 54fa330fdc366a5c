import { MAX_COLUMNS } from '../../types/limits.js';
import type { Column } from '../../types/sql-type.js';
import { matchColumns } from '../files/match-columns.js';
import { columnNames } from '../text/column-names.js';
import { isFault, NOT_UTF8, quoted, type TextFault } from '../text/faults.js';
import type { Layout } from './csv-records.js';
import { chooseDialect, type Dialect, isSpaced } from './delimiter.js';
import { type HeaderClues, judgeHeader } from './header.js';
import type { CsvFile } from './options.js';
import type { Sample, SampleRecord } from './sample.js';
import { countComments, countTitles } from './titles.js';
import { leftOutUnderHeader } from './under-header.js';

/**
 * A stream of unknown size is assumed to have this many rows, so that the planner does not take it for a small table.
 */
const ASSUMED_ROWS = 100_000;

export interface DetectedLayout extends Layout {
  readonly estimatedRows: number;
  /** The declared column that each field fills. */
  readonly targets?: readonly Column[];
  /** The first rows. */
  readonly rows: readonly SampleRecord[];
  readonly header?: SampleRecord;
  /** Whether anything stands before the table, if only a byte-order mark. */
  readonly hasPreamble: boolean;
  /** Whether a quote cut the sample short. */
  readonly isBroken: boolean;
}

/** The header with an empty name added, if it is one name short of every row. R writes none for the rows' own names. */
function completedHeader([first, ...rows]: readonly SampleRecord[], { delimiter }: Dialect): SampleRecord | undefined {
  const width = (first?.fields.length ?? 0) + 1;
  const isQuoted = first?.text.startsWith('"');
  if (rows.length < (isQuoted ? 1 : 2) || rows.some(({ fields }) => fields.length !== width)) return undefined;
  const lasts = rows.map(({ fields }) => fields[width - 1].trim());
  const areCents = delimiter === ',' && !isQuoted && lasts.every((text) => /^(\d[059]|0\d+)$/.test(text));
  if (areCents || lasts.every((text) => text === '')) return undefined;
  const rowNames = new Set(rows.map(({ fields }) => fields[0].trim()));
  const hasRowNames = rowNames.size === rows.length && !rowNames.has('');
  // Names above text and numbers alike fit either way, but a last column that is mostly empty is one of remarks.
  const hasRemarks = !isQuoted && lasts.filter((text) => text === '').length * 2 >= rows.length;
  const completed = { ...first, fields: hasRowNames && !hasRemarks ? ['', ...first.fields] : [...first.fields, ''] };
  const verdict = judgeHeader(completed, rows, {});
  return verdict === 'header' || (verdict === 'unmarked' && (isQuoted || width > 2)) ? completed : undefined;
}

function hasHeader(
  [first, ...below]: readonly SampleRecord[],
  file: CsvFile,
  dialect: Dialect,
  clues: HeaderClues,
): boolean | TextFault {
  if (!first) return false;
  if (file.options.header !== undefined) return file.options.header;
  const verdict = judgeHeader(first, below, clues);
  if (verdict === 'header' || verdict === 'data') return verdict === 'header';
  if (verdict === 'unmarked' && !clues.declared && !file.options.names) return true;
  const problem = `${quoted(first.fields.join(dialect.delimiter))} could be a header or a row`;
  const advice = 'Give header = true or header = false';
  return { code: 'IO', place: { path: file.path, line: first.line }, problem, advice };
}

/** More than `columnCount` when all the rows end with the same spare separators. */
function countFields(rows: readonly SampleRecord[], columnCount: number, header: SampleRecord | undefined): number {
  const length = rows[0]?.fields.length ?? 0;
  const endsEmpty = ({ fields }: SampleRecord): boolean =>
    fields.length === length && !fields.slice(columnCount).join('');
  // A single row with a spare field, under a narrower header, is more likely a value with an unquoted separator.
  const isHabit = rows.length > 1 || !header || header.fields.length === length;
  return length > columnCount && isHabit && rows.every(endsEmpty) ? length : columnCount;
}

function namesOf(
  { path, options }: CsvFile,
  table: readonly SampleRecord[],
  header?: SampleRecord,
): string[] | TextFault {
  const { names = [], padsRows } = options;
  if (table.length === 0) return columnNames(names.length > 0 ? names : ['']);
  const widths = table.map(({ fields }) => fields.length);
  const length = padsRows && !header ? Math.max(...widths) : widths[0];
  if (names.length > length) {
    const problem = `names has ${names.length} names for ${length} columns`;
    return { code: 'IO', place: { path, line: table[0].line }, problem };
  }
  return columnNames(Array.from({ length }, (_, index) => names[index] ?? header?.fields[index].trim() ?? ''));
}

/** The declared columns in the order of the file's fields. */
function targetsOf(
  file: CsvFile,
  declared: readonly Column[],
  header: SampleRecord,
  delimiter: string,
): readonly Column[] | TextFault {
  const { fields, line } = header;
  if (fields.length < declared.length || fields.slice(declared.length).join('')) {
    const problem = `expected ${declared.length} columns but the header has ${fields.length}: ${quoted(fields.join(delimiter))}`;
    const advice = 'Give delim or skip if the file was misjudged';
    return { code: 'IO', place: { path: file.path, line }, problem, advice };
  }
  return matchColumns(file.source, fields.slice(0, declared.length), declared);
}

/** Reads the start of the file, from below any comments. */
async function sampleTable(
  file: CsvFile,
  clues: HeaderClues,
  read: (file: CsvFile) => Promise<Sample>,
): Promise<{ sample: Sample; comments: readonly string[]; commentMark?: string }> {
  const sample = await read(file);
  const { options } = file;
  const { commentMark } = sample;
  if (!commentMark || options.comment !== undefined || options.skip !== undefined) return { sample, comments: [] };
  const { splits, preamble } = await read({ ...file, options: { ...options, comment: commentMark[0] } });
  const dialect = chooseDialect(splits, clues.declared?.length);
  const end = preamble.findIndex((line) => line.trim() !== '' && !line.startsWith(commentMark));
  const marked = end < 0 ? preamble : preamble.slice(0, end);
  const isTable = dialect.records.length > 0 && dialect.delimiter !== commentMark;
  const skip = isTable ? countComments(marked, dialect, clues) : 0;
  if (skip === 0) return { sample, comments: [] };
  return {
    sample: await read({ ...file, options: { ...options, skip } }),
    comments: preamble.slice(0, skip),
    commentMark,
  };
}

/** Finds the delimiter, the titles and the header. */
export async function detectLayout(
  file: CsvFile,
  declared: readonly Column[] | undefined,
  read: (file: CsvFile) => Promise<Sample>,
): Promise<DetectedLayout | TextFault> {
  const { path, options } = file;
  const clues = { nullTexts: options.nullTexts, declared };
  const { sample, comments, commentMark } = await sampleTable(file, clues, read);
  // UTF-16 and binary files can pass for UTF-8, but not without NUL bytes.
  if (sample.firstLine.includes('\0'))
    return { code: 'IO', place: { path, line: sample.start.line }, problem: `${quoted(sample.firstLine)} ${NOT_UTF8}` };
  const dialect = chooseDialect(sample.splits, declared?.length);
  const { delimiter, records } = dialect;
  const titleCount = countTitles(dialect, options, clues);
  for (const { isUtf8, line, fields } of records.slice(0, titleCount + 1)) {
    const place = { path, line };
    if (!isUtf8) return { code: 'IO', place, problem: `${quoted(fields.join(delimiter))} ${NOT_UTF8}` };
    if (fields.length > MAX_COLUMNS) return { code: 'LIMIT', place, problem: `a file may have ${MAX_COLUMNS} columns` };
  }
  const fitting = records
    .slice(titleCount)
    .filter(({ text, fields }) => !commentMark || !text.startsWith(commentMark) || fields.length === dialect.width);
  const mayBeShort = !declared && options.header !== false && !options.padsRows;
  const completed = mayBeShort ? completedHeader(fitting, dialect) : undefined;
  const table = completed ? [completed, ...fitting.slice(1)] : fitting;
  const isHeaded = completed !== undefined || titleCount > 0 || hasHeader(table, file, dialect, clues);
  if (isFault(isHeaded)) return isHeaded;
  const header = isHeaded ? table[0] : undefined;
  const targets = declared && header ? targetsOf(file, declared, header, delimiter) : declared;
  if (isFault(targets)) return targets;
  const names = targets?.map(({ name }) => name) ?? namesOf(file, table, header);
  if (isFault(names)) return names;
  const rows = header ? table.slice(1) : table;
  const start = header?.next ?? sample.start;
  const bytesPerRow = rows.length ? (rows[rows.length - 1].next.offset - start.offset) / rows.length : Infinity;
  const hasPreamble = sample.hasByteOrderMark || (table[0]?.line ?? 1) > 1;
  const underHeader =
    header && !options.padsRows ? leftOutUnderHeader(rows, { ...clues, declared: targets }, hasPreamble) : [];
  const leftOut = [
    ...comments
      .map((text, index) => ({ line: index + 1, text, reason: 'it is a comment' }))
      .filter(({ text }) => text.trim()),
    ...records.slice(0, titleCount).map(({ line, text }) => ({ line, text, reason: 'it is a title' })),
    ...underHeader,
  ];
  return {
    ...start,
    commentMark,
    leftOut: new Map(leftOut.map((reject) => [reject.line, reject])),
    rows: rows.slice(underHeader.length),
    header,
    hasPreamble,
    trimsFields:
      options.delimiter === undefined && isSpaced([header ?? [], rows.slice(underHeader.length)].flat(), delimiter),
    isBroken: dialect.brokenField !== undefined,
    delimiter,
    names,
    targets,
    fieldCount: countFields(rows, names.length, header),
    // A program writes a row of NULLs that way, and a declared table is loaded whole.
    keepsBlankRows: declared !== undefined,
    estimatedRows:
      sample.totalBytes === undefined ? ASSUMED_ROWS : Math.ceil((sample.totalBytes - start.offset) / bytesPerRow),
  };
}
