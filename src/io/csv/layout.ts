import { MAX_COLUMNS } from '../../types/limits.js';
import type { Column } from '../../types/sql-type.js';
import { matchColumns } from '../files/match-columns.js';
import { columnNames } from '../text/column-names.js';
import { faultAt, NOT_UTF8, quoted } from '../text/faults.js';
import type { Layout } from './csv-records.js';
import { chooseDialect, type Dialect } from './delimiter.js';
import { type HeaderClues, judgeHeader, namesColumns } from './header.js';
import type { CsvFile, CsvOptions } from './options.js';
import type { Sample, SampleRecord } from './sample.js';

/**
 * A stream of unknown size is assumed to have this many rows, so that the planner does not take it for a small table.
 */
const ASSUMED_ROWS = 100_000;

function filledCount({ fields }: SampleRecord): number {
  return fields.filter((field) => field.trim() !== '').length;
}

/** A title is too sparse to be a row or a header. A spreadsheet pads it to the table's width. */
function mayBeTitle(record: SampleRecord, width: number): boolean {
  const filled = filledCount(record);
  return record.fields.length < width || (width > 1 && filled * 2 <= width && record.fields[0].trim() !== '');
}

/** The number of records above the header. It is 0 unless what follows them is clearly a header. */
function countTitles({ records, width }: Dialect, options: CsvOptions, clues: HeaderClues): number {
  if (options.skip !== undefined || options.header === false || options.padsRows) return 0;
  const count = records.findIndex((record) => !mayBeTitle(record, width));
  if (count <= 0) return 0;
  const header = records[count];
  const titles = records.slice(0, count);
  const { declared } = clues;
  if (declared && titles.some((title) => title.fields.length >= width && namesColumns(title, declared))) return 0;
  if (declared && namesColumns(header, declared)) return count;
  if (declared && !options.header) return 0;
  const verdict = judgeHeader(header, records.slice(count + 1), clues);
  if (verdict !== 'unmarked') return verdict === 'header' ? count : 0;
  // All is text, so only the look of the lines can tell.
  const standsApart =
    header.line > titles[count - 1].next.line || /\S\s+\S|^sep=/.test(titles[0].fields[0]) || width > 2;
  return !declared && standsApart && titles.every((title) => filledCount(title) === 1) ? count : 0;
}

function hasHeader(
  [first, ...below]: readonly SampleRecord[],
  file: CsvFile,
  dialect: Dialect,
  clues: HeaderClues,
): boolean {
  if (!first) return false;
  if (file.options.header !== undefined) return file.options.header;
  const verdict = judgeHeader(first, below, clues);
  if (verdict === 'header' || verdict === 'data') return verdict === 'header';
  if (verdict === 'unmarked' && !clues.declared && !file.options.names) return true;
  throw faultAt(
    'IO',
    { path: file.path, line: first.line },
    `${quoted(first.fields.join(dialect.delimiter))} could be a header or a row. Give header = true or header = false`,
  );
}

/** More than `columnCount` when all the rows end with the same spare separators. */
function countFields(rows: readonly SampleRecord[], columnCount: number, header: SampleRecord | undefined): number {
  const length = rows[0]?.fields.length ?? 0;
  const endsEmpty = ({ fields }: SampleRecord): boolean =>
    fields.length === length && !fields.slice(columnCount).join('');
  // One such row under a narrower header is more likely a value with an unquoted separator.
  const isHabit = rows.length > 1 || !header || header.fields.length === length;
  return length > columnCount && isHabit && rows.every(endsEmpty) ? length : columnCount;
}

function namesOf({ path, options }: CsvFile, table: readonly SampleRecord[], header?: SampleRecord): string[] {
  const { names = [], padsRows } = options;
  if (table.length === 0) return columnNames(names.length > 0 ? names : ['']);
  const widths = table.map(({ fields }) => fields.length);
  const length = padsRows && !header ? Math.max(...widths) : widths[0];
  if (names.length > length)
    throw faultAt('IO', { path, line: table[0].line }, `names has ${names.length} names for ${length} columns`);
  return columnNames(Array.from({ length }, (_, index) => names[index] ?? header?.fields[index].trim() ?? ''));
}

/** The declared columns in the order of the file's fields. */
function targetsOf(
  file: CsvFile,
  declared: readonly Column[],
  header: SampleRecord,
  delimiter: string,
): readonly Column[] {
  const { fields, line } = header;
  if (fields.length < declared.length || fields.slice(declared.length).join('')) {
    const problem = `expected ${declared.length} columns but the header has ${fields.length}`;
    const advice = 'Give delim or skip if the file was misjudged';
    throw faultAt('IO', { path: file.path, line }, `${problem}: ${quoted(fields.join(delimiter))}. ${advice}`);
  }
  return matchColumns(file.source, fields.slice(0, declared.length), declared);
}

/** Finds the delimiter, the titles and the header. `targets` has the declared column that each field fills. */
export function detectLayout(
  file: CsvFile,
  sample: Sample,
  declared?: readonly Column[],
): Layout & { estimatedRows: number; targets?: readonly Column[] } {
  const { path, options } = file;
  const clues = { nullTexts: options.nullTexts, declared };
  const dialect = chooseDialect(sample.splits, declared?.length);
  const { delimiter, records } = dialect;
  const titleCount = countTitles(dialect, options, clues);
  for (const { isUtf8, line, fields } of records.slice(0, titleCount + 1)) {
    if (!isUtf8) throw faultAt('IO', { path, line }, `${quoted(fields.join(delimiter))} ${NOT_UTF8}`);
    if (fields.length > MAX_COLUMNS) throw faultAt('LIMIT', { path, line }, `a file may have ${MAX_COLUMNS} columns`);
  }
  const table = records.slice(titleCount);
  const header = titleCount > 0 || hasHeader(table, file, dialect, clues) ? table[0] : undefined;
  const targets = declared && header ? targetsOf(file, declared, header, delimiter) : declared;
  const names = targets?.map(({ name }) => name) ?? namesOf(file, table, header);
  const rows = header ? table.slice(1) : table;
  const start = header?.next ?? sample.start;
  const bytesPerRow = rows.length ? (rows[rows.length - 1].next.offset - start.offset) / rows.length : Infinity;
  return {
    ...start,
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
