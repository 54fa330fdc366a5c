import { MAX_UNTIDY_BYTES } from '../../bindings/generated.js';
import { type Column, isBoolean, isNumeric, isText, type SqlType } from '../../types/sql-type.js';
import { plainName } from '../files/match-columns.js';
import { CURRENCIES, isDateWord, isMonthName, PLACEHOLDERS, wordsOf } from '../text/notation.js';
import { isNumeral, looksOdd } from './labels.js';
import type { SampleRecord } from './sample.js';

type Shape = 'null' | 'number' | 'date' | 'boolean' | 'address' | 'text';

/** What a record is, judged against the records below it. `unmarked` is text above text, which could be either. */
export type Verdict = 'header' | 'data' | 'unmarked' | 'doubtful';

export interface HeaderClues {
  readonly nullTexts?: readonly string[];
  readonly declared?: readonly Column[];
}

/** In a declared column, a spoilt value or a rarer spelling is not a name: the conversion judges it. */
const MAY_CONVERT: Partial<Record<Shape, RegExp>> = {
  number: /^\W*\d/,
  date: /^\W*\d|\d\W+\d|^-?infinity$/,
  boolean: /^([tfyn\d]|yes|no)$/i,
};

const UNIT = `(${CURRENCIES.map((unit) => unit.replace(/[$.]/g, '\\$&')).join('|')}|%)`;
const FIGURE = new RegExp(
  String.raw`^[-+−(]?(${UNIT}\s*)?[-−(]?[.,]?\d([\d.,_'’]|\s(?=\d{3}))*(e[-+]?\d+)?[-)]?(\s*${UNIT})?\)?$`,
  'i',
);
const NUMBERED_DATE = /^(\d{1,7}([-/.] ?)\d\d?\2\d\d?\.?|\d\d?([-/.] ?)\d\d?\3\d{4}|\d{4}年\d+月\d+日)(,?[ T].*)?$/;

/** A link, an e-mail address or a UUID. */
const ADDRESS = /^(https?:\/\/|[\w.+-]{1,64}@[\w-]{1,63}\.\w|[\da-f]{8}-[\da-f]{4}-)/i;
const USUAL_NAMES = new Set(
  wordsOf(`name names id key code label title type kind category group class item product description date time year month
  country state region district city county area age size value variable question sample gene species nom nombre datum land`),
);
/** A column with this many values, of which half are repeats, has shown most of its categories. */
const CATEGORY_ROWS = 8;

const MISSING = new Set(PLACEHOLDERS);

function isNamedDate(text: string): boolean {
  if (!/\d{4}|\d\D+\d\d/.test(text)) return false;
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return words.every((word) => isDateWord(word) || /^([ap]m|gmt|utc)$/.test(word)) && words.some(isMonthName);
}

/** Looser than conversion: a postal code above postal codes is data, though the column is text. */
function shapeOf(field: string, nullTexts: readonly string[] = []): Shape {
  const text = field.trim().normalize('NFKC');
  if (/^-?\d+(\.\d+)?$/.test(text) && !nullTexts.includes(field)) return 'number';
  if (text === '' || nullTexts.includes(field) || /^(n\/?a|nan|null|\\N|-|#[\w/]+[!?]|#n\/a)$/i.test(text))
    return 'null';
  if (ADDRESS.test(text)) return 'address';
  if (text.length > MAX_UNTIDY_BYTES) return 'text';
  if (!/\d/.test(text))
    return /^[-+]?inf(inity)?$/i.test(text) ? 'number' : /^(true|false)$/i.test(text) ? 'boolean' : 'text';
  if (NUMBERED_DATE.test(text) || /^\d\d?:\d\d(:\d\d(\.\d+)?)?$/.test(text) || isNamedDate(text)) return 'date';
  return FIGURE.test(text) ? 'number' : 'text';
}

function shapeOfType(type: SqlType): Shape | undefined {
  if (isText(type)) return undefined;
  return isNumeric(type) ? 'number' : isBoolean(type) ? 'boolean' : 'date';
}

/** The shape that at least half of a column's values have. */
function commonShape(records: readonly SampleRecord[], index: number, { nullTexts }: HeaderClues): Shape {
  const counts = new Map<Shape, number>();
  for (const { fields } of records) {
    const field = fields[index] ?? '';
    const shape = shapeOf(field, nullTexts);
    if (shape !== 'null' && !(shape === 'text' && isPlaceholder(field)))
      counts.set(shape, (counts.get(shape) ?? 0) + 1);
  }
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  return [...counts].find(([shape, count]) => shape !== 'text' && count * 2 >= total)?.[0] ?? (total ? 'text' : 'null');
}

export function isPlaceholder(field: string): boolean {
  return MISSING.has(field.trim().toLowerCase());
}

/** Whether the field is a number with a decimal comma, groups of digits or a unit. */
export function isWrittenForPeople(field: string): boolean {
  return Number.isNaN(Number(field)) && /\d/.test(field) && shapeOf(field) === 'number';
}

export function isNumbers(records: readonly SampleRecord[], index: number, clues: HeaderClues): boolean {
  const isDeclaredText = clues.declared?.[index] && isText(clues.declared[index].type);
  return !isDeclaredText && commonShape(records, index, clues) === 'number';
}

/** Whether a column holds numbers, dates or booleans, by its declaration or else by these records. */
export function isTyped(records: readonly SampleRecord[], index: number, clues: HeaderClues): boolean {
  const declared = clues.declared?.[index];
  return declared ? !isText(declared.type) : !['text', 'null'].includes(commonShape(records, index, clues));
}

/** Whether some value makes text of the column, whatever the others are. */
export function hasText(records: readonly SampleRecord[], index: number, clues: HeaderClues): boolean {
  const isWord = (field: string = ''): boolean => shapeOf(field, clues.nullTexts) === 'text' && !isPlaceholder(field);
  return !clues.declared && records.some(({ fields }) => isWord(fields[index]));
}

/** Whether the record has a number or a date where these rows do. */
export function isLikeRows({ fields }: SampleRecord, rows: readonly SampleRecord[]): boolean {
  return fields.some((field, index) => {
    const shape = shapeOf(field);
    return shape !== 'text' && shape !== 'null' && shape === commonShape(rows, index, {});
  });
}

/** Whether at least half of the fields are declared names. */
export function namesColumns({ fields }: SampleRecord, declared: readonly Column[]): boolean {
  const names = new Set(declared.map(({ name }) => plainName(name)));
  return fields.filter((field) => names.has(plainName(field))).length * 2 >= declared.length;
}

export function isUsualName(text: string): boolean {
  return USUAL_NAMES.has(text.trim().toLowerCase().split(/[\s_]/).pop() ?? '');
}

/** Whether some text of the record is a usual name of a column, or all of it is unlike the few values below. */
export function hasNames({ fields }: SampleRecord, below: readonly SampleRecord[]): boolean {
  const texts = fields.flatMap((field, index) =>
    shapeOf(field) === 'text' ? { field, values: new Set(below.map((row) => row.fields[index] ?? '')) } : [],
  );
  if (texts.some(({ field, values }) => values.has(field))) return false;
  if (texts.some(({ field, values }) => isUsualName(field) && ![...values].some(isUsualName))) return true;
  return (
    below.length >= CATEGORY_ROWS && texts.length > 0 && texts.every(({ values }) => values.size * 2 <= below.length)
  );
}

function isYear(text: string): boolean {
  return /^(19|20)\d\d$/.test(text);
}

/** Years, or a rising run of whole numbers, can head columns of numbers. */
function areLabels(numbers: readonly string[]): boolean {
  const rises = numbers.every((text, index) => /^\d+$/.test(text) && !(Number(text) <= Number(numbers[index - 1])));
  return (rises && numbers.length > 1) || numbers.every(isYear);
}

/** Whole numbers that are all the same step apart, as 2020, 2015, 2010 are. */
function isSeries(numbers: readonly string[]): boolean {
  const step = Number(numbers[1]) - Number(numbers[0]);
  return (
    step !== 0 &&
    numbers.every((text, index) => /^\d+$/.test(text) && Number(text) === Number(numbers[0]) + index * step)
  );
}

/** Judges a record that has numbers wherever the rows below do. They are names only if they are unlike those rows. */
function judgeNumbers(numbers: readonly string[], below: readonly (readonly string[])[], hasCorner: boolean): Verdict {
  const values = below.flat().filter((text) => /\d/.test(text));
  const mostAre = (test: (text: string) => boolean): boolean => values.filter(test).length * 2 > values.length;
  const areFractions = mostAre((text) => /[.,]\d/.test(text));
  if (values.length === 0) return 'data';
  if (numbers.every(isYear) && new Set(numbers).size === numbers.length) {
    if (values.filter(isYear).length * 2 >= values.length) return 'data';
    if (numbers.length > 1) return isSeries(numbers) || areLabels(numbers) ? 'header' : 'doubtful';
    if (!hasCorner || Number(numbers[0]) < 1950 || Number(numbers[0]) >= 2050) return 'data';
    // A round year is a likely amount too.
    const hasPeers = values.some((text) => /^[1-3]\d{3}\b/.test(text));
    return Number(numbers[0]) % 50 === 0 || (hasPeers && !areFractions) ? 'doubtful' : 'header';
  }
  if (numbers.length < 2 || !isSeries(numbers) || below.some((row) => isSeries(row) && row.length > 2)) return 'data';
  const counts = Number(numbers[0]) <= 1 && Number(numbers[1]) === Number(numbers[0]) + 1;
  if (areFractions && below.length > 1 && (numbers.length > 2 || (counts && hasCorner))) return 'header';
  return numbers.length > 3 && below.length > 1 && (hasCorner || counts) ? 'header' : 'data';
}

/** A writer that leaves numbers bare, as R does, still quotes those that are names. */
function quotesNumbers(record: SampleRecord, below: readonly SampleRecord[], columns: readonly number[]): boolean {
  const isQuoted = ({ fields, text }: SampleRecord, column: number): boolean => text.includes(`"${fields[column]}"`);
  return (
    below.length > 0 &&
    !looksOdd(record.fields) &&
    columns.every((column) => isNumeral(record.fields[column]) && isQuoted(record, column)) &&
    below.every((row) => columns.every((column) => !isQuoted(row, column)))
  );
}

export function judgeHeader(record: SampleRecord, below: readonly SampleRecord[], clues: HeaderClues): Verdict {
  const { nullTexts, declared } = clues;
  if (declared && namesColumns(record, declared)) return 'header';
  /** The columns in which the record is like the records below it. */
  const alike: number[] = [];
  const gaps: number[] = [];
  let names = 0;
  record.fields.forEach((field, index) => {
    const shape = shapeOf(field, nullTexts);
    const declaredShape = declared?.[index] && shapeOfType(declared[index].type);
    const expected = declaredShape ?? commonShape(below, index, clues);
    if (expected === 'text' || (expected === 'null' && (shape === 'text' || shape === 'null'))) return;
    const mayConvert = declaredShape && MAY_CONVERT[declaredShape]?.test(field.trim());
    const isMissing = isPlaceholder(field) && below.some(({ fields }) => fields[index] === field);
    if (shape === 'null' || isMissing) gaps.push(index);
    else if (shape === expected || expected === 'null' || mayConvert) alike.push(index);
    else names++;
  });
  const pick = ({ fields }: SampleRecord): string[] => alike.map((index) => fields[index]?.trim() ?? '');
  if (names > 0 && alike.length === 0) return 'header';
  if (names + alike.length + gaps.length === 0) return 'unmarked';
  if (declared) return 'data';
  if (alike.length > 0 && quotesNumbers(record, below, alike)) return 'header';
  if (names > 0) return areLabels(pick(record)) || (alike.length > 2 && isSeries(pick(record))) ? 'header' : 'doubtful';
  const areNumbersNames =
    alike.length === 0 || (pick(record).length > 1 ? areLabels(pick(record)) : isYear(pick(record)[0]));
  const areBlank = gaps.every((index) => record.fields[index].trim() === '');
  if (areNumbersNames && areBlank && hasNames(record, below)) return 'header';
  // Data frames are written with no name above their index.
  const hasIndex = record.fields[0] === '' && below.length > 0 && below.every(({ fields }) => fields[0] !== '');
  if (gaps.length > Number(hasIndex && gaps[0] === 0)) return 'data';
  if (alike.length === 0) return record.fields.slice(1).every((field) => field.trim()) ? 'unmarked' : 'data';
  return judgeNumbers(pick(record), below.map(pick), alike[0] > 0);
}
