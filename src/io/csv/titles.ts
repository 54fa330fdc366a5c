// What stands above a table: comments, titles, and details of the export.

import type { Dialect } from './delimiter.js';
import { type HeaderClues, hasNames, isLikeRows, isTyped, isUsualName, judgeHeader, namesColumns } from './header.js';
import { filledOf, mayBeNote } from './labels.js';
import type { CsvOptions } from './options.js';
import type { SampleRecord } from './sample.js';

/** A longer block of pairs is a table of its own. */
const MAX_DETAILS = 12;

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
    return index < last || filledOf(fields).length === 1 || (isProse && verdict === 'unmarked');
  };
  const count = lines.findIndex((line, index) => !isComment(line, index));
  return count < 0 ? lines.length : count;
}

/** The cells that a header fills. The index of a data frame has one without a name. */
function nameCount({ fields }: SampleRecord): number {
  return filledOf(fields.slice(1)).length === fields.length - 1 ? fields.length : filledOf(fields).length;
}

/** Whether the record has a value that its column has again, as a name would not. */
function recurs({ fields }: SampleRecord, below: readonly SampleRecord[]): boolean {
  return fields.some((field, index) => field.trim() !== '' && below.some((row) => row.fields[index] === field));
}

/** Whether the records are a table of their own, with a whole header and rows. */
function isTable([first, ...rest]: readonly SampleRecord[]): boolean {
  const { length } = first.fields;
  const isRegular = filledOf(first.fields).length === length && rest.every(({ fields }) => fields.length === length);
  return length > 1 && rest.length > 0 && isRegular && judgeHeader(first, rest, {}) === 'header';
}

/** Whether the records look like titles: each fills fewer cells than the header, and none looks like a row under it. */
function areTitles(titles: readonly SampleRecord[], header: SampleRecord, below: readonly SampleRecord[]): boolean {
  const { length } = header.fields;
  const isTitle = (title: SampleRecord, index: number): boolean => {
    const { fields } = title;
    if (fields.length < length) return true;
    // In prose a comma starts no cell.
    if (fields.length > length)
      return filledOf(fields.filter((field) => !field.startsWith(' '))).length < nameCount(header);
    // A header with an index is no title of its first row, or of its units.
    const cells = index === 0 || header.fields[0] === '' ? nameCount(title) : filledOf(fields).length;
    return cells < nameCount(header) && (cells * 2 <= length || !isLikeRows(title, below));
  };
  const names = filledOf(header.fields);
  // An earlier header has rows of its own, which must not be passed over.
  const isHeader = ({ fields }: SampleRecord): boolean =>
    filledOf(fields).length > 1 && filledOf(fields).every((name) => names.includes(name));
  if (!titles.every(isTitle) || titles.slice(0, -1).some(isHeader)) return false;
  return titles.length <= below.length || !isTable(titles);
}

/** Whether they are pairs such as `Account,1234`, with an empty line below them. */
function areDetails(titles: readonly SampleRecord[], header: SampleRecord): boolean {
  return (
    titles.length <= MAX_DETAILS &&
    followsGap(header, titles) &&
    titles.every(({ fields }) => filledOf(fields).length <= 2) &&
    filledOf(header.fields).length === 2 &&
    !isTyped(titles, 0, {}) &&
    !isTable(titles)
  );
}

function followsGap({ line }: SampleRecord, above: readonly SampleRecord[]): boolean {
  return line > above[above.length - 1].next.line;
}

/** Where all is text, only the look of the lines can tell. One padded word is more often a header with blanks. */
function standsApart(titles: readonly SampleRecord[], header: SampleRecord, below: readonly SampleRecord[]): boolean {
  if (titles.some(({ fields }) => filledOf(fields).length > 1)) return false;
  if (followsGap(header, titles)) return true;
  const [first] = titles;
  const { length } = header.fields;
  const isPadded = first.fields.length === length;
  if (isPadded && header.fields.filter(isUsualName).length * 2 > length) return true;
  if (isPadded && hasNames(first, [header, ...below]) && !hasNames(header, below)) return false;
  const isPhrase = /\S\s+\S|^sep=/.test(first.fields[0]) || (!isPadded && mayBeNote(first.text));
  return (isPhrase || (length > 2 && (titles.length > 1 || !isPadded))) && !recurs(header, below);
}

/** The number of records above the header, which is the last record that is clearly one and has only titles above it. */
export function countTitles({ records, width }: Dialect, options: CsvOptions, clues: HeaderClues): number {
  if (width === 1 || options.skip !== undefined || options.header === false || options.padsRows) return 0;
  const { declared } = clues;
  const isHeader = (header: SampleRecord, count: number): boolean => {
    const { length } = header.fields;
    const titles = records.slice(0, count);
    const later = records.slice(count + 1);
    const below = later.filter(({ fields }) => fields.length >= length);
    if (count === 0 || length < 2 || (later.length > 0 && below.length === 0)) return false;
    if (!areTitles(titles, header, below) && !areDetails(titles, header)) return false;
    if (declared && titles.some((title) => title.fields.length >= length && namesColumns(title, declared)))
      return false;
    if (declared && namesColumns(header, declared)) return true;
    if (declared && !options.header) return false;
    const verdict = judgeHeader(header, below, clues);
    return verdict === 'header' || (verdict === 'unmarked' && !declared && standsApart(titles, header, below));
  };
  return Math.max(records.findLastIndex(isHeader), 0);
}
