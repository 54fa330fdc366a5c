// What stands above a table: comments, titles, and details of the export.

import type { Dialect } from './delimiter.js';
import { type HeaderClues, hasNames, isTyped, judgeHeader, namesColumns } from './header.js';
import type { CsvOptions } from './options.js';
import type { SampleRecord } from './sample.js';

/** A longer block of pairs is a table of its own. */
const MAX_DETAILS = 12;

export function filledOf({ fields }: Pick<SampleRecord, 'fields'>): string[] {
  return fields.map((field) => field.trim()).filter((field) => field !== '');
}

/**
 * How many of the marked lines at the start are comments. The last may be the header instead, and a mark may also be the
 * first character of a value, as in a colour. `dialect` is that of the lines without a mark.
 */
export function countComments(lines: readonly string[], dialect: Dialect, clues: HeaderClues): number {
  const { delimiter, width, records } = dialect;
  const verdict = judgeHeader(records[0], records.slice(1), clues);
  if (verdict === 'header') return lines.length;
  const last = lines.findLastIndex((line) => line.trim() !== '');
  const isComment = (line: string, index: number): boolean => {
    const fields = line.replace(/"[^"]*"/g, '_').split(delimiter);
    if (fields.length !== width || line.trim() === '') return true;
    if (!/^[#%/;-]+(\s|$)/.test(line)) return line.startsWith('##');
    const isProse = line.includes(`${delimiter} `) && !records[0].text.includes(`${delimiter} `);
    return index < last || filledOf({ fields }).length === 1 || (isProse && verdict === 'unmarked');
  };
  const count = lines.findIndex((line, index) => !isComment(line, index));
  return count < 0 ? lines.length : count;
}

/** A title is too sparse to be a row or a header, or has separators of its own. A spreadsheet pads it to the width. */
function mayBeTitle(record: SampleRecord, width: number): boolean {
  const filled = filledOf(record).length;
  if (record.fields.length > width) return width > 1 && /\S, \S/.test(record.text);
  return (
    record.fields.length < width || (width > 1 && filled * 2 <= width && (record.fields[0].trim() !== '' || width > 2))
  );
}

/** The number of pairs such as `Account,1234` that stand above an empty line. */
function countDetails(records: readonly SampleRecord[], clues: HeaderClues): number {
  const count = records.findIndex(({ line }, index) => index > 0 && line > records[index - 1].next.line);
  if (count < 0 || count > MAX_DETAILS) return 0;
  const details = records.slice(0, count);
  const arePairs = details.every((record) => filledOf(record).length <= 2) && !isTyped(details, 0, {});
  const isTable = count > 1 && judgeHeader(details[0], details.slice(1), {}) === 'header';
  return arePairs && !isTable && judgeHeader(records[count], records.slice(count + 1), clues) === 'header' ? count : 0;
}

/** Whether the record has a value that its column has again, as a name would not. */
function recurs({ fields }: SampleRecord, below: readonly SampleRecord[]): boolean {
  return fields.some((field, index) => field.trim() !== '' && below.some((row) => row.fields[index] === field));
}

/** The rows may all end with a separator that the header lacks. */
function headerWidth({ records, width }: Dialect): number {
  const first = records.findIndex(({ fields }) => fields.length === width);
  const endEmpty = records.every(({ fields }) => fields.length !== width || fields[width - 1] === '');
  const above = records[first - 1];
  return width > 2 && endEmpty && above && filledOf(above).length === width - 1 ? width - 1 : width;
}

/** The number of records above the header. It is 0 unless what follows them is clearly a header. */
export function countTitles(dialect: Dialect, options: CsvOptions, clues: HeaderClues): number {
  if (options.skip !== undefined || options.header === false || options.padsRows) return 0;
  const { records } = dialect;
  const width = headerWidth(dialect);
  const count = Math.max(
    records.findIndex((record) => !mayBeTitle(record, width)),
    width === 2 ? countDetails(records, clues) : 0,
  );
  if (count <= 0) return 0;
  const [header, ...below] = records.slice(count);
  const titles = records.slice(0, count);
  const { declared } = clues;
  const names = filledOf(header);
  // An earlier header has rows of its own, which must not be passed over.
  const isHeader = (title: SampleRecord): boolean =>
    filledOf(title).length > 1 && filledOf(title).every((name) => names.includes(name));
  if (titles.slice(0, -1).some(isHeader)) return 0;
  if (declared && titles.some((title) => title.fields.length >= width && namesColumns(title, declared))) return 0;
  if (declared && namesColumns(header, declared)) return count;
  if (declared && !options.header) return 0;
  const verdict = judgeHeader(header, below, clues);
  if (verdict !== 'unmarked') return verdict === 'header' ? count : 0;
  // All is text, so only the look of the lines can tell. One padded word is a header that lacks the other names.
  const [first] = titles;
  const isPhrase = /\S\s+\S|^sep=/.test(first.fields[0]) || (width > 2 && (count > 1 || first.fields.length < width));
  const isHeaderWithBlanks =
    first.fields.length === width && hasNames(first, [header, ...below]) && !hasNames(header, below);
  const standsApart =
    header.line > titles[count - 1].next.line || (isPhrase && !recurs(header, below) && !isHeaderWithBlanks);
  return !declared && standsApart && titles.every((title) => filledOf(title).length === 1) ? count : 0;
}
