import { type Column, isBoolean, isNumeric, isText, type SqlType } from '../../types/sql-type.js';
import { plainName } from '../files/match-columns.js';
import type { SampleRecord } from './sample.js';

type Shape = 'null' | 'number' | 'date' | 'boolean' | 'text';

/** What a record is, judged against the records below it. `unmarked` is text above text, which could be either. */
export type Verdict = 'header' | 'data' | 'unmarked' | 'doubtful';

export interface HeaderClues {
  readonly nullTexts: readonly string[];
  readonly declared?: readonly Column[];
}

/** In a declared column, a spoilt value or a rarer spelling is not a name: the conversion judges it. */
const MAY_CONVERT: Partial<Record<Shape, RegExp>> = {
  number: /^\W*\d/,
  date: /^\W*\d|\d\W+\d|^-?infinity$/,
  boolean: /^([tfyn\d]|yes|no)$/i,
};

/** Looser than conversion: a postal code above postal codes is data, though the column is text. */
function shapeOf(field: string, nullTexts: readonly string[]): Shape {
  const text = field.trim();
  if (text === '' || nullTexts.includes(field) || /^(n\/?a|nan|null|\\N|-)$/i.test(text)) return 'null';
  if (/^(\d{1,7}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d{4})([ T].*)?$/.test(text)) return 'date';
  if (/^\d\d:\d\d:\d\d(\.\d+)?$/.test(text)) return 'date';
  if (/^[-+]?([.,]?\d[\d.,_]*(e[-+]?\d+)?|inf(inity)?)$/i.test(text)) return 'number';
  return /^(true|false)$/i.test(text) ? 'boolean' : 'text';
}

function shapeOfType(type: SqlType): Shape | undefined {
  if (isText(type)) return undefined;
  return isNumeric(type) ? 'number' : isBoolean(type) ? 'boolean' : 'date';
}

/** The shape that at least half of the values have. */
function commonShape(shapes: readonly Shape[]): Shape {
  const values = shapes.filter((shape) => shape !== 'null');
  const isCommon = (wanted: Shape): boolean => values.filter((shape) => shape === wanted).length * 2 >= values.length;
  return values.length ? (values.find((shape) => shape !== 'text' && isCommon(shape)) ?? 'text') : 'null';
}

/** Whether at least half of the fields are declared names. */
export function namesColumns({ fields }: SampleRecord, declared: readonly Column[]): boolean {
  const names = new Set(declared.map(({ name }) => plainName(name)));
  return fields.filter((field) => names.has(plainName(field))).length * 2 >= declared.length;
}

/** Years, or a rising run of whole numbers, can head columns of numbers. */
function areLabels(numbers: readonly string[]): boolean {
  const rises = numbers.every((text, index) => /^\d+$/.test(text) && !(Number(text) <= Number(numbers[index - 1])));
  return (rises && numbers.length > 1) || numbers.every((text) => /^(19|20)\d\d$/.test(text));
}

export function judgeHeader(record: SampleRecord, below: readonly SampleRecord[], clues: HeaderClues): Verdict {
  const { nullTexts, declared } = clues;
  if (declared && namesColumns(record, declared)) return 'header';
  const values: string[] = [];
  let names = 0;
  let gaps = 0;
  record.fields.forEach((field, index) => {
    const shape = shapeOf(field, nullTexts);
    const declaredShape = declared?.[index] && shapeOfType(declared[index].type);
    const expected = declaredShape ?? commonShape(below.map(({ fields }) => shapeOf(fields[index] ?? '', nullTexts)));
    if (expected === 'text' || (expected === 'null' && (shape === 'text' || shape === 'null'))) return;
    const mayConvert = declaredShape && MAY_CONVERT[declaredShape]?.test(field.trim());
    if (shape === 'null') gaps++;
    else if (shape === expected || expected === 'null' || mayConvert) values.push(field.trim());
    else names++;
  });
  if (names === 0) return values.length + gaps > 0 ? 'data' : 'unmarked';
  if (values.length === 0) return 'header';
  if (declared) return 'data';
  return areLabels(values) ? 'header' : 'doubtful';
}
